package naming

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"git-discern/lib/result"
)

const (
	longestTitle = 120
	longestBrief = 500
)

// Title checks a task's title, and returns it trimmed.
func Title(value string) (string, error) { return checkWording("title", value, longestTitle) }

// Brief checks a task's brief, and returns it trimmed.
func Brief(value string) (string, error) { return checkWording("brief", value, longestBrief) }

// checkWording accepts one line of visible text, and returns it trimmed.
func checkWording(what, value string, longest int) (string, error) {
	// Joiners and tags are how emoji, flags and some scripts are spelled.
	hidden := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) &&
			(r < 0xe0020 || r > 0xe007f)
	}
	trimmed := strings.TrimSpace(value)
	switch {
	case trimmed == "" && value != "":
		return "", result.Errorf(result.InvalidValue, "the %s is blank", what).
			Hint("Give it some text, or leave it out.", "")
	case !utf8.ValidString(trimmed) || strings.ContainsFunc(trimmed, hidden):
		return "", result.Errorf(result.InvalidValue,
			"the %s must be one line of UTF-8 without control characters", what).
			Hint("Type it again as one line of plain text.", "")
	case utf8.RuneCountInString(trimmed) > longest:
		return "", result.Errorf(result.InvalidValue, "the %s is over the limit of %d characters", what, longest).
			Hint("Shorten it.", "")
	}
	return trimmed, nil
}
