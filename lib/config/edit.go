package config

import (
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// Set gives the key at path a value, which is a TOML string, number or boolean.
// It changes that value or adds that key, and leaves every other byte alone.
//
// TOML has many ways to spell a key, so each edit that could be right is tried,
// and the parser judges the result.
func Set(content, value string, path ...string) (string, error) {
	if _, err := Parse(FileName, content); err != nil {
		return "", err
	}
	wanted, _ := decode(content)
	path = formerPath(wanted, path)
	entry, _ := decode("value = " + value)
	table, key := wanted, path[len(path)-1]
	for _, name := range path[:len(path)-1] {
		if _, ok := table[name].(map[string]any); !ok {
			table[name] = map[string]any{}
		}
		table = table[name].(map[string]any)
	}
	present, exists := table[key]
	if exists && fmt.Sprint(present) == fmt.Sprint(entry["value"]) {
		return content, nil
	}
	table[key] = entry["value"]
	candidates := additions(content, value, path)
	if exists {
		candidates = replacements(content, value, key)
	}
	for edited := range candidates {
		if got, ok := decode(edited); ok && reflect.DeepEqual(got, wanted) {
			_, err := Parse(FileName, edited)
			return edited, err
		}
	}
	return "", fmt.Errorf("cannot find the place of %s in %s", toml.Key(path), FileName)
}

func decode(content string) (tree map[string]any, ok bool) {
	tree = map[string]any{}
	_, err := toml.Decode(content, &tree)
	return tree, err == nil
}

func replacements(content, value, key string) iter.Seq[string] {
	assignment := regexp.MustCompile(regexp.QuoteMeta(key) + `["']?[ \t]*=[ \t]*`)
	scalar := regexp.MustCompile(`\A(?:(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[-+.\w]+)`)
	return func(yield func(string) bool) {
		for _, match := range assignment.FindAllStringIndex(content, -1) {
			before, rest := content[:match[1]], content[match[1]:]
			if !yield(before + value + rest[len(scalar.FindString(rest)):]) {
				return
			}
		}
	}
}

func additions(content, value string, path []string) iter.Seq[string] {
	const lineStart, blank = `(?m)^\x{feff}?[ \t]*`, `[ \t]*`
	table := toml.Key(path[:len(path)-1])
	entry := toml.Key(path[len(table):]).String() + " = " + value
	var parts []string
	for _, part := range table {
		parts = append(parts, blank+`["']?`+regexp.QuoteMeta(part)+`["']?`+blank)
	}
	name := strings.Join(parts, `\.`)
	header := lineStart + `\[` + name + `\].*\n`

	newline, lacking := "\n", ""
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		lacking = newline
	}
	content += lacking
	return func(yield func(string) bool) {
		for _, place := range []struct{ pattern, addition string }{
			// Below the keys that follow the header, and above a comment that leads to the next one.
			{header + `(?:(?:[ \t]*#.*\n)*[ \t]*[^\s#\[].*\n)*()`, entry + newline},
			{header + `()`, entry + newline},
			{lineStart + `()` + name + `\.`, table.String() + "." + entry + newline},
			{name + `=` + blank + `\{` + blank + `()`, entry + ", "},
			{`\A\x{feff}?()\z`, "[" + table.String() + "]" + newline + entry + newline},
			{`()\z`, newline + "[" + table.String() + "]" + newline + entry + newline},
		} {
			for _, match := range regexp.MustCompile(place.pattern).FindAllStringSubmatchIndex(content, -1) {
				addition, rest := place.addition, content[match[2]:]
				if strings.HasPrefix(rest, "}") {
					addition = entry
				}
				if !yield(strings.TrimSuffix(content[:match[2]]+addition+rest, lacking)) {
					return
				}
			}
		}
	}
}

// List writes strings as a TOML list.
func List(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
