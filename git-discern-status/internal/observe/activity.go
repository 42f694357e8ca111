package observe

import (
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/finding"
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

// readReflogs fills in HeadMovedAt. It asks git, since a reflog need not be
// a file, and `git gc` touches one without adding to it.
func readReflogs(p *project.Project, checkouts []*snapshot.Checkout) {
	byRef := map[string]*snapshot.Checkout{}
	var refs strings.Builder
	for _, c := range checkouts {
		ref := "worktrees/" + entryOf(c).Name() + "/HEAD"
		if c.GitDir == p.CommonDir {
			ref = "main-worktree/HEAD"
		}
		if c.Head != "" {
			byRef[ref] = c
			refs.WriteString(ref + "\n")
		}
	}
	if len(byRef) == 0 {
		return
	}
	// On a failure, the checkouts that git did not reach keep an unknown time.
	output, _ := p.Git.ReadFrom(refs.String(), "log", "--walk-reflogs", "--ignore-missing", "--no-show-signature",
		"--no-mailmap", "--encoding=UTF-8", "--date=unix", "--format=%gD", "--stdin")
	for entry := range strings.Lines(output) {
		ref, stamp, _ := strings.Cut(strings.TrimSuffix(entry, "}\n"), "@{")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		if c := byRef[ref]; c != nil && err == nil && c.Activity.HeadMovedAt.IsZero() {
			c.Activity.HeadMovedAt = time.Unix(seconds, 0)
		}
	}
}
