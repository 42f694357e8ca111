package hooks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/project"
)

// text is the content with paths in it that can be compared: a link's target is made absolute.
func (e entry) text() string {
	if e.Kind == script || e.Kind == setting && !filepath.IsAbs(string(e.Content)) {
		return string(e.Content)
	}
	path := string(e.Content)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(e.Name), path)
	}
	return path
}

// pathsBelow matches a folder's path in a script. Its groups are the character before the path,
// the rest of the path below the folder, and the character after it.
func pathsBelow(folder string) *regexp.Regexp {
	const delimiters = "\\s\"'`;:|&<>()={}"
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(folder, "\uFFFD"))
	return regexp.MustCompile(`(^|[-!` + delimiters + `])` + quoted +
		`((?:/[^` + delimiters + `]*)?)($|[` + delimiters + `])`)
}

// uses lists the paths in a folder that the entry names, each relative to it and with a slash first.
// The folder itself is the empty path.
func (e entry) uses(folder string) (paths []string) {
	if folder == "" {
		return nil
	}
	if whole := e.text(); e.Kind == symlink || e.Name == hooksPathKey {
		if project.Within(folder, whole) {
			return []string{strings.TrimPrefix(whole, folder)}
		}
		return nil
	}
	for _, match := range pathsBelow(folder).FindAllStringSubmatch(e.text(), -1) {
		paths = append(paths, match[2])
	}
	return paths
}

func (e entry) pointsAt(folder string) bool { return len(e.uses(folder)) > 0 }

// lackedIn lists what the entry uses in one folder and the other folder does not have.
func (e entry) lackedIn(other, folder string) []string {
	return slices.DeleteFunc(e.uses(folder), func(path string) bool { return isReachable(other + path) })
}

var plainPath = regexp.MustCompile(`^[\w/.,+@%-]*$`)

// repointed is the entry with one folder's path in place of another's. It is false if the new
// path may need quotes that the script lacks.
func (e entry) repointed(from, to string) (entry, bool) {
	if e.Kind == symlink || e.Name == hooksPathKey {
		e.Content = []byte(to + strings.TrimPrefix(e.text(), from))
		return e, true
	}
	pattern, safe := pathsBelow(from), !strings.ContainsAny(to, "\"'`$\\\n")
	e.Content = []byte(pattern.ReplaceAllStringFunc(e.text(), func(match string) string {
		before := pattern.FindStringSubmatch(match)[1]
		// A script that coped with one path that needs quotes will cope with another.
		safe = safe && (plainPath.MatchString(to) || !plainPath.MatchString(from) || before == `"` || before == "'")
		return strings.Replace(match, from, to, 1)
	}))
	return e, safe
}

// isReachable is false for a link that leads nowhere.
func isReachable(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
