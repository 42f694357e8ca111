package assess

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/history"
)

// Overlap is the files that exactly the same tasks have changed.
type Overlap struct {
	Tasks []*Row
	Paths []string
}

func findOverlaps(tasks []*Row, stacks history.Stacks) (overlaps []Overlap) {
	changedBy := map[string][]edit{}
	for place, task := range tasks {
		if !task.Readable() {
			continue
		}
		uncommitted := map[string]bool{}
		for _, change := range task.Changes.Files {
			uncommitted[change.Path] = true
		}
		for _, change := range task.Changes.Generated {
			delete(uncommitted, change.Path)
		}
		for path := range uncommitted {
			changedBy[path] = append(changedBy[path], edit{place, true})
		}
		for _, path := range task.History.OwnFiles().Changed {
			if !uncommitted[path] {
				changedBy[path] = append(changedBy[path], edit{place, false})
			}
		}
	}
	groups := map[string]*Overlap{}
	for path, edits := range changedBy {
		if len(edits) < 2 {
			continue
		}
		places := rivals(edits, func(place int) []int { return stacks.Touches(tasks[place].TaskHead, path) })
		if len(places) < 2 {
			continue
		}
		var key []byte
		var members []*Row
		for _, place := range places {
			key = binary.AppendUvarint(key, uint64(place))
			members = append(members, tasks[place])
		}
		if groups[string(key)] == nil {
			groups[string(key)] = &Overlap{Tasks: members}
		}
		groups[string(key)].Paths = append(groups[string(key)].Paths, path)
	}
	for _, group := range groups {
		slices.Sort(group.Paths)
		slices.SortFunc(group.Tasks, func(a, b *Row) int { return strings.Compare(a.BranchOrID(), b.BranchOrID()) })
		overlaps = append(overlaps, *group)
	}
	slices.SortFunc(overlaps, func(a, b Overlap) int {
		return cmp.Or(len(b.Tasks)-len(a.Tasks), strings.Compare(a.Paths[0], b.Paths[0]))
	})
	return overlaps
}

// edit is one task's change to a file.
type edit struct {
	// place is the task's, among the rows.
	place       int
	uncommitted bool
}

// rivals lists the places of the tasks whose changes to one file may conflict. A task is no rival if another
// has every commit in which it changed the file. commitsOf lists those, for a task that shares commits.
func rivals(edits []edit, commitsOf func(place int) []int) (places []int) {
	type candidate struct {
		edit
		commits []int
	}
	var stacked []candidate
	for _, e := range edits {
		if commits := commitsOf(e.place); len(commits) > 0 {
			stacked = append(stacked, candidate{e, commits})
		} else {
			places = append(places, e.place)
		}
	}
	// Whoever can stand for another comes before it. Of two with the very same changes, the first does.
	changes := func(c candidate) int {
		if c.uncommitted {
			return len(c.commits) + 1
		}
		return len(c.commits)
	}
	slices.SortStableFunc(stacked, func(a, b candidate) int { return changes(b) - changes(a) })
	var kept []candidate
	for _, c := range stacked {
		hasItsCommits := func(other candidate) bool { return isSubset(c.commits, other.commits) }
		if c.uncommitted || !slices.ContainsFunc(kept, hasItsCommits) {
			kept = append(kept, c)
			places = append(places, c.place)
		}
	}
	slices.Sort(places)
	return places
}

// isSubset needs whole to be sorted.
func isSubset(part, whole []int) bool {
	for _, n := range part {
		if _, found := slices.BinarySearch(whole, n); !found {
			return false
		}
	}
	return true
}
