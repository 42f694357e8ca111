package observe

import (
	"maps"
	"slices"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/finding"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

// readLogbook fills in the Activity of the shown checkouts, but for HeadMovedAt, and returns the findings.
func readLogbook(p *project.Project, s *snapshot.Snapshot) []result.Hint {
	var recent logbook.Recent
	if p.Config.Logs() {
		recent = logbook.ReadRecent(p.StateDir())
	}
	for _, c := range s.Shown() {
		activity := &c.Activity
		activity.Logged = recent.Activity(c.TaskBranch, s.Now)
		// The gate's own record needs no logbook, and no branch.
		activity.GateRun = operation.Latest(p, entryOf(c))
		switch begin := activity.Logged.Running; {
		case begin != nil:
			activity.Running = newRun(recent, begin.Verb, begin.At, begin.Epoch)
		case c.GateRunning():
			activity.Running = newRun(recent, activity.GateRun.Verb, activity.GateRun.StartedAt, "")
		}
	}
	if s.Focus == nil {
		return nil
	}
	return finding.ForStatus(recent, s.Focus.Branch)
}

func newRun(recent logbook.Recent, verb string, started time.Time, epoch string) *snapshot.Run {
	run := &snapshot.Run{Verb: verb, Started: started}
	if typical, known := recent.Typical(verb, epoch); known {
		run.Typical = &typical
	}
	return run
}

// looksStale reports work of which only the reflog could still show that it is recent.
func looksStale(c *snapshot.Checkout, now time.Time) bool {
	isOld := func(t time.Time) bool { return now.Sub(t) >= snapshot.StaleAfter }
	if c.Main || !c.Dirty() && !c.History.HasWork() || !isOld(c.LastActive()) {
		return false
	}
	// Without any sign of activity the task is not stale, and a recent commit is all that the reflog would add.
	return !c.LastActive().IsZero() || c.History.Own > 0 && isOld(c.History.CommittedAt)
}

// readReflogs returns the moves of each checkout's HEAD, and fills in HeadMovedAt. It asks git,
// since a reflog need not be a file, and `git gc` touches one without adding to it.
func readReflogs(p *project.Project, checkouts []*snapshot.Checkout) map[*snapshot.Checkout][]git.Move {
	byRef := map[string]*snapshot.Checkout{}
	for _, c := range checkouts {
		ref := "worktrees/" + entryOf(c).Name() + "/HEAD"
		if c.GitDir == p.CommonDir {
			ref = "main-worktree/HEAD"
		}
		if c.Head != "" {
			byRef[ref] = c
		}
	}
	// On a failure, the checkouts that git did not reach keep an unknown time.
	found, _ := p.Git.Reflogs(slices.Sorted(maps.Keys(byRef))...)
	reflogs := map[*snapshot.Checkout][]git.Move{}
	for ref, moves := range found {
		if c := byRef[ref]; c != nil {
			reflogs[c], c.Activity.HeadMovedAt = moves, moves[0].At
		}
	}
	return reflogs
}

// needsReflog reports that interpretReflog would look at the checkout's reflog.
func needsReflog(c *snapshot.Checkout) bool {
	h := &c.History
	mayHaveLanded := h.Counted && h.Own == 0 && landed.NeedsReflog(entryOf(c), c.Records.Metadata)
	return !c.Main && (mayHaveLanded || len(h.Unpulled) > 0)
}

// interpretReflog fills in Started and Divergence. It needs the checkout's History.
func interpretReflog(c *snapshot.Checkout, reflog []git.Move, trunkName string) {
	if c.History.Own == 0 && c.TaskBranch != trunkName {
		c.Started = landed.StartedBy(reflog, entryOf(c), c.Records.Metadata)
	}
	unpulled := c.History.Unpulled
	if len(unpulled) == 0 {
		return
	}
	var visited []string
	for _, move := range reflog {
		visited = append(visited, move.Commit)
	}
	switch onceOurs := git.Shared(unpulled, visited); {
	case len(onceOurs) > 0 && onceOurs[0] == c.Published.ID:
		c.Divergence = snapshot.Rewritten
	case len(onceOurs) > 0 || c.History.Estranged:
		c.Divergence = snapshot.Diverged
	default:
		c.Divergence = snapshot.RemoteAhead
	}
}
