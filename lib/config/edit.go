package config

import (
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// Set gives the key at path a value, which is in TOML. It changes that value or adds that key, and leaves every
// other byte alone. A key that the file has under an earlier name is set there. A job's name stands for its
// command, and a job that is only a command becomes a table when it gets another key.
//
// TOML has many ways to spell a key, so each edit that could be right is tried,
// and the parser judges the result.
func Set(content, value string, path ...string) (string, error) {
	if _, err := Parse(FileName, content); err != nil {
		return "", err
	}
	content, path, err := locate(content, path, strings.HasPrefix(value, "{"))
	if err != nil {
		return "", err
	}
	edited, err := assign(content, path, value)
	if err != nil {
		return "", err
	}
	_, err = Parse(FileName, edited)
	return edited, err
}

// locate gives the path by which the file knows a key, and the content with room for it.
// With wholeTable, the name of a job that is a table stands for that table.
func locate(content string, path []string, wholeTable bool) (string, []string, error) {
	tree, _ := decode(content)
	path = formerPath(tree, path)
	if len(path) < 2 || currentName(path[0]) != "jobs" {
		return content, path, nil
	}
	job := path[:2]
	command := lookUp(tree, job)
	_, isTable := command.(map[string]any)
	switch {
	case isTable && len(path) == 2 && !wholeTable:
		return content, slices.Concat(job, []string{"run"}), nil
	case isTable || len(path) == 2:
		return content, path, nil
	case len(path) == 3 && path[2] == "run" && slices.Contains(KnownJobs, path[1]):
		return content, job, nil
	case command == nil:
		return content, path, nil
	}
	asTable := func(old string) string { return "{ run = " + old + " }" }
	content, err := choose(replacements(content, job, asTable), tree, job, map[string]any{"run": command})
	return content, path, err
}

func assign(content string, path []string, value string) (string, error) {
	tree, _ := decode(content)
	entry, ok := decode("value = " + value)
	if !ok {
		return "", fmt.Errorf("%s is not a value of TOML", value)
	}
	present, wanted := lookUp(tree, path), entry["value"]
	switch {
	case present == nil:
		return choose(additions(content, value, path), tree, path, wanted)
	// In this form 1 is the same as 1.0, and not as "1".
	case fmt.Sprintf("%#v", present) == fmt.Sprintf("%#v", wanted):
		return content, nil
	}
	inLayoutOf := func(old string) string { return withListLayout(old, value) }
	return choose(replacements(content, path, inLayoutOf), tree, path, wanted)
}

// choose puts a value into the tree, and returns the first candidate that reads as that tree.
func choose(candidates iter.Seq[string], tree map[string]any, path []string, value any) (string, error) {
	table := tree
	for _, name := range path[:len(path)-1] {
		if _, ok := table[name].(map[string]any); !ok {
			table[name] = map[string]any{}
		}
		table = table[name].(map[string]any)
	}
	table[path[len(path)-1]] = value
	for edited := range candidates {
		if got, ok := decode(edited); ok && reflect.DeepEqual(got, tree) {
			return edited, nil
		}
	}
	return "", fmt.Errorf("cannot find the place of %s in %s", toml.Key(path), FileName)
}

func decode(content string) (tree map[string]any, ok bool) {
	tree = map[string]any{}
	_, err := toml.Decode(content, &tree)
	return tree, err == nil
}

// lookUp is nil for a key that is missing.
func lookUp(tree any, path []string) any {
	for _, key := range path {
		table, _ := tree.(map[string]any)
		tree = table[key]
	}
	return tree
}

func replacements(content string, path []string, replace func(old string) string) iter.Seq[string] {
	table, key := path[:len(path)-1], path[len(path)-1]
	matches := regexp.MustCompile(regexp.QuoteMeta(key)+`["']?[ \t]*=[ \t]*`).FindAllStringIndex(content, -1)
	// Each try costs a pass over the file, and many tables have a key such as run. So begin at this one's header.
	if header := regexp.MustCompile(headerPattern(table)).FindStringIndex(content); header != nil {
		first := max(0, slices.IndexFunc(matches, func(match []int) bool { return match[0] >= header[1] }))
		matches = slices.Concat(matches[first:], matches[:first])
	}
	return func(yield func(string) bool) {
		for _, match := range matches {
			before, rest := content[:match[1]], content[match[1]:]
			old := leadingValue(rest)
			if !yield(before + replace(old) + rest[len(old):]) {
				return
			}
		}
	}
}

const lineStart, blank = `(?m)^\x{feff}?[ \t]*`, `[ \t]*`

// keyPattern matches each way to write a dotted key.
func keyPattern(key []string) string {
	var parts []string
	for _, part := range key {
		parts = append(parts, blank+`["']?`+regexp.QuoteMeta(part)+`["']?`+blank)
	}
	return strings.Join(parts, `\.`)
}

func headerPattern(table []string) string { return lineStart + `\[` + keyPattern(table) + `\].*\n` }

func additions(content, value string, path []string) iter.Seq[string] {
	newline, lacking := "\n", ""
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		lacking = newline
	}
	table := path[:len(path)-1]
	entry := func(from int) string { return toml.Key(path[from:]).String() + " = " + value }
	line, header := entry(len(table))+newline, headerPattern(table)

	// The addition goes where the pattern's group is.
	type place struct{ pattern, addition string }
	places := []place{
		// Below the keys that follow the header, and above a comment that leads to the next one.
		{header + `(?:(?:[ \t]*#.*\n)*[ \t]*[^\s#\[].*\n)*()`, line},
		{header + `()`, line},
	}
	for from := range table {
		places = append(places, place{lineStart + `()` + keyPattern(table[from:]) + `\.`, entry(from) + newline})
	}
	section := "[" + toml.Key(table).String() + "]" + newline + line
	places = append(places, place{`\A\x{feff}?()\z`, section}, place{`()\z`, newline + section})

	return func(yield func(string) bool) {
		// An inline table is closed, so a key below it has no other place.
		for depth := len(table); depth > 0; depth-- {
			extend := func(old string) string { return withEntry(old, entry(depth)) }
			for edited := range replacements(content, table[:depth], extend) {
				if edited != content && !yield(edited) {
					return
				}
			}
		}
		lines := content + lacking
		for _, place := range places {
			for _, match := range regexp.MustCompile(place.pattern).FindAllStringSubmatchIndex(lines, -1) {
				if !yield(strings.TrimSuffix(lines[:match[2]]+place.addition+lines[match[2]:], lacking)) {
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
