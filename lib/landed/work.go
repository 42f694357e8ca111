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
	head    string
	tip     trunkTip
	// fork is where head left the trunk, or last merged it.
	fork string
	// last is the newest commit that is more than a merge of the trunk.
	last string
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

func (w *work) ours() git.Comparison   { return git.Comparison{From: w.fork, To: w.head} }
func (w *work) theirs() git.Comparison { return git.Comparison{From: w.fork, To: w.tip.id} }

// lookalike is a commit of the trunk that may make the same change as one of ours.
type lookalike struct{ commit, ours git.Comparison }

// newWork is nil if the trunk can have no copy.
func (s Search) newWork(head string, history ancestry.Set, tip trunkTip) *work {
	forks := s.Graph.MergeBases(history, tip.history)
	if len(forks) == 0 {
		return nil
	}
	w := &work{head: head, tip: tip, fork: forks[0], last: head}
	for before := s.beforeMerge(head, tip); before != ""; before = s.beforeMerge(before, tip) {
		w.last = before
	}
	if w.last == head && w.fork == tip.id {
		return nil
	}
	if parents := s.Graph.ParentsOf(w.last); len(parents) == 1 {
		w.parent = parents[0]
	}
	return w
}

// beforeMerge is the first parent of a commit that merged the trunk into other work. It is empty for any other.
func (s Search) beforeMerge(commit string, tip trunkTip) string {
	onTrunk := func(id string) bool {
		// What lies below the graph is an ancestor of every tip.
		n, listed := s.Graph.Number[id]
		return !listed || tip.history.Has(n)
	}
	if parents := s.Graph.ParentsOf(commit); len(parents) == 2 && !onTrunk(parents[0]) && onTrunk(parents[1]) {
		return parents[0]
	}
	return ""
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
