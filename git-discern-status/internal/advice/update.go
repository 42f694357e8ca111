package advice

import (
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// updateFromOthers is for a task that lacks commits of its remote branch or of its parent, or whose parent has landed.
func updateFromOthers(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	_, behind := c.Drift()
	switch landed := c.LandedParent(); {
	case c.Divergence == snapshot.RemoteAhead:
		return bringIn(s, c, "update-remote", c.Published.Name, c.History.Unpulled)
	case c.Divergence == snapshot.Diverged && s.Installed.Worktree:
		return newHint("update-remote", gitIn(c, "discern", "update"),
			"%s has new commits on top of some that %s has rewritten. Update says which to copy.",
			git.ShortName(c.Published.Name), c.Name())
	case c.Divergence == snapshot.Diverged:
		return compareWithRemote(c)
	case landed == nil:
		return bringIn(s, c, "update-parent", git.Heads+c.Parents().Base().Branch, behind)
	case endedInConflict(c):
		// A plain merge of the trunk would conflict in the parent's lines too. Update makes a commit that does not.
		return newHint("resolve-conflict", ifInstalled(s.Installed.Worktree, gitIn(c, "discern", "update")),
			"%s conflicts with %s, onto which it must move now that %s has landed. "+
				"Update stops there, and prints the merge to resolve and commit.",
			subject(c), s.Trunk.BaseName(), landed.ID)
	default:
		return newHint("update-parent", ifInstalled(s.Installed.Worktree, gitIn(c, "discern", "update")),
			"%s is built on %s, which has landed. Move it onto %s.", subject(c), landed.ID, s.Trunk.BaseName())
	}
}

func bringIn(s *snapshot.Snapshot, c *snapshot.Checkout, id, ref string, commits int) result.Hint {
	merge, name := gitIn(c, "merge", "--ff", "--no-overwrite-ignore", ref), git.ShortName(ref)
	if endedInConflict(c) {
		return newHint("resolve-conflict", merge,
			"The update of %s met a conflict. Merge %s, and then resolve and commit.", c.Name(), name)
	}
	command := gitIn(c, "discern", "update")
	if !s.Installed.Worktree {
		command = merge
	}
	return newHint(id, command,
		"Bring in the %s that %s has gained%s.", text.Count(commits, "commit"), name, forOther(c))
}
