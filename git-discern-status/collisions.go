package main

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// overlap is the files that exactly the same tasks have changed.
type overlap struct {
	tasks []*task
	paths []string
}

// findOverlaps puts the widest first. A task that is built on another does not
// collide with the commits that it took from it.
func findOverlaps(tasks []*task) []overlap {
	changedBy := map[string][]int{}
	for i, t := range tasks {
		if t.readable() {
			for _, path := range t.changedPaths() {
				changedBy[path] = append(changedBy[path], i)
			}
		}
	}
	builders := buildersOf(tasks)
	uncommitted := make([]map[string]bool, len(tasks))
	for i := range builders {
		uncommitted[i] = map[string]bool{}
		for _, change := range tasks[i].changes {
			uncommitted[i][change.Path] = true
		}
	}
	groups := map[string]*overlap{}
	for path, owners := range changedBy {
		var key []byte
		var rivals []*task
		for _, i := range owners {
			carriesIt := func(builder int) bool { _, found := slices.BinarySearch(owners, builder); return found }
			if uncommitted[i][path] || !slices.ContainsFunc(builders[i], carriesIt) {
				key, rivals = binary.AppendUvarint(key, uint64(i)), append(rivals, tasks[i])
			}
		}
		if len(rivals) < 2 {
			continue
		}
		if groups[string(key)] == nil {
			groups[string(key)] = &overlap{tasks: rivals}
		}
		groups[string(key)].paths = append(groups[string(key)].paths, path)
	}
	var overlaps []overlap
	for _, group := range groups {
		slices.Sort(group.paths)
		slices.SortFunc(group.tasks, func(a, b *task) int { return strings.Compare(a.branchOrID(), b.branchOrID()) })
		overlaps = append(overlaps, *group)
	}
	slices.SortFunc(overlaps, func(a, b overlap) int {
		return cmp.Or(len(b.tasks)-len(a.tasks), strings.Compare(a.paths[0], b.paths[0]))
	})
	return overlaps
}

// buildersOf maps a task to those that hold all of its commits. Of two at the same
// commit, one with uncommitted work counts as built on the other.
func buildersOf(tasks []*task) map[int][]int {
	byHead := map[string][]int{}
	for i, t := range tasks {
		byHead[t.head] = append(byHead[t.head], i)
	}
	builders := map[int][]int{}
	for builder, t := range tasks {
		for _, id := range t.own {
			for _, i := range byHead[id] {
				if id != t.head || cmp.Or(len(t.changes)-len(tasks[i].changes), builder-i) > 0 {
					builders[i] = append(builders[i], builder)
				}
			}
		}
	}
	return builders
}

type fileCollision struct {
	Branches [2]string `json:"branches"`
	Total    int       `json:"total"`
}

func collidingPairs(overlaps []overlap) (pairs []fileCollision) {
	place := map[[2]*task]int{}
	for _, group := range overlaps {
		for i, a := range group.tasks {
			for _, b := range group.tasks[i+1:] {
				n, seen := place[[2]*task{a, b}]
				if !seen {
					n, place[[2]*task{a, b}] = len(pairs), len(pairs)
					pairs = append(pairs, fileCollision{Branches: [2]string{a.branchOrID(), b.branchOrID()}})
				}
				pairs[n].Total += len(group.paths)
			}
		}
	}
	slices.SortFunc(pairs, func(a, b fileCollision) int {
		return cmp.Or(b.Total-a.Total, slices.Compare(a.Branches[:], b.Branches[:]))
	})
	return pairs
}
