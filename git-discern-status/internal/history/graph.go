package history

import (
	"context"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/lib/git"
)

// graph is the part of history in which some tips differ. Commits are numbered
// so that a child comes before its parents.
type graph struct {
	ids         []string
	number      map[string]int
	parents     [][]int
	committedAt []int64
	// roots have no parent at all, which in a shallow clone means that history is cut there.
	roots []int
}

// readGraph lists history only down to an ancestor of all tips, so that its cost
// follows the age of the oldest task and not the age of the project.
func readGraph(ctx context.Context, client git.Client, tips []string) (*graph, error) {
	slices.Sort(tips)
	tips = slices.DeleteFunc(slices.Compact(tips), func(tip string) bool { return tip == "" })
	if len(tips) == 1 {
		return parseGraph("", tips[0]), nil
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
	return parseGraph(listing, floor), nil
}

// parseGraph reads lines of the form "TIME COMMIT PARENT...". The floor, if there
// is one, is an ancestor of every tip, and the listing stops above it.
func parseGraph(listing, floor string) *graph {
	g := &graph{number: map[string]int{}}
	var parentIDs []string
	add := func(id, parents string, seconds int64) {
		g.number[id] = len(g.ids)
		g.ids = append(g.ids, id)
		g.committedAt = append(g.committedAt, seconds)
		parentIDs = append(parentIDs, parents)
	}
	for line := range strings.Lines(listing) {
		stamp, ids, _ := strings.Cut(strings.TrimSpace(line), " ")
		id, parents, hasParents := strings.Cut(ids, " ")
		if !hasParents {
			g.roots = append(g.roots, len(g.ids))
		}
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		add(id, parents, seconds)
	}
	if floor != "" {
		add(floor, "", 0)
	}
	g.parents = make([][]int, len(g.ids))
	for child, ids := range parentIDs {
		for id := range strings.FieldsSeq(ids) {
			if parent, listed := g.number[id]; listed {
				g.parents[child] = append(g.parents[child], parent)
			}
		}
	}
	return g
}

// timeOf is when a commit was made. It is zero for the floor, which git did not list.
func (g *graph) timeOf(id string) time.Time {
	if seconds := g.committedAt[g.number[id]]; seconds > 0 {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}

// commitSet has one bit for each commit of a graph.
type commitSet []uint64

func (g *graph) emptySet() commitSet { return make(commitSet, len(g.ids)/64+1) }

func (set commitSet) has(n int) bool { return set[n>>6]&(1<<(n&63)) != 0 }

func (set commitSet) add(n int) { set[n>>6] |= 1 << (n & 63) }

func (set commitSet) countNotIn(other commitSet) (count int) {
	for i, word := range set {
		count += bits.OnesCount64(word &^ other[i])
	}
	return count
}

// reach is the tips and their ancestors.
func (g *graph) reach(tips ...string) commitSet {
	set := g.emptySet()
	for _, tip := range tips {
		if n, listed := g.number[tip]; listed {
			set.add(n)
		}
	}
	for n := range g.ids {
		if !set.has(n) {
			continue
		}
		for _, parent := range g.parents[n] {
			set.add(parent)
		}
	}
	return set
}

// cutBetween reports whether a root belongs to only one of two histories.
func (g *graph) cutBetween(a, b commitSet) bool {
	return slices.ContainsFunc(g.roots, func(root int) bool { return a.has(root) != b.has(root) })
}

// mergeBases are the commits of both histories that no other such commit descends from.
func (g *graph) mergeBases(a, b commitSet) (bases []string) {
	superseded := g.emptySet()
	for i := range a {
		for both := a[i] & b[i]; both != 0; both &= both - 1 {
			n := i*64 + bits.TrailingZeros64(both)
			if !superseded.has(n) {
				bases = append(bases, g.ids[n])
			}
			for _, parent := range g.parents[n] {
				superseded.add(parent)
			}
		}
	}
	return bases
}
