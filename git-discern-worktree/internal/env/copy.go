package env

import (
	"slices"
	"strings"

	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/text"
)

// Adapt fits a copy of another checkout's env file to a worktree, which must not take on that
// checkout's port and database. An identity key that is needed, or that a line of the file refers
// to, keeps its place and gets the worktree's own value. The others are removed.
func Adapt(content string, own []identity.Variable, needed []string) string {
	needed = slices.Clone(needed)
	for _, entry := range envfile.Parse(content) {
		needed = append(needed, entry.References()...)
	}
	return envfile.Rewrite(content, func(entry envfile.Entry) (string, bool) {
		if !identity.IsVariable(entry.Key) {
			return entry.Raw, true
		}
		i := slices.IndexFunc(own, func(variable identity.Variable) bool { return variable.Name == entry.Key })
		if i < 0 || !slices.Contains(needed, entry.Key) {
			return "", false
		}
		return text.Quote(own[i].Value), true
	})
}

// Mentions reports whether content has the absolute path of a folder, or of something in it.
func Mentions(content, folder string) bool {
	inName := func(char byte) bool { return char >= 0x80 || envfile.ValidKey(string(rune(char))) }
	for from := 0; ; {
		at := strings.Index(content[from:], folder)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(folder)
		if (start == 0 || !inName(content[start-1])) && (end == len(content) || !inName(content[end])) {
			return true
		}
		from = start + 1
	}
}
