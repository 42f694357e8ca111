package main

import "strings"

// graph is the part of history in which some commits differ. Commits are numbered
// so that a child comes before its parents.
type graph struct {
	ids     []string
	number  map[string]int
	parents [][]int
	// roots have no parent at all, which in a shallow clone means that history is cut there.
	roots []int
}

// commits is a set of a graph's commits.
type commits []bool

// parseGraph reads `git rev-list --topo-order --parents`. The floor, if there is
// one, is an ancestor of every tip, and the listing stops above it.
func parseGraph(listing, floor string) *graph {
	g := &graph{number: map[string]int{}}
	add := func(id string) { g.number[id], g.ids = len(g.ids), append(g.ids, id) }
	for row := range strings.Lines(listing) {
		id, _, hasParents := strings.Cut(strings.TrimSpace(row), " ")
		if !hasParents {
			g.roots = append(g.roots, len(g.ids))
		}
		add(id)
	}
	if floor != "" {
		add(floor)
	}
	g.parents = make([][]int, len(g.ids))
	for row := range strings.Lines(listing) {
		ids := strings.Fields(row)
		child := g.number[ids[0]]
		for _, id := range ids[1:] {
			if parent, listed := g.number[id]; listed {
				g.parents[child] = append(g.parents[child], parent)
			}
		}
	}
	return g
}

// reach is the tips and their ancestors.
func (g *graph) reach(tips ...string) commits {
	set := make(commits, len(g.ids))
	for _, tip := range tips {
		if n, listed := g.number[tip]; listed {
			set[n] = true
		}
	}
	for n, parents := range g.parents {
		if set[n] {
			for _, parent := range parents {
				set[parent] = true
			}
		}
	}
	return set
}

func (set commits) countNotIn(other commits) (n int) {
	for i, member := range set {
		if member && !other[i] {
			n++
		}
	}
	return n
}

// cutBetween reports whether a root belongs to only one of two histories.
func (g *graph) cutBetween(a, b commits) bool {
	for _, root := range g.roots {
		if a[root] != b[root] {
			return true
		}
	}
	return false
}

// mergeBases are the commits of both histories that no other such commit descends from.
func (g *graph) mergeBases(a, b commits) (bases []string) {
	superseded := make(commits, len(g.ids))
	for n, parents := range g.parents {
		if !a[n] || !b[n] {
			continue
		}
		if !superseded[n] {
			bases = append(bases, g.ids[n])
		}
		for _, parent := range parents {
			superseded[parent] = true
		}
	}
	return bases
}
