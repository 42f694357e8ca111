// Package ancestry reads how some commits descend from each other, once, and answers questions about it in memory.
package ancestry

import (
	"context"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/lib/git"
)

// Graph is the part of history in which some tips differ. Commits are numbered
// so that a child comes before its parents.
type Graph struct {
	IDs    []string
	Number map[string]int
	// Parents leaves out those that lie below the graph.
	Parents     [][]int
	parentIDs   []string
	committedAt []int64
	// roots have no parent at all, which in a shallow clone means that history is cut there.
	roots []int
}

// Read lists history only down to an ancestor of all tips, so that its cost
// follows the age of the oldest task and not the age of the project.
func Read(ctx context.Context, client git.Client, tips []string) (*Graph, error) {
	tips = slices.Compact(slices.Sorted(slices.Values(tips)))
	tips = slices.DeleteFunc(tips, func(tip string) bool { return tip == "" })
	if len(tips) == 1 {
		return parse("", tips[0]), nil
	}
	input := strings.Join(tips, "\n") + "\n"
	// Unrelated histories have no such ancestor, and are listed whole. A real fault fails rev-list too.
	floor, _ := client.MergeBase(ctx, tips...)
	if floor != "" {
		input += "^" + floor + "\n"
	}
	listing, err := client.WithContext(ctx).ReadFrom(input,
		"rev-list", "--topo-order", "--timestamp", "--parents", "--stdin")
	if err != nil {
		return nil, err
	}
	return parse(listing, floor), nil
}

// parse reads lines of the form "TIME COMMIT PARENT...". The floor, if there
// is one, is an ancestor of every tip, and the listing stops above it.
func parse(listing, floor string) *Graph {
	g := &Graph{Number: map[string]int{}}
	add := func(id, parents string, seconds int64) {
		g.Number[id] = len(g.IDs)
		g.IDs = append(g.IDs, id)
		g.committedAt = append(g.committedAt, seconds)
		g.parentIDs = append(g.parentIDs, parents)
	}
	for line := range strings.Lines(listing) {
		stamp, ids, _ := strings.Cut(strings.TrimSpace(line), " ")
		id, parents, hasParents := strings.Cut(ids, " ")
		if !hasParents {
			g.roots = append(g.roots, len(g.IDs))
		}
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		add(id, parents, seconds)
	}
	if floor != "" {
		add(floor, "", 0)
	}
	g.Parents = make([][]int, len(g.IDs))
	for child, ids := range g.parentIDs {
		for id := range strings.FieldsSeq(ids) {
			if parent, listed := g.Number[id]; listed {
				g.Parents[child] = append(g.Parents[child], parent)
			}
		}
	}
	return g
}

// ParentsOf has those that lie below the graph too. It is empty for the floor.
func (g *Graph) ParentsOf(id string) []string { return strings.Fields(g.parentIDs[g.Number[id]]) }

// OnlyParent is the parent of commit number n. It is empty for a merge, a root and the floor.
func (g *Graph) OnlyParent(n int) string {
	if strings.Contains(g.parentIDs[n], " ") {
		return ""
	}
	return g.parentIDs[n]
}

// TimeOf is when a commit was made. It is zero for the floor, which git did not list.
func (g *Graph) TimeOf(id string) time.Time { return g.TimeAt(g.Number[id]) }

// TimeAt is TimeOf for commit number n.
func (g *Graph) TimeAt(n int) time.Time {
	if seconds := g.committedAt[n]; seconds > 0 {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}

// Set has one bit for each commit of a graph.
type Set []uint64

// EmptySet has room for every commit of the graph.
func (g *Graph) EmptySet() Set { return make(Set, len(g.IDs)/64+1) }

// Has reports whether a commit is in the set.
func (set Set) Has(n int) bool { return set[n>>6]&(1<<(n&63)) != 0 }

// Add puts a commit in the set.
func (set Set) Add(n int) { set[n>>6] |= 1 << (n & 63) }

// CountNotIn counts the commits that the other set lacks.
func (set Set) CountNotIn(other Set) (count int) {
	for i, word := range set {
		count += bits.OnesCount64(word &^ other[i])
	}
	return count
}

// Reach is the tips and their ancestors.
func (g *Graph) Reach(tips ...string) Set {
	set := g.EmptySet()
	for _, tip := range tips {
		if n, listed := g.Number[tip]; listed {
			set.Add(n)
		}
	}
	for n := range g.IDs {
		if !set.Has(n) {
			continue
		}
		for _, parent := range g.Parents[n] {
			set.Add(parent)
		}
	}
	return set
}

// CutBetween reports whether a root belongs to only one of two histories.
func (g *Graph) CutBetween(a, b Set) bool {
	return slices.ContainsFunc(g.roots, func(root int) bool { return a.Has(root) != b.Has(root) })
}

// MergeBases are the commits of both histories that no other such commit descends from.
func (g *Graph) MergeBases(a, b Set) (bases []string) {
	superseded := g.EmptySet()
	for i := range a {
		for both := a[i] & b[i]; both != 0; both &= both - 1 {
			n := i*64 + bits.TrailingZeros64(both)
			if !superseded.Has(n) {
				bases = append(bases, g.IDs[n])
			}
			for _, parent := range g.Parents[n] {
				superseded.Add(parent)
			}
		}
	}
	return bases
}
