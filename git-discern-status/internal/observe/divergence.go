package observe

import (
	"runtime"
	"slices"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/divergence"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// readDivergences fills in Divergence for the tasks that lack commits of their remote branch. One git call settles
// those that were amended or rebased since their push. Each other one takes a few, to agree with update and publish.
func readDivergences(p *project.Project, s *snapshot.Snapshot) {
	var lacking []*snapshot.Checkout
	var branches []string
	for _, c := range s.Shown() {
		if c.History.Unpulled > 0 {
			lacking, branches = append(lacking, c), append(branches, git.Heads+c.TaskBranch)
		}
	}
	// A branch that git did not reach is asked about again below.
	reflogs, _ := p.Git.Reflogs(branches...)
	verb.Each(len(lacking), runtime.GOMAXPROCS(0), func(i int) {
		c := lacking[i]
		isPublished := func(move git.Move) bool { return move.Commit == c.Published.ID }
		if slices.ContainsFunc(reflogs[branches[i]], isPublished) {
			c.Divergence = snapshot.Rewritten
			return
		}
		c.Divergence = readDivergence(p, s, c)
	})
}

func readDivergence(p *project.Project, s *snapshot.Snapshot, c *snapshot.Checkout) snapshot.Divergence {
	sides, err := divergence.Read(p.Git, p.CommonDir, s.Trunk.Trunk, c.TaskBranch, c.TaskHead, c.Published.ID)
	isCopied := func(commit string) bool { return sides.Copied[commit] }
	switch {
	case err != nil:
		// A partial clone may lack the patches. Update fetches them, and decides for itself.
		return snapshot.RemoteAhead
	case sides.Rewritten && len(sides.Unseen) == 0:
		return snapshot.Rewritten
	case sides.Rewritten:
		return snapshot.Diverged
	case c.History.Estranged && !slices.ContainsFunc(sides.Theirs, isCopied):
		return snapshot.Unrelated
	}
	return snapshot.RemoteAhead
}
