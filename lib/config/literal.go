package config

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tokenPattern matches a string, a comment, a word, or any other one character.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const multiLine = `"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}`
	return regexp.MustCompile(`\A(?s:` + multiLine + `|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\r\n]*|[-+.\w]+|.)`)
})

// tokens yields each token of TOML text with the offset of its end.
func tokens(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for end := 0; end < len(text); {
			token := tokenPattern().FindString(text[end:])
			if end += len(token); !yield(token, end) {
				return
			}
		}
	}
}

// leadingValue is the value that text begins with.
func leadingValue(text string) string {
	depth := 0
	for token, end := range tokens(text) {
		switch token {
		case "[", "{":
			depth++
		case "]", "}":
			depth--
		}
		if depth <= 0 {
			return text[:end]
		}
	}
	return ""
}

// withEntry adds to an inline table, after its last value. It leaves any other value as it is.
func withEntry(table, entry string) string {
	if !strings.HasPrefix(table, "{") {
		return table
	}
	last := 0
	for token, end := range tokens(strings.TrimSuffix(table, "}")) {
		if !strings.ContainsAny(token[:1], " \t\r\n,#") {
			last = end
		}
	}
	if last > len("{") {
		entry = ", " + entry
	}
	return table[:last] + entry + table[last:]
}

// listItem is a string in a list, as it is written.
type listItem struct {
	literal string
	// above are the comments on the lines before it, and beside the one on its own line with the space before that.
	above  []string
	beside string
}

func (i listItem) value() any {
	tree, _ := decode("value = " + i.literal)
	return tree["value"]
}

// splitList lists the strings of a list, between items that stand for its two brackets.
func splitList(list string) (items []listItem) {
	var above []string
	var space string
	for token := range tokens(list) {
		switch {
		case strings.ContainsAny(token[:1], `"'[]`):
			items, above, space = append(items, listItem{literal: token, above: above}), nil, ""
		case token[0] == '#' && strings.Contains(space, "\n"):
			above = append(above, token)
		case token[0] == '#':
			items[len(items)-1].beside = space + token
		case token != ",":
			space += token
		}
	}
	return items
}

// withListLayout writes a list of strings one to a line, if the old one has several lines. An item that stays
// keeps its comments. Those above an item that goes move to the end, since they may be about more than that one.
func withListLayout(old, list string) string {
	isList := func(literal string) bool {
		_, ok := asList(listItem{literal: literal}.value())
		return ok
	}
	if !strings.Contains(old, "\n") || !isList(old) || !isList(list) {
		return list
	}
	newline, indent := "\n", "  "
	if strings.Contains(old, "\r\n") {
		newline = "\r\n"
	}
	if match := regexp.MustCompile(`\n([ \t]+)["'#]`).FindStringSubmatch(old); match != nil {
		indent = match[1]
	}
	oldItems, newItems := splitList(old), splitList(list)
	lines, unused := []string{"[" + oldItems[0].beside}, oldItems[1:]
	addComments := func(item listItem) {
		for _, comment := range item.above {
			lines = append(lines, indent+comment)
		}
	}
	for _, item := range newItems[1 : len(newItems)-1] {
		value := item.value()
		if i := slices.IndexFunc(unused, func(other listItem) bool { return other.value() == value }); i >= 0 {
			item = unused[i]
			unused = slices.Delete(unused, i, i+1)
		}
		addComments(item)
		lines = append(lines, indent+item.literal+","+item.beside)
	}
	for _, item := range unused {
		addComments(item)
	}
	closing := "]"
	if last := old[strings.LastIndexByte(old, '\n')+1:]; strings.TrimSpace(last) == closing {
		closing = last
	}
	return strings.Join(append(lines, closing), newline)
}
