// Package text keeps names, paths and messages from being read as anything but
// text by a terminal, a shell or a Markdown renderer, and words counts and ages.
package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// unsafe reports runes that move the cursor or reorder what follows them.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func printable(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) }

// Printable spells out control characters and invalid bytes, leaving one line.
func Printable(s string) string {
	if printable(s) {
		return s
	}
	var out strings.Builder
	for s != "" {
		_, size := utf8.DecodeRuneInString(s)
		if char := s[:size]; printable(char) {
			out.WriteString(char)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(char), `"`))
		}
		s = s[size:]
	}
	return out.String()
}

// Quote makes s one shell word, and leaves it bare when it already is one.
func Quote(s string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,+@=", r)
	}
	switch {
	case s != "" && s[0] != '=' && !strings.ContainsFunc(s, needsQuotes): // zsh expands a leading =
		return s
	case printable(s):
		return SingleQuote(s)
	}
	// Only this form can be shown on a terminal and still be pasted.
	var out strings.Builder
	for _, b := range []byte(s) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

// SingleQuote makes s one word for any sh, but is not fit for a terminal.
func SingleQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Command joins words into a command that can be pasted.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Markdown escapes s for a paragraph, a list item or a table cell.
func Markdown(s string) string {
	runes := []rune(Printable(s))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>|#&~$", r) ||
			r == '_' && (!inWord(i-1) || !inWord(i+1)) ||
			i == 0 && (r == '-' || r == '+') {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// MarkdownCode puts s in a code span that nothing in s can close.
func MarkdownCode(s string) string {
	s = Printable(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

var escapeSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`) })

// AsShown is a line of a program's output as a terminal would leave it: without colours,
// and without what a carriage return wrote over. It may still need Printable.
func AsShown(line string) string {
	line = strings.TrimRight(escapeSequence().ReplaceAllString(line, ""), "\r")
	return strings.ReplaceAll(line[strings.LastIndexByte(line, '\r')+1:], "\t", "    ")
}
