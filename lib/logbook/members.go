package logbook

import (
	"strings"

	"github.com/tidwall/gjson"
)

// members steps through the members of a line's JSON object. Most keys and values are plain strings, which it
// takes as they stand; gjson checks and reads all others. Having gjson check the whole line and then walk it
// gives the same answers, but reads each byte twice.
type members struct {
	key, value gjson.Result
	// trusted is the text of an object that is known to be valid, or empty. Such a value is not read again.
	trusted string
	// rest begins at the brace or comma before the next member.
	rest    string
	started bool
	// complete turns true once the line has been read to its end, and was valid.
	complete bool
}

// next moves to the next member. It returns false after the last one, and at the first fault.
func (m *members) next() bool {
	opener := byte(',')
	if !m.started {
		m.started, opener = true, '{'
	}
	if !m.skip(opener) {
		m.complete = opener == ',' && m.skip('}') && m.rest == ""
		return false
	}
	return m.cut(&m.key) && m.key.Type == gjson.String && m.skip(':') && m.cut(&m.value)
}

// skip passes over a punctuation mark, if that comes next, and the white space around it.
func (m *members) skip(mark byte) bool {
	rest := skipSpace(m.rest)
	if rest == "" || rest[0] != mark {
		return false
	}
	m.rest = skipSpace(rest[1:])
	return true
}

func skipSpace(s string) string {
	if s != "" && s[0] > ' ' {
		return s
	}
	return strings.TrimLeft(s, jsonSpace)
}

const jsonSpace = " \t\r\n"

// cut takes the value that comes next.
func (m *members) cut(value *gjson.Result) (valid bool) {
	s := m.rest
	if n := plainStringLength(s); n > 0 {
		*value, m.rest = gjson.Result{Type: gjson.String, Raw: s[:n], Str: s[1 : n-1]}, s[n:]
		return true
	}
	if n := len(m.trusted); n > 0 && strings.HasPrefix(s, m.trusted) {
		*value, m.rest = gjson.Result{Type: gjson.JSON, Raw: s[:n]}, s[n:]
		return true
	}
	raw := strings.TrimRight(s[:valueLength(s)], jsonSpace)
	if !gjson.Valid(raw) {
		return false
	}
	*value, m.rest = gjson.Parse(raw), s[len(raw):]
	return true
}

// plainStringLength is 0 unless s begins with a string that has no escape and no control character.
func plainStringLength(s string) int {
	if s == "" || s[0] != '"' {
		return 0
	}
	for i := 1; i < len(s) && s[i] != '\\' && s[i] >= ' '; i++ {
		if s[i] == '"' {
			return i + 1
		}
	}
	return 0
}

// valueLength finds where the value at the start of s ends, if it is valid.
func valueLength(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return i
			}
		case ',', ':':
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}
