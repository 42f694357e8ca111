package main

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// overlap is the files that exactly the same tasks have changed.
type overlap struct {
	tasks []*row
	paths []string
}

// findOverlaps puts the widest first.
func findOverlaps(tasks []*row) []overlap {
	changedBy := map[string][]*row{}
	place := map[*row]int{}
	for i, t := range tasks {
		if place[t] = i; t.readable() {
			for _, path := range t.changedPaths() {
				changedBy[path] = append(changedBy[path], t)
			}
		}
	}
	groups := map[string]*overlap{}
	for path, owners := range changedBy {
		var key []byte
		var rivals []*row
		for _, t := range owners {
			// Of two with the very same commits, the first stands for both.
			carriesIt := func(other *row) bool {
				return other != t && other.hasAllOf(t, path) && (place[other] < place[t] || !t.hasAllOf(other, path))
			}
			if len(t.touches[path]) == 0 || !slices.ContainsFunc(owners, carriesIt) {
				key, rivals = binary.AppendUvarint(key, uint64(place[t])), append(rivals, t)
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
		slices.SortFunc(group.tasks, func(a, b *row) int { return strings.Compare(a.branchOrID(), b.branchOrID()) })
		overlaps = append(overlaps, *group)
	}
	slices.SortFunc(overlaps, func(a, b overlap) int {
		return cmp.Or(len(b.tasks)-len(a.tasks), strings.Compare(a.paths[0], b.paths[0]))
	})
	return overlaps
}

type fileCollision struct {
	Branches [2]string `json:"branches"`
	Total    int       `json:"total"`
}

func collidingPairs(overlaps []overlap) (pairs []fileCollision) {
	place := map[[2]*row]int{}
	for _, group := range overlaps {
		for i, a := range group.tasks {
			for _, b := range group.tasks[i+1:] {
				n, seen := place[[2]*row{a, b}]
				if !seen {
					n, place[[2]*row{a, b}] = len(pairs), len(pairs)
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
