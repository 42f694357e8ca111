package history

import (
	"context"

	"git-discern/lib/git"
	"git-discern/lib/landed"
)

// markCopies fills in Copy for the tips that were squashed or rebased onto a trunk. It returns
// the verdicts by commit, which cover the ParentCommits too.
func (r Repository) markCopies(ctx context.Context, trunks trunks, targets []target) map[string]landed.Verdict {
	verdicts := map[string]landed.Verdict{}
	var heads []string
	ask := func(commits ...string) {
		for _, commit := range commits {
			if _, asked := verdicts[commit]; !asked {
				verdicts[commit] = landed.Verdict{}
				heads = append(heads, commit)
			}
		}
	}
	for _, t := range targets {
		ask(t.ParentCommits...)
		if mayHaveCopy(t, trunks) {
			ask(t.Head)
		}
	}
	search := landed.Search{Git: r.Git, CommonDir: r.CommonDir, Graph: trunks.graph, Trunk: r.Trunk}
	for i, verdict := range search.Judge(ctx, heads) {
		verdicts[heads[i]] = verdict
	}
	for _, t := range targets {
		if t.Role == Reference || !t.into.Counted {
			continue
		}
		t.into.Copy, t.into.CopyErr = verdicts[t.Head].Copy, verdicts[t.Head].Err
		if t.into.Copy != "" {
			t.into.Files, t.into.Layer, t.into.ContainedIn = git.Diff{}, nil, ""
		}
	}
	return verdicts
}

// mayHaveCopy spares the search a tip whose measurement already shows that there is nothing to find.
func mayHaveCopy(t target, trunks trunks) bool {
	m := t.into
	switch {
	case t.Role == Reference || m.Own == 0:
		return false
	case t.Role == Branch:
		// Judging every branch of a stack would grow with the square of its height.
		return m.ContainedIn == ""
	case !t.WantIncoming || len(m.Files.Changed) == 0 || trunks.either.CountNotIn(trunks.byTip[t.Against]) > 0:
		return true
	}
	return len(git.Shared(m.Files.Changed, m.Incoming.Changed)) > 0
}
