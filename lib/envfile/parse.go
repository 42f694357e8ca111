// Package envfile reads a checkout's env files the way dotenv loaders do, and edits them in place.
package envfile

import "strings"

// Entry is one definition.
type Entry struct {
	Key string
	// Value is what a program would see. References to other variables are not expanded.
	Value string
	// Raw is the value as written, with its quotes and without its comment.
	Raw string
}

// located is an entry with its place in the file: its lines, and its raw value.
type located struct {
	Entry
	start, end int
	rawStart   int
}

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t"
)

// Parse lists the definitions in a file's content, in their order.
func Parse(content string) (entries []Entry) {
	for _, entry := range parse(content) {
		entries = append(entries, entry.Entry)
	}
	return entries
}

// References names the variables that a loader may expand in the value: $NAME, ${NAME} and ${NAME:-default}.
func (e Entry) References() (names []string) {
	if strings.HasPrefix(e.Raw, "'") {
		return nil
	}
	for i := 0; i < len(e.Raw); i++ {
		switch e.Raw[i] {
		case '\\':
			i++
		case '$':
			rest := strings.TrimPrefix(e.Raw[i+1:], "{")
			if name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, inVariable))]; name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func parse(content string) (entries []located) {
	at := len(content) - len(strings.TrimPrefix(content, byteOrderMark))
	for at < len(content) {
		entry, ok := entryAt(content, at)
		if ok {
			entries = append(entries, entry)
		}
		at = entry.end
	}
	return entries
}

// entryAt reads the line at start. The result's end is set even if it holds no entry.
func entryAt(content string, start int) (located, bool) {
	entry := located{start: start, end: lineEnd(content, start)}
	line := strings.TrimRight(content[start:entry.end], "\r\n")
	name, value, found := cutAssignment(line)
	words := strings.Fields(name)
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if !found || len(words) != 1 || !ValidKey(words[0]) {
		return entry, false
	}
	entry.Key = words[0]
	entry.rawStart = start + len(line) - len(strings.TrimLeft(value, blanks))
	if entry.Raw = quoted(content[entry.rawStart:]); entry.Raw != "" {
		entry.Value = unquote(entry.Raw)
		entry.end = lineEnd(content, entry.rawStart+len(entry.Raw))
		return entry, true
	}
	entry.Raw = strings.Trim(withoutComment(value), blanks)
	entry.Value = entry.Raw
	if entry.Raw == "" {
		// A value written later must not touch the comment.
		entry.rawStart = start + len(line) - len(value)
	}
	return entry, true
}

// cutAssignment splits KEY=value, or the KEY: value that the loaders of Node, Ruby and Go also read.
func cutAssignment(line string) (name, value string, found bool) {
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return "", "", false
	}
	name, value = line[:at], line[at+1:]
	if line[at] == '=' {
		return name, value, true
	}
	if strings.TrimRight(name, blanks) != name || strings.TrimLeft(value, blanks) == value {
		return "", "", false
	}
	return name, value[1:], true
}

// ValidKey reports whether key can be defined in an env file.
func ValidKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool { return !inVariable(r) && r != '.' && r != '-' })
}

func inVariable(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_'
}

func lineEnd(content string, at int) int {
	if newline := strings.IndexByte(content[at:], '\n'); newline >= 0 {
		return at + newline + 1
	}
	return len(content)
}

func withoutComment(value string) string {
	for i := 1; i < len(value); i++ {
		if value[i] == '#' && strings.IndexByte(blanks, value[i-1]) >= 0 {
			return value[:i]
		}
	}
	return value
}

// quoted returns the quoted value that s begins with, which may span lines. A
// quote that never closes, or has more than a comment after it, is plain text.
func quoted(s string) string {
	if s == "" || strings.IndexByte("\"'`", s[0]) < 0 {
		return ""
	}
	// An escaped quote closes the value only if no later one does, as in 'C:\dir\'.
	value, escaped := "", false
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] && endsValue(s[i+1:]) {
			value = s[:i+1]
		}
		if s[i] == s[0] && !escaped {
			break
		}
		escaped = s[i] == '\\' && !escaped
	}
	return value
}

func endsValue(rest string) bool {
	rest = strings.TrimLeft(rest, blanks+"\r")
	return rest == "" || rest[0] == '\n' || rest[0] == '#'
}

var escapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`)

func unquote(raw string) string {
	value := strings.ReplaceAll(raw[1:len(raw)-1], "\r\n", "\n")
	if raw[0] == '"' {
		return escapes.Replace(value)
	}
	return value
}
