// Package include copies into a worktree the ignored files that .worktreeinclude names.
package include

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// FileName is the file of patterns, at the root of the main checkout.
const FileName = ".worktreeinclude"

// parse returns the lines that are patterns, trimmed as git trims them.
func parse(content string) (patterns []string) {
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && pattern != line {
			pattern += " "
		}
		if pattern != "" && !strings.HasPrefix(pattern, "#") {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// Selection is what the patterns match in the main checkout.
type Selection struct {
	// Paths are to be copied. That of a nested repository ends in a slash.
	Paths []string
	// unignored match too, but are someone's uncommitted work.
	unignored []string
	// unnamed are the ignored folders whose matches are left out.
	unnamed []string
}

// Select leaves the matching to git, whose syntax the patterns have. A pattern reaches into a folder
// that is ignored whole only if it names that folder, or *.pem would pick pieces out of every dependency.
func Select(main git.Client, content string) (selection Selection, _ error) {
	patterns := parse(content)
	matches, err := matching(main, patterns)
	if err != nil || len(matches) == 0 {
		return selection, err
	}
	listed, err := main.Ignored()
	if err != nil {
		return selection, err
	}
	ignored := map[string]bool{}
	for _, name := range listed {
		ignored[name] = true
		// A folder that ignores itself from the inside is listed entry by entry.
		if path.Base(name) == ".gitignore" && path.Dir(name) != "." && ignoresAll(main.Dir, name) {
			ignored[path.Dir(name)] = true
		}
	}
	inFolder := map[string][]string{}
	for _, file := range matches {
		switch outer := outermost(ignored, file); outer {
		case "":
			selection.unignored = append(selection.unignored, file)
		case strings.TrimSuffix(file, "/"):
			selection.Paths = append(selection.Paths, file)
		default:
			inFolder[outer] = append(inFolder[outer], file)
		}
	}
	// Most folders are named by the same few patterns, so git is asked once for each such set.
	reached := map[string][]string{strings.Join(patterns, "\n"): matches}
	for _, folder := range slices.Sorted(maps.Keys(inFolder)) {
		naming := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
			return !isException(pattern) && !names(pattern, folder)
		})
		key := strings.Join(naming, "\n")
		if _, asked := reached[key]; !asked {
			if reached[key], err = matching(main, naming); err != nil {
				return selection, err
			}
		}
		files := slices.DeleteFunc(inFolder[folder], func(file string) bool {
			_, found := slices.BinarySearch(reached[key], file)
			return !found
		})
		if len(files) == 0 {
			selection.unnamed = append(selection.unnamed, folder)
		}
		selection.Paths = append(selection.Paths, files...)
	}
	slices.Sort(selection.Paths)
	return selection, nil
}

func isException(pattern string) bool { return strings.HasPrefix(pattern, "!") }

// matching lists the untracked files that patterns match, in order.
func matching(main git.Client, patterns []string) ([]string, error) {
	if !slices.ContainsFunc(patterns, func(pattern string) bool { return !isException(pattern) }) {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--others", "--ignored"}
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	output, err := main.Read(args...)
	return slices.Sorted(slices.Values(git.Records(output))), err
}

// ignoresAll reports whether a .gitignore is the lone "*" that tools leave in their own folders.
func ignoresAll(root, file string) bool {
	content, _ := os.ReadFile(filepath.Join(root, file))
	return slices.Equal(parse(string(content)), []string{"*"})
}

// outermost finds the highest of a file's folders that is in the set, or else the file itself, or else "".
func outermost(set map[string]bool, file string) (found string) {
	for name := path.Clean(file); name != "."; name = path.Dir(name) {
		if set[name] {
			found = name
		}
	}
	return found
}

// names reports whether a pattern matches a folder or one above it, or spells out a way through it.
func names(pattern, folder string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return leadsThrough(strings.Split(strings.TrimPrefix(pattern, "/"), "/"), strings.Split(folder, "/"))
}

func leadsThrough(pattern, folder []string) bool {
	switch {
	case len(pattern) == 0 || len(folder) == 0:
		return true
	case pattern[0] != "**":
		matches, _ := path.Match(strings.ReplaceAll(pattern[0], "[!", "[^"), folder[0])
		return matches && leadsThrough(pattern[1:], folder[1:])
	}
	// A ** may stand for the folders above, but not for the folder's own name.
	for skipped := range folder {
		if leadsThrough(pattern[1:], folder[skipped:]) {
			return true
		}
	}
	return false
}
