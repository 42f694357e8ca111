package advice

import (
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/result"
)

// clearLanded names drop and not prune, since a task's own action should remove no other.
func clearLanded(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	drop := ifInstalled(s.Installed.Worktree, gitCommand("discern", "worktree", "drop", c.ID()))
	switch {
	case c.Locked:
		return newHint("landed", gitCommand("worktree", "unlock", c.Path),
			"%s has landed, but its worktree is locked. Unlock that when it may go.", subject(c))
	case c.Landing.Landed != "" && c.Landing.Kept.Text == "":
		return WhyKept(s, c)
	case !c.Records.Adopted:
		return newHint("landed", drop,
			"%s has landed. Prune leaves its worktree, which start did not make.", subject(c))
	}
	return newHint("landed", drop, "%s has landed, and its worktree can go.", subject(c))
}

// isPrunable reports a task that prune will offer to remove.
func isPrunable(row *assess.Row) bool {
	return row.State == assess.Landed && row.Records.Adopted && !row.Locked
}

// pruneLanded is for all the tasks that prune will offer to remove, if there are any.
func pruneLanded(s *snapshot.Snapshot, a *assess.Assessment) result.Hint {
	var names []string
	for _, row := range a.Others() {
		if isPrunable(row) {
			names = append(names, row.Name())
		}
	}
	if len(names) == 0 {
		return result.Hint{}
	}
	return newHint("prune-landed", ifInstalled(s.Installed.Worktree, "git discern worktree prune"),
		"Landed, and ready to be cleared: %s.", s.Request.List(names))
}
