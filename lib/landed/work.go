package landed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
)

// work is one head's commits, as they stand against one trunk.
type work struct {
	verdict *Verdict
	span
	// last is the newest commit that is more than a merge of the trunk.
	last string
	// beforeMerges has last for its head. It is nil if that is the head anyway.
	beforeMerges *span
	// parent is that of last. It is empty if last is a merge.
	parent string

	// whole is the change that a squash would copy, and final the one that a rebase would end with.
	whole, final change
	// witness is a file that both of those change.
	witness string
	// lookalikes change the same files as whole or final. Candidates are worth a trial merge.
	lookalikes []lookalike
	candidates []string
}

// span is a head and a trunk, with the commit at which they parted.
type span struct {
	fork, head string
	tip        trunkTip
}

func (s span) ours() git.Comparison   { return git.Comparison{From: s.fork, To: s.head} }
func (s span) theirs() git.Comparison { return git.Comparison{From: s.fork, To: s.tip.id} }

// lookalike is a commit of the trunk that may make the same change as one of ours.
type lookalike struct{ commit, ours git.Comparison }

// newWork is nil if the trunk can have no copy.
func (s Search) newWork(head string, history ancestry.Set, tip trunkTip) *work {
	g := s.Graph
	last := g.Number[head]
	for len(g.Parents[last]) == 2 && tip.history.Has(g.Parents[last][1]) && !tip.history.Has(g.Parents[last][0]) {
		last = g.Parents[last][0]
	}
	forks := g.MergeBases(history, tip.history)
	if len(forks) == 0 {
		return nil
	}
	w := &work{span: span{forks[0], head, tip}, last: g.IDs[last]}
	if w.last == head && w.fork == tip.id {
		return nil
	}
	if earlier := g.MergeBases(g.Reach(w.last), tip.history); w.last != head && len(earlier) > 0 {
		w.beforeMerges = &span{earlier[0], w.last, tip}
	}
	if parents := g.Parents[last]; len(parents) == 1 {
		w.parent = g.IDs[parents[0]]
	}
	return w
}

func (w *work) found(commit string) { *w.verdict = Verdict{Copy: commit} }

func (w *work) fail(err error) {
	if w.verdict.Copy == "" {
		w.verdict.Err = err
	}
}

// change is what differs between two commits, by path.
type change map[string]git.TreeChange

// within reports whether another change leaves each of this one's files exactly as this one does.
func (c change) within(other change) bool {
	for path, ours := range c {
		if other[path].New != ours.New {
			return false
		}
	}
	return true
}

func (c change) sameFiles(other change) bool {
	return maps.EqualFunc(c, other, func(_, _ git.TreeChange) bool { return true })
}

// mayBeIn reports whether all that the trunk has changed since the fork could include this change. A file that
// was added may since have been moved, or used up, as a changelog's fragments are. But an edit that
// the trunk does not show was never taken, or has been reverted.
func (c change) mayBeIn(incoming change) bool {
	shows := false
	for path, ours := range c {
		_, changed := incoming[path]
		if !changed && ours.Old.Mode != git.Absent {
			return false
		}
		shows = shows || changed
	}
	return shows
}

// chooseWitness takes the file that the fewest other commits are likely to touch: a new one, or else a deep one.
func (w *work) chooseWitness() {
	rarity := func(path string) int {
		if w.whole[path].Old.Mode == git.Absent {
			return 1 << 16
		}
		return strings.Count(path, "/")
	}
	paths := slices.Sorted(maps.Keys(w.whole))
	if both := git.Shared(paths, slices.Collect(maps.Keys(w.final))); len(both) > 0 {
		paths = both
	}
	w.witness = slices.MaxFunc(paths, func(a, b string) int { return cmp.Compare(rarity(a), rarity(b)) })
}
