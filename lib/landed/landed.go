// Package landed tells whether a task has done any work, and whether the trunk has that work:
// by a merge, or in commits of its own, which a squash or a rebase made.
//
// A copy is first looked for by cheap signs, and then proven: merging the task into that commit of the trunk
// must change nothing. So a copy can be missed, but the trunk never lacks a line of a task that counts as landed.
package landed

import (
	"context"
	"slices"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/trunk"
)

// Verdict is what the local and the remote trunk have of a commit's history.
type Verdict struct {
	// Missing counts the commits that would be lost with it. It is 0 if a trunk has them, or their content.
	Missing int
	// Copy is a commit of a trunk that has their content. It is empty if there is none, or no need for one.
	Copy string
	// Err says why a copy could not be ruled out.
	Err error
}

// Missing is Verdict.Missing for one commit. In a partial clone it may fetch what it compares.
func Missing(ctx context.Context, p *project.Project, head string, t trunk.Trunk) (int, error) {
	verdicts, err := Judge(ctx, p, t, head)
	if err != nil {
		return 0, err
	}
	return verdicts[0].Missing, verdicts[0].Err
}

// Judge answers for each of the heads, which are full commit ids, in a number of git calls that does not grow
// with them. In a partial clone it may fetch what it compares.
func Judge(ctx context.Context, p *project.Project, t trunk.Trunk, heads ...string) ([]Verdict, error) {
	if len(heads) == 0 {
		return nil, nil
	}
	repo := p.Repo().Fetching()
	g, err := ancestry.Read(ctx, repo, slices.Concat(t.Tips(), heads))
	if err != nil {
		return nil, err
	}
	return Search{Git: repo, CommonDir: p.CommonDir, Graph: g, Trunk: t}.Judge(ctx, heads), nil
}

// Search is for a caller that has read the history already. It adds no object to the repository.
type Search struct {
	Git       git.Client
	CommonDir string
	// Graph holds the trunk's tips and every head.
	Graph *ancestry.Graph
	Trunk trunk.Trunk
}

// Judge answers for each head. It knows the copies that accept made. It finds no other of a head that
// changes something, unless a trunk has changed one of the same files since. Its git calls do not grow with the heads.
func (s Search) Judge(ctx context.Context, heads []string) []Verdict {
	s.Git = s.Git.WithContext(ctx)
	verdicts := make([]Verdict, len(heads))
	trunks, tips := s.Graph.Reach(s.Trunk.Tips()...), s.newestTips()
	var works []*work
	for i, head := range heads {
		history := s.Graph.Reach(head)
		verdicts[i].Missing = history.CountNotIn(trunks)
		if verdicts[i].Missing == 0 {
			continue
		}
		for _, tip := range tips {
			if w := s.newWork(head, history, tip); w != nil {
				w.verdict = &verdicts[i]
				works = append(works, w)
			}
		}
	}
	s.findCopies(slices.Clone(works))
	s.lookBeforeMerges(ctx, works)
	return verdicts
}

// findCopies runs the steps of the search. Each settles some works, and hands the rest on.
func (s Search) findCopies(works []*work) {
	for _, step := range []func([]*work) ([]*work, error){
		s.lookUpOriginals, s.compareWithTip, s.findCandidates, s.matchPatches, s.mergeIntoCandidates,
	} {
		if len(works) == 0 {
			break
		}
		rest, err := step(works)
		if err != nil {
			for _, w := range works {
				w.fail(err)
			}
		}
		works = slices.DeleteFunc(rest, func(w *work) bool { return w.verdict.Copy != "" })
	}
}

// lookBeforeMerges is for the heads that merged the trunk, and were left with no difference from it. That is what
// an update after a squash does. But so does a merge that discards the work, so the commit before it decides.
func (s Search) lookBeforeMerges(ctx context.Context, works []*work) {
	works = slices.DeleteFunc(works, func(w *work) bool {
		return w.last == w.head || len(w.whole) > 0 || w.verdict.Copy != "" || w.verdict.Err != nil
	})
	if len(works) == 0 {
		return
	}
	var earlier []string
	for _, w := range works {
		earlier = append(earlier, s.beforeMerge(w.head, w.tip))
	}
	// Those commits left the trunk earlier, and perhaps below the graph.
	deeper, err := ancestry.Read(ctx, s.Git, slices.Concat(s.Trunk.Tips(), earlier))
	if err != nil {
		for _, w := range works {
			w.fail(err)
		}
		return
	}
	s.Graph = deeper
	for i, verdict := range s.Judge(ctx, earlier) {
		if verdict.Copy != "" {
			works[i].found(verdict.Copy)
		} else if verdict.Err != nil {
			works[i].fail(verdict.Err)
		}
	}
}

// trunkTip is the local or the remote trunk.
type trunkTip struct {
	id      string
	history ancestry.Set
}

// newestTips leaves out a trunk that is only an earlier state of the other.
func (s Search) newestTips() (tips []trunkTip) {
	for _, id := range s.Trunk.Tips() {
		tips = append(tips, trunkTip{id, s.Graph.Reach(id)})
	}
	switch {
	case len(tips) < 2:
		return tips
	case tips[1].history.CountNotIn(tips[0].history) == 0:
		return tips[:1]
	case tips[0].history.CountNotIn(tips[1].history) == 0:
		return tips[1:]
	}
	return tips
}
