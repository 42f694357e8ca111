package observe

import (
	"slices"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// readDivergences fills in Divergence, with one git call if any remote branch has commits that its task lacks.
// History alone cannot tell which side was rewritten, but the reflogs of the two branches can.
func readDivergences(p *project.Project, s *snapshot.Snapshot) {
	lacking := slices.DeleteFunc(slices.Clone(s.Shown()), func(c *snapshot.Checkout) bool {
		return len(c.History.Remote.Unpulled) == 0
	})
	var refs []string
	for _, c := range lacking {
		refs = append(refs, git.Heads+c.TaskBranch, c.Published.Name)
	}
	// Without a reflog the commits count as new, and update decides for itself.
	reflogs, _ := p.Git.Reflogs(slices.Compact(slices.Sorted(slices.Values(refs)))...)
	for _, c := range lacking {
		c.Divergence = divergence(c, tipsIn(reflogs[git.Heads+c.TaskBranch]), tipsIn(reflogs[c.Published.Name]))
	}
}

func tipsIn(reflog []git.Move) (commits []string) {
	for _, move := range reflog {
		commits = append(commits, move.Commit)
	}
	return commits
}

// divergence takes the tips that the task's branch and its remote branch have had.
func divergence(c *snapshot.Checkout, localTips, remoteTips []string) snapshot.Divergence {
	remote := c.History.Remote
	rewrittenHere := len(git.Shared(remote.Unpulled, localTips)) > 0
	rewrittenThere := len(git.Shared(remote.Unshared, remoteTips)) > 0
	switch {
	case slices.Contains(localTips, c.Published.ID):
		return snapshot.Rewritten
	case rewrittenHere:
		return snapshot.Diverged
	case rewrittenThere && remote.OnNewerTrunk:
		// A forge rebases a pull request on request, and update follows that.
		return snapshot.RemoteAhead
	case rewrittenThere || remote.Estranged:
		return snapshot.Diverged
	}
	return snapshot.RemoteAhead
}
