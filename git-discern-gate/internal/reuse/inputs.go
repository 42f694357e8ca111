package reuse

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"path"
	"slices"
	"strings"

	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/scope"
)

// inputs is the part of a tree that one check may read.
type inputs struct {
	tree *Tree
	has  []bool
	// outward are the links among them that lead to something untracked.
	outward []string
	// outwardIfFolder are such links that no pattern names. They matter only if there are files below them.
	outwardIfFolder []string
}

// newInputs begins with the attributes, by which git turns a blob into the file that a check
// sees, and with the ignore rules, without which a job's output fails the run as a stray file.
func newInputs(t *Tree) *inputs {
	in := &inputs{tree: t, has: make([]bool, len(t.files))}
	for _, i := range slices.Concat(t.match("*.gitattributes"), t.match("*.gitignore")) {
		in.add(i)
	}
	return in
}

// addPatterns returns a pattern that matches nothing, if there is one.
// What the patterns in kept match is never left out.
func (in *inputs) addPatterns(patterns []string, kept ...string) (idle string, found bool) {
	included, excluded := checks.SplitInputs(patterns)
	leftOut := make([]bool, len(in.has))
	for _, pattern := range excluded {
		for _, i := range in.tree.match(pattern) {
			leftOut[i] = true
		}
	}
	for _, pattern := range kept {
		for _, i := range in.tree.match(pattern) {
			leftOut[i] = false
		}
	}
	for _, pattern := range included {
		if !in.addPattern(pattern, leftOut) && !found {
			idle, found = pattern, true
		}
	}
	return idle, found
}

// addPattern reports whether the pattern matches anything that is not left out.
func (in *inputs) addPattern(pattern string, leftOut []bool) (matched bool) {
	t := in.tree
	for _, i := range t.match(pattern) {
		if !leftOut[i] {
			in.add(i)
			matched = true
		}
	}
	// To git, a submodule or a link to a folder is one path, which `**/*.go` does not match.
	stem, isOpen := stemOf(pattern)
	for _, i := range t.indirect {
		path := t.files[i].path
		leadsInside := strings.HasPrefix(stem, path+"/")
		if leftOut[i] || !leadsInside && (!isOpen || !strings.HasPrefix(path, stem)) {
			continue
		}
		switch d := t.follow(path); {
		case d.hasFiles:
			in.add(i)
			matched = matched || leadsInside
		case len(d.files) == 0 && !in.has[i]:
			in.outwardIfFolder = append(in.outwardIfFolder, path)
		}
	}
	return matched
}

// addNamed adds the files that a command names from the root, such as its script.
func (in *inputs) addNamed(command string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`;&|<>()=", r) }
	for _, word := range strings.FieldsFunc(command, isSeparator) {
		if i, found := in.tree.find(path.Clean(word)); found {
			in.add(i)
		}
	}
}

// addPath adds the links on the way to a path, and reports whether it ends at something tracked.
func (in *inputs) addPath(path string) (tracked bool) {
	d := in.tree.follow(path)
	for _, i := range slices.Concat(d.links, d.files) {
		in.add(i)
	}
	return len(d.files) > 0
}

// add takes a link's target too, since that can change while the link stays the same.
func (in *inputs) add(i int) {
	if in.has[i] {
		return
	}
	in.has[i] = true
	if f := in.tree.files[i]; f.Mode == git.Symlink && !in.addPath(f.path) {
		in.outward = append(in.outward, f.path)
	}
}

func (in *inputs) files() iter.Seq[file] {
	return func(yield func(file) bool) {
		for i, has := range in.has {
			if has && !yield(in.tree.files[i]) {
				return
			}
		}
	}
}

func (in *inputs) digest() string {
	hash := sha256.New()
	var entry []byte
	for f := range in.files() {
		entry = entry[:0]
		for _, field := range [...]string{f.Mode, f.ID, f.path} {
			entry = append(append(entry, field...), 0)
		}
		hash.Write(entry)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

const wildcards = `*?[]{}\`

// stemOf is the text that all of a pattern's matches begin with. isOpen says that a wildcard follows it.
func stemOf(pattern string) (stem string, isOpen bool) {
	first := strings.IndexAny(pattern, wildcards)
	switch {
	case strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/"):
		// This form names a folder at any depth.
		return "", true
	case first < 0:
		return strings.TrimPrefix(pattern, "/"), false
	}
	return strings.TrimPrefix(pattern[:first], "/"), true
}

// match lists the files that fit a pattern. To be quick, it tries only those that begin and end as the pattern does.
func (t *Tree) match(pattern string) []int {
	if found, known := t.matches[pattern]; known {
		return found
	}
	stem, _ := stemOf(pattern)
	ending := ""
	if last := strings.LastIndexAny(pattern, wildcards); last >= 0 && !strings.HasSuffix(pattern, "/") &&
		pattern[last] != '\\' {
		// `**/` may stand for nothing, slash included.
		ending = strings.TrimPrefix(pattern[last+1:], "/")
	}
	var found []int
	// `a*/**` fits the file a too, so a slash at the end of the stem is not required.
	for _, i := range t.withPrefix(strings.TrimSuffix(stem, "/")) {
		if path := t.files[i].path; strings.HasSuffix(path, ending) && scope.Match(pattern, path) {
			found = append(found, i)
		}
	}
	t.matches[pattern] = found
	return found
}
