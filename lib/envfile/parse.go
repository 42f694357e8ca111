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
	name, value, found := strings.Cut(line, "=")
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
		entry.rawStart = start + len(name) + 1
	}
	return entry, true
}

// ValidKey reports whether key can be defined in an env file.
func ValidKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '.' && r != '-'
	})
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
	for i := 1; i < len(s); i++ {
		if s[i] == '\\' && s[0] == '"' {
			i++
		} else if s[i] == s[0] {
			if rest := strings.TrimSpace(s[i+1 : lineEnd(s, i)]); rest == "" || rest[0] == '#' {
				return s[:i+1]
			}
			break
		}
	}
	return ""
}

var escapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`)

func unquote(raw string) string {
	value := strings.ReplaceAll(raw[1:len(raw)-1], "\r\n", "\n")
	if raw[0] == '"' {
		return escapes.Replace(value)
	}
	return value
}
