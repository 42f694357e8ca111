package keys

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"git-discern/lib/result"
	"git-discern/lib/text"
)

// readings lists the TOML values that typed text can stand for, in the order in which to try them.
// So `true` is a command to a job and a bool to a switch, and `[ -f x ]` is never a list.
func readings(key, typed string) ([]string, error) {
	if !utf8.ValidString(typed) {
		return nil, result.Errorf(result.InvalidValue, "the value is not UTF-8 text")
	}
	// A variable may hold anything, JSON included.
	if strings.HasPrefix(key, "worktree.env.") {
		return []string{Quote(typed)}, nil
	}
	value := strings.TrimSpace(typed)
	var parsed struct{ Value any }
	_, err := toml.Decode("value = "+value, &parsed)
	// No shell command begins so, and a slip in a list must not make one of it.
	if err != nil && regexp.MustCompile(`^(\[["']|\{\s*\w+ =)`).MatchString(value) {
		return nil, result.Errorf(result.InvalidValue, "%s begins as a list or a table, but is not valid TOML", value)
	}
	switch parsed.Value.(type) {
	case []any, map[string]any:
		return []string{value}, nil
	case bool, int64, float64:
		return []string{Quote(typed), value}, nil
	}
	return []string{Quote(typed)}, nil
}

// Quote writes text as a TOML string, without escapes if it can.
func Quote(s string) string {
	if strings.ContainsAny(s, `"\`) && !strings.Contains(s, "'") && text.Printable(s) == s {
		return "'" + s + "'"
	}
	// A string always encodes.
	line, _ := toml.Marshal(struct{ V string }{s})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "V ="))
}
