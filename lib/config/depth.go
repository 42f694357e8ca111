package config

import "strings"

// The TOML parser needs time and memory by the square of a key's depth, so that is measured first.
const maxDepth = 64

// lineTooDeep is the first line that nests deeper than maxDepth, or 0. Each part of a table's
// heading or of a dotted key is a level, and so is each list. It does not judge the syntax.
func lineTooDeep(content string) int {
	// open is a list or an inline table whose end has not come yet.
	type open struct {
		isTable bool
		// depth is that of the value which it is.
		depth int
	}
	var stack []open
	tableDepth, depth, inKey, inHeading := 0, 1, true, false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '#':
			comment, _, _ := strings.Cut(content[i:], "\n")
			i += len(comment) - 1
		case c == '"' || c == '\'':
			i = endOfString(content, i)
		case c == '\n' && len(stack) == 0:
			depth, inKey, inHeading = tableDepth+1, true, false
		case c == '.' && inKey:
			depth++
		case c == '=':
			inKey = false
		case c == '[' && inKey && len(stack) == 0:
			depth, inHeading = 1, true
		case c == ']' && inHeading:
			tableDepth = depth
		case c == '[' || c == '{':
			stack = append(stack, open{c == '{', depth})
			depth, inKey = depth+1, c == '{'
		case len(stack) == 0:
		case c == ',':
			inner := stack[len(stack)-1]
			depth, inKey = inner.depth+1, inner.isTable
		case c == ']' || c == '}':
			depth, inKey, stack = stack[len(stack)-1].depth, false, stack[:len(stack)-1]
		}
		// The level below a heading counts only once a key is put there.
		if depth > maxDepth && (!inKey || depth > maxDepth+1 || inHeading) {
			return 1 + strings.Count(content[:min(i, len(content))], "\n")
		}
	}
	return 0
}

// endOfString is the index of the last quote of the string that begins at start.
func endOfString(content string, start int) int {
	quote := content[start : start+1]
	closing := quote
	if strings.HasPrefix(content[start:], strings.Repeat(quote, 3)) {
		closing = strings.Repeat(quote, 3)
	}
	for i := start + len(closing); i < len(content); i++ {
		switch {
		case content[i] == '\\' && quote == `"`:
			i++
		case strings.HasPrefix(content[i:], closing):
			end := i + len(closing) - 1
			// A string of several lines may itself end in quotes.
			for len(closing) == 3 && strings.HasPrefix(content[end+1:], quote) {
				end++
			}
			return end
		}
	}
	return len(content)
}
