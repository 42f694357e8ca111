package stack

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/text"
)

// Files are the tracked files of a checkout. An ignored lockfile is of no use to a fresh worktree.
type Files struct {
	// Paths are sorted.
	Paths []string
	Read  func(path string) string
}

const maxFileSize = 64 << 20

// Tracked lists the files of the checkout at root.
func Tracked(root string) (Files, error) {
	output, err := git.Client{Dir: root}.Read("ls-files", "-z")
	return Files{Paths: git.Records(output), Read: func(path string) string {
		// What cannot be read suggests nothing. A link may lead to a pipe or a device, which has no end.
		path = filepath.Join(root, path)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
			return ""
		}
		content, _ := os.ReadFile(path)
		return string(content)
	}}, err
}

// Has reports whether any of the paths is tracked.
func (f Files) Has(paths ...string) bool { return f.first(paths...) != "" }

func (f Files) first(paths ...string) string {
	for _, path := range paths {
		if _, found := slices.BinarySearch(f.Paths, path); found {
			return path
		}
	}
	return ""
}

// all keeps those of the paths that are tracked.
func (f Files) all(paths ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !f.Has(path) })
}

// Text is the content of the first of the paths that is tracked, as an editor shows it.
func (f Files) Text(paths ...string) string {
	path := f.first(paths...)
	if path == "" {
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(f.Read(path), "\ufeff"), "\r\n", "\n")
}

// In is the files below a folder, with paths from there.
func (f Files) In(folder string) Files {
	if folder == "." {
		return f
	}
	inside := Files{Read: func(file string) string { return f.Read(path.Join(folder, file)) }}
	start, _ := slices.BinarySearch(f.Paths, folder+"/")
	for _, file := range f.Paths[start:] {
		rest, isInside := strings.CutPrefix(file, folder+"/")
		if !isInside {
			break
		}
		inside.Paths = append(inside.Paths, rest)
	}
	return inside
}

// holds reports whether a path is a tracked file, or a folder with one.
func (f Files) holds(path string) bool { return f.Has(path) || len(f.In(path).Paths) > 0 }

// IsPlainPath reports whether the config can hold a path without taking it for a pattern, an option or a token.
func IsPlainPath(name string) bool {
	return filepath.IsLocal(name) && name[0] != '-' && text.Printable(name) == name &&
		!strings.ContainsAny(name, `*?[]{}\`) && strings.Count(name, "@") < 2
}
