package main

import (
	"slices"

	"git-discern/lib/git"
)

// readStacks finds out, for tasks that share commits, which commit changed which
// file. A task does not collide with the commits that it took from another.
func (s *survey) readStacks() {
	holders := map[string]int{}
	for _, t := range s.linked() {
		for _, id := range t.own {
			holders[id]++
		}
	}
	stacked := slices.DeleteFunc(slices.Clone(s.linked()), func(t *row) bool {
		return !slices.ContainsFunc(t.own, func(id string) bool { return holders[id] > 1 })
	})
	place := map[string]int{}
	var commits []string
	for _, t := range stacked {
		for _, id := range t.own {
			if _, listed := place[id]; !listed {
				place[id], commits = len(commits), append(commits, id)
			}
		}
	}
	diffs, err := s.project.Git.Diffs(commits...)
	if err != nil {
		// Then all that they share is shown as a risk, which errs on the safe side.
		return
	}
	for _, t := range stacked {
		t.touches = map[string][]string{}
		for _, id := range t.own {
			for _, path := range diffs[place[id]].Changed {
				t.touches[path] = append(t.touches[path], id)
			}
		}
		for _, change := range t.changes {
			t.touches[change.Path] = append(t.touches[change.Path], t.Path)
		}
	}
}

// hasAllOf reports whether every change that other made to a file is one of t's too.
func (t *row) hasAllOf(other *row, path string) bool {
	theirs := other.touches[path]
	return len(theirs) > 0 && len(git.Shared(theirs, t.touches[path])) == len(theirs)
}
