package history

import (
	"context"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/parent"
)

// Lineage is how a task stands against the tasks that it is built on.
type Lineage struct {
	Chain parent.Chain
	// Ahead counts the commits that are neither a parent's nor a trunk's, and Files is what they change.
	Ahead int
	Files git.Diff
	// Behind counts the commits that only the chain's Base has. It is 0 if there is no Base.
	Behind int
}

// traceLineages fills in Lineage, with one git call if any tip has a Parent.
func (r Repository) traceLineages(
	ctx context.Context, trunks trunks, targets []target, verdicts map[string]landed.Verdict,
) {
	g := trunks.graph
	// A parent that cannot be judged counts as open, which makes no task give anything up.
	hasLanded := func(commit string) (bool, error) {
		verdict, judged := verdicts[commit]
		return judged && verdict.Missing == 0, nil
	}
	var plan diffPlan
	for _, t := range targets {
		if t.Parent == nil || !t.into.FilesKnown {
			continue
		}
		chain, err := r.ReadParents(t.Parent, hasLanded)
		if err != nil {
			t.into.Err = err
			continue
		}
		history, given := g.Reach(t.Head), g.Reach(slices.Concat(chain.Inherited(), r.Trunk.Tips())...)
		lineage := &Lineage{Chain: chain, Ahead: history.CountNotIn(given)}
		if base := chain.Base(); base != nil {
			lineage.Behind = g.Reach(base.Tip).CountNotIn(history)
		}
		if lineage.Ahead > 0 {
			forks := g.MergeBases(history, given)
			plan.comparisons = append(plan.comparisons, comparison{t.Head, forks, &lineage.Files})
		}
		t.into.Lineage = lineage
	}
	if err := plan.run(ctx, r.Git); err != nil {
		for _, t := range targets {
			if t.into.Lineage != nil {
				t.into.Lineage, t.into.Err = nil, err
			}
		}
	}
}
