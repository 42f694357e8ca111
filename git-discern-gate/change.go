package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/scope"
	"git-discern/lib/verb"
)

// change is a task's own work: what neither the local nor the remote trunk holds.
type change struct {
	// known is false if history does not tell where the task left the trunk.
	// Every file then counts as changed.
	known bool
	// content identifies what each changed path now holds.
	content map[string]string
	// size is nil if it is unknown.
	size *logbook.Change
}

const uncommittedContent = "uncommitted"

func (c change) paths() []string { return slices.Sorted(maps.Keys(c.content)) }

func (c change) impact(scopes []config.Scope) scope.Impact {
	if !c.known {
		return scope.Everything(scopes)
	}
	return scope.Classify(scopes, c.paths())
}

func (w *workspace) readChange() (change, error) {
	c := change{content: map[string]string{}}
	var err error
	switch forks := w.forks(); {
	case len(forks) > 0:
		c.known = true
		var size *logbook.Change
		verb.Together(func() { c.content, err = w.changedSince(forks) }, func() { size = w.countCommits() })
		if err == nil && size != nil && w.countLines(forks[0], c.content, size) == nil {
			c.size = size
		}
	case w.Here.Head != "":
		var emptyTree string
		if emptyTree, err = git.Line(w.Git.Read("hash-object", "-t", "tree", "--stdin")); err == nil {
			c.content, err = w.changedSince([]string{emptyTree})
		}
	}
	if err != nil {
		return change{}, err
	}
	for _, edit := range w.uncommitted {
		c.content[edit.Path] = uncommittedContent
	}
	w.call.Facts.Change, w.call.Facts.Scopes = c.size, c.impact(w.Config.Scopes).Names()
	return c, nil
}

// forks are where HEAD left the trunk. There are two if it merged both a local and a remote trunk.
func (w *workspace) forks() []string {
	tips := w.trunk.Tips()
	if w.Here.Head == "" || len(tips) == 0 {
		return nil
	}
	// Whatever the fault, the answer "unknown" only makes the gate check more.
	bases, _ := w.Git.Read(append([]string{"merge-base", "--all", w.Here.Head}, tips...)...)
	return strings.Fields(bases)
}

// changedSince keeps the paths that differ from every fork.
func (w *workspace) changedSince(forks []string) (content map[string]string, _ error) {
	for i, fork := range forks {
		changes, err := w.Git.TreeChanges("", fork, w.Here.Head)
		if err != nil {
			return nil, err
		}
		differing := map[string]string{}
		for _, changed := range changes {
			if i == 0 || content[changed.Path] != "" {
				differing[changed.Path] = changed.New.Mode + " " + changed.New.ID
			}
		}
		content = differing
	}
	return content, nil
}

func (w *workspace) countCommits() *logbook.Change {
	output, _ := git.Line(w.Git.Read(append([]string{"rev-list", "--count", w.Here.Head, "--not"}, w.trunk.Tips()...)...))
	commits, err := strconv.Atoi(output)
	if err != nil {
		return nil
	}
	return &logbook.Change{Commits: commits}
}

// countLines is a call of its own, since it needs blobs that a partial clone may lack.
func (w *workspace) countLines(fork string, content map[string]string, size *logbook.Change) error {
	if size.Files = len(content); size.Files == 0 {
		return nil
	}
	output, err := w.Git.Read("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none", fork, w.Here.Head)
	for _, record := range git.Records(output) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 && content[fields[2]] != "" {
			// A binary file has dashes, which count as no lines.
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			size.Insertions, size.Deletions = size.Insertions+added, size.Deletions+removed
		}
	}
	return err
}
