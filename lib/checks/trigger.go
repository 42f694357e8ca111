package checks

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/config"
)

// A change is mostly a deletion if it removes this many lines, and this many times what it adds.
const (
	dominantLines = 50
	dominantRatio = 2
)

// trigger returns those of the files that set a checkpoint off, or none if one of its conditions fails.
// It asks git only for what the trigger looks at.
func (c *Change) trigger(t config.Trigger, files []File) ([]File, error) {
	isExcluded := func(f File) bool { return f.matches(t.ExcludePaths) }
	files = keep(files, func(f File) bool { return !isExcluded(f) })
	if c.fork == "" {
		// Nothing more can be told of an unknown change, and a question too many is the lesser fault.
		return files, nil
	}
	if slices.ContainsFunc(c.Files, func(f File) bool { return !isExcluded(f) && f.matches(t.UnlessChanged) }) {
		return nil, nil
	}
	if len(t.Kinds) > 0 {
		files = keep(files, func(f File) bool { return slices.Contains(t.Kinds, f.Kind) })
	}
	files, err := c.filterByPlace(t, files)
	if err != nil {
		return nil, err
	}
	if files, err = c.filterByLines(t, files); err != nil || len(files) == 0 || len(files) < t.MinChangedFiles {
		return nil, err
	}
	if t.MinCommits > 0 {
		if commits, err := c.Commits(); len(commits) < t.MinCommits {
			return nil, err
		}
	}
	return files, nil
}

// filterByPlace applies new_directory and similar_new_file, which hold only for an added file.
func (c *Change) filterByPlace(t config.Trigger, files []File) ([]File, error) {
	if !t.NewDirectory && !t.SimilarNewFile {
		return files, nil
	}
	if files = keep(files, func(f File) bool { return f.Kind == config.KindAdded }); len(files) == 0 {
		return nil, nil
	}
	before, err := c.pathsAtFork()
	if t.NewDirectory {
		files = keep(files, func(f File) bool { return !before[path.Dir(f.Path)+"/"] })
	}
	if t.SimilarNewFile {
		// If the old file goes, the new one has replaced it.
		remains := func(name string) bool { return before[name] && c.find(name).Kind != config.KindDeleted }
		files = keep(files, func(f File) bool { return slices.ContainsFunc(originalNames(f.Path), remains) })
	}
	return files, err
}

// copyEnding is what people add to the name of a second version of a file.
var copyEnding = regexp.MustCompile(`(?:[-_. ](?i:v?\d+|new|old|copy|alt|final|fixed|improved|legacy|next|backup|bak)` +
	`|V\d+|New|Old|Copy|\d+| \(\d+\))$`)

// originalNames are the paths that a file would be a second version of, such as "a/cart.go" for "a/cart_v2.go".
func originalNames(file string) (names []string) {
	folder, name := path.Split(file)
	// The ending may stand before any dot, as in cart_v2.test.ts, or come last, as in cart.go.old.
	for end := 1; end <= len(name); end++ {
		if end < len(name) && name[end] != '.' {
			continue
		}
		if stem := copyEnding.ReplaceAllString(name[:end], ""); stem != "" && len(stem) < end {
			names = append(names, folder+stem+name[end:])
		}
	}
	return names
}

// filterByLines applies what looks into the files.
func (c *Change) filterByLines(t config.Trigger, files []File) ([]File, error) {
	looksInside := len(t.AddsMatching)+len(t.RemovesMatching)+t.MinChangedLines > 0 ||
		t.Binary != nil || t.DeletionDominant
	if !looksInside || len(files) == 0 {
		return files, nil
	}
	edits, err := c.Edits()
	if err != nil {
		return nil, err
	}
	files = keep(files, func(f File) bool {
		edit := edits[f.Path]
		return (t.Binary == nil || *t.Binary == edit.Binary) &&
			holdAny(edit.Added, t.AddsMatching) && holdAny(edit.Removed, t.RemovesMatching)
	})
	var added, removed int
	for _, file := range files {
		added += len(edits[file.Path].Added)
		removed += len(edits[file.Path].Removed)
	}
	isDeletion := removed >= dominantLines && removed >= dominantRatio*added
	if added+removed < t.MinChangedLines || t.DeletionDominant && !isDeletion {
		return nil, nil
	}
	return files, nil
}

// holdAny is true if there is no text to look for.
func holdAny(lines, texts []string) bool {
	return len(texts) == 0 || slices.ContainsFunc(lines, func(line string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
	})
}

func keep(files []File, wanted func(File) bool) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !wanted(f) })
}
