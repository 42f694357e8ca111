package observe

import (
	"context"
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

// needsReflog reports that readStarts would look at the checkout's reflog.
func needsReflog(c *snapshot.Checkout) bool {
	return !c.Main && c.History.OnTrunk() && landed.NeedsReflog(entryOf(c), c.Records.Metadata)
}

// readStarts fills in Start for the shown tasks that the trunk lacks nothing of. It needs their History.
func readStarts(
	ctx context.Context, p *project.Project, s *snapshot.Snapshot, reflogs map[*snapshot.Checkout][]git.Move,
) {
	var tasks []*snapshot.Checkout
	var trails []landed.Trail
	for _, c := range s.Shown() {
		if !c.Main && c.History.OnTrunk() && c.TaskBranch != s.Trunk.Name && c.Head != "" {
			trail := landed.Trail{Checkout: entryOf(c), Metadata: c.Records.Metadata, Reflog: reflogs[c]}
			tasks, trails = append(tasks, c), append(trails, trail)
		}
	}
	for i, start := range landed.Starts(ctx, p.Git, p.CommonDir, trails) {
		tasks[i].Start = start
	}
}
