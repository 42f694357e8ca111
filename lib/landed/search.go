package landed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// The bounds of the search for one head, which keep its cost from growing with the trunk.
const (
	// So many of the trunk's commits are searched from the time of the head's last commit on,
	// and so many of its newest.
	searchedFirst, searchedNewest = 1000, 200
	// clockSkew is by how much a copy may seem older than the commit that it copies.
	clockSkew = 24 * time.Hour
	// mostCandidates is how many of the trunk's commits a head is merged into.
	mostCandidates = 4
)

// compareWithTip settles the works whose files the trunk has exactly, and drops those that it shows no sign of.
func (s Search) compareWithTip(works []*work) (rest []*work, _ error) {
	var questions []git.Comparison
	for _, w := range works {
		questions = append(questions, w.ours(), w.theirs())
	}
	changes, err := readChanges(s.Git, questions)
	if err != nil {
		return nil, err
	}
	for _, w := range works {
		w.whole = changes[w.ours()]
		switch incoming := changes[w.theirs()]; {
		case !w.whole.mayBeIn(incoming):
		case w.whole.within(incoming):
			w.found(w.tip.id)
		default:
			rest = append(rest, w)
		}
	}
	return rest, nil
}

// lookUpOriginals settles the works that accept has squashed or rebased, alone or as a part of another task.
func (s Search) lookUpOriginals(works []*work) ([]*work, error) {
	originals, err := trunk.Originals(s.Git, s.Trunk.Tips()...)
	if err != nil || len(originals) == 0 {
		return works, err
	}
	var query strings.Builder
	for _, w := range works {
		query.WriteString(w.head + "\n^" + w.tip.id + "\n")
	}
	for original := range originals {
		query.WriteString("^" + original + "\n")
	}
	unlanded, err := s.Git.ReadFrom(query.String(), "rev-list", "--stdin")
	if err != nil {
		return nil, err
	}
	for _, w := range works {
		if !strings.Contains(unlanded, w.head) {
			w.found(cmp.Or(originals[w.head], w.tip.id))
		}
	}
	return works, nil
}

// findCandidates searches the trunk for the commits that touch each work's witness. It settles a work if one
// of them leaves all of its files as it does, which takes no file's content, and so works in a partial clone.
func (s Search) findCandidates(works []*work) (rest []*work, _ error) {
	var questions []git.Comparison
	for _, w := range works {
		if w.parent != "" {
			questions = append(questions, git.Comparison{From: w.parent, To: w.last})
		}
	}
	finals, err := readChanges(s.Git, questions)
	if err != nil {
		return nil, err
	}
	for _, w := range works {
		w.final = finals[git.Comparison{From: w.parent, To: w.last}]
		w.chooseWitness()
	}
	touching, err := s.touchingWitnesses(works)
	if err != nil {
		return nil, err
	}
	changes, err := readChanges(s.Git, slices.Concat(touching...))
	if err != nil {
		return nil, err
	}
	for i, w := range works {
		for _, commit := range touching[i] {
			w.consider(commit, changes[commit])
		}
	}
	return works, nil
}

func (w *work) consider(commit git.Comparison, theirs change) {
	switch {
	case w.whole.within(theirs):
		w.found(commit.To)
	case theirs[w.witness].New == w.whole[w.witness].New:
		w.candidates = append(w.candidates, commit.To)
	default:
		if w.whole.sameFiles(theirs) {
			w.lookalikes = append(w.lookalikes, lookalike{commit, w.ours()})
		}
		if w.final.sameFiles(theirs) {
			w.lookalikes = append(w.lookalikes, lookalike{commit, git.Comparison{From: w.parent, To: w.last}})
		}
	}
}

// touchingWitnesses lists, for each work, the searched commits that change its witness, newest first.
func (s Search) touchingWitnesses(works []*work) ([][]git.Comparison, error) {
	searched := make([][]git.Comparison, len(works))
	var witnesses []string
	for i, w := range works {
		searched[i] = s.searchedFor(w)
		witnesses = append(witnesses, w.witness)
	}
	changes, err := readChanges(s.Git, slices.Concat(searched...), witnesses...)
	for i, w := range works {
		searched[i] = slices.DeleteFunc(searched[i], func(commit git.Comparison) bool {
			_, touches := changes[commit][w.witness]
			return !touches
		})
	}
	return searched, err
}

// searchedFor lists the commits of the trunk that could be a copy, each with its parent, newest first.
func (s Search) searchedFor(w *work) []git.Comparison {
	g := s.Graph
	commits := make([]git.Comparison, 0, len(g.IDs))
	ours := g.Reach(w.head)
	earliest := g.TimeOf(w.last).Add(-clockSkew)
	// inTime is how many of the commits come before the last one that is late enough.
	inTime := 0
	for n, id := range g.IDs {
		if !w.tip.history.Has(n) || ours.Has(n) {
			continue
		}
		if parent := g.OnlyParent(n); parent != "" {
			commits = append(commits, git.Comparison{From: parent, To: id})
		}
		if !g.TimeAt(n).Before(earliest) {
			inTime = len(commits)
		}
	}
	if inTime <= searchedNewest+searchedFirst {
		return commits[:min(len(commits), max(inTime, searchedNewest))]
	}
	return slices.Concat(commits[:searchedNewest], commits[inTime-searchedFirst:inTime])
}

// matchPatches makes candidates of the lookalikes that make the same edits, though to files that differ elsewhere.
func (s Search) matchPatches(works []*work) ([]*work, error) {
	var questions []git.Comparison
	for _, w := range works {
		for _, theirs := range w.lookalikes {
			questions = append(questions, theirs.ours, theirs.commit)
		}
	}
	ids, err := readPatchIDs(s.Git, questions)
	for _, w := range works {
		for _, theirs := range w.lookalikes {
			if err != nil {
				// A trial merge may still prove one of its other candidates.
				w.fail(err)
			} else if id := ids[theirs.ours]; id != "" && id == ids[theirs.commit] {
				w.candidates = append(w.candidates, theirs.commit.To)
			}
		}
	}
	return works, nil
}

// mergeIntoCandidates settles the works that add nothing to a candidate, or else to the trunk's tip.
// Patch ids cannot tell that: the same edit at another place in the file has the same id.
func (s Search) mergeIntoCandidates(works []*work) ([]*work, error) {
	var pairs []git.Pair
	var owners []*work
	var trees strings.Builder
	for _, w := range works {
		if len(w.candidates) == 0 {
			continue
		}
		candidates := slices.Compact(w.candidates)
		for _, commit := range append(candidates[:min(len(candidates), mostCandidates)], w.tip.id) {
			pairs, owners = append(pairs, git.Pair{Ours: commit, Theirs: w.head}), append(owners, w)
			trees.WriteString(commit + "^{tree}\n")
		}
	}
	if len(pairs) == 0 {
		return nil, nil
	}
	listed, err := s.Git.ReadFrom(trees.String(), "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	unchanged := strings.Split(listed, "\n")
	for i, trial := range s.Git.TryMerges(s.CommonDir, pairs) {
		switch w := owners[i]; {
		case trial.Err != nil:
			w.fail(trial.Err)
		case trial.Clean && trial.Tree == unchanged[i] && w.verdict.Copy == "":
			w.found(pairs[i].Ours)
		}
	}
	return nil, nil
}
