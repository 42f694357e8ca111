// Package advice says what to do next, for each task and for the page as a whole. Its functions
// are pure. Every command that it gives works when pasted where the user stands.
package advice

import (
	"fmt"
	"slices"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/request"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Advice is all the hints that apply, sorted by where a page shows them.
type Advice struct {
	// Next is the most pressing thing to do. Its Text is empty if there is nothing.
	Next result.Hint
	// Attention is what else needs the owner.
	Attention []result.Hint
	// Findings come from the logbook.
	Findings []result.Hint
	// ForPrograms say in words what a page shows in its own way, and list the steps that Next outranked.
	ForPrograms []result.Hint
}

// Hints lists all of the advice, the most pressing first.
func (a Advice) Hints() []result.Hint {
	return slices.Concat(present(a.Next), a.Attention, a.ForPrograms, a.Findings)
}

// For advises the user who asked for the snapshot.
func For(s *snapshot.Snapshot, a *assess.Assessment) Advice {
	advice := Advice{Findings: s.Findings}
	steps := nextSteps(s, a)
	if len(steps) > 0 {
		advice.Next, advice.ForPrograms = steps[0], steps[1:]
	}
	attention := slices.Concat(
		adoptionProblems(s), present(mendConfig(s.Config)), trunkProblems(s), focusProblems(s), leftoverProblems(s),
		refreshProblems(s), clashProblems(s), fleetProblems(s, a), branchProblems(s, a), landingProblems(s, a),
		present(ReleaseReminder(s)),
	)
	advice.Attention = slices.DeleteFunc(attention, func(hint result.Hint) bool { return hint == advice.Next })
	advice.ForPrograms = slices.DeleteFunc(advice.ForPrograms, func(hint result.Hint) bool {
		return hint == advice.Next || slices.Contains(advice.Attention, hint)
	})
	advice.ForPrograms = append(advice.ForPrograms, summaries(s, a)...)
	return advice
}

// nextSteps are the candidates for the next action, the most pressing first.
func nextSteps(s *snapshot.Snapshot, a *assess.Assessment) []result.Hint {
	focus := a.Focus
	if focus != nil && focus.GateRunning() {
		// Any other step would collide with the run.
		return present(ForRow(s, focus))
	}
	steps := present(finishLanding(s), continueAdoption(s), provideTrunk(s))
	switch {
	case focus != nil && focus.State == assess.Unreadable:
		return append(steps, ForRow(s, focus))
	case s.Adoption.UnderWayHere:
		return steps
	case focus != nil && !s.FromMain:
		return append(steps, ForRow(s, focus))
	}
	return append(steps, ownerSteps(s, a)...)
}

// ownerSteps are for the main checkout's view: mend what is red, land what is ready, clear
// what has landed, move the rest along, and only then begin more.
func ownerSteps(s *snapshot.Snapshot, a *assess.Assessment) (steps []result.Hint) {
	others := a.Others()
	first := func(wanted func(*assess.Row) bool) result.Hint {
		if i := slices.IndexFunc(others, wanted); i >= 0 {
			return ForRow(s, others[i])
		}
		return result.Hint{}
	}
	// A task that only waits for its reviewers or its parent must not hide one that the owner can help.
	waits := func(row *assess.Row) bool {
		return s.LandsByPullRequest() &&
			slices.Contains([]string{"pull-request", "parent-unpublished"}, ForRow(s, row).ID)
	}
	if focus := a.Focus; focus != nil && isRed(focus) {
		steps = present(ForRow(s, focus))
	}
	mendable := first(func(row *assess.Row) bool {
		return isRed(row) && !isWithForge(row) && !row.Folder.Gone() && row.Path != ""
	})
	// A folder that is gone has no mend that is sure to be harmless, and should not hold up a landing.
	lost := first(func(row *assess.Row) bool { return row.Folder.Gone() && (!row.Locked || row.LeftByKill()) })
	steps = append(steps, present(mendable)...)
	begin := startTask(s)
	if len(steps) > 0 || lost.Text != "" {
		begin = result.Hint{}
	}
	if s.Trunk.Base.ID == "" {
		return steps
	}
	return append(steps, present(
		WatchBatch(s),
		landFromQueue(s),
		pruneLanded(s, a),
		first(func(row *assess.Row) bool { return row.State == assess.Behind && row.NeedsUpdate() }),
		first(func(row *assess.Row) bool { return row.State.CanLand() && !isReadyInQueue(row) && !waits(row) }),
		lost,
		first(func(row *assess.Row) bool {
			needsProof := row.State.Is(assess.NeedsChecks, assess.Recheck, assess.Committed)
			return needsProof && row.Branch != "" && !isReadyInQueue(row) && !row.Dirty() && !waits(row)
		}),
		first(isWithForge),
		first(func(row *assess.Row) bool { return row.State == assess.InReview && !waits(row) }),
		first(func(row *assess.Row) bool { return row.State == assess.Behind && s.LandsByPullRequest() }),
		first(waits),
		begin,
	)...)
}

// isReadyInQueue is false for a task whose submission waits, since that task has a step of its own to take.
func isReadyInQueue(row *assess.Row) bool {
	return row.Landing.Queued != nil && row.Landing.Queued.Reason == ""
}

// isRed reports a task that cannot go on until someone acts. One that is stale, or was refused something, can.
func isRed(row *assess.Row) bool {
	mild := row.State.Is(assess.Stale, assess.StaleProven, assess.Refused)
	return row.State.Group() == assess.NeedsAttention && !mild
}

// isWithForge reports a red task whose remedy takes a person's time, and should hold up no other step.
func isWithForge(row *assess.Row) bool {
	return row.State.Is(assess.PRFailed, assess.PRChanges, assess.PRClosed)
}

// summaries put into words what the table and the sections below it show.
func summaries(s *snapshot.Snapshot, a *assess.Assessment) (hints []result.Hint) {
	add := func(id, command, format string, args ...any) {
		hints = append(hints, newHint(id, command, format, args...))
	}
	if parked := s.Leftovers.Parked; len(parked) > 0 {
		add("parked-tasks", Resume(s, parked[0]).Command, "%s can be resumed.", text.Count(len(parked), "parked task"))
	}
	if s.ShowsOthers() {
		add("fleet-ownership", "", "Every other worktree belongs to another task. "+
			"Clean does not mean free: do not work in one that is not yours.")
	}
	for _, collision := range a.ADRCollisions[:s.Request.Limit(len(a.ADRCollisions))] {
		add("adr-collision", "", "Decision record %s is claimed by %s. Renumber all but one.",
			collision.Number, s.Request.List(collision.Branches))
	}
	if s.FromMain && len(s.Tasks()) == 0 && !s.Adoption.UnderWayHere {
		add("no-worktrees", "", "No task has a worktree.")
	}
	if names := namesOfOthers(s, a, assess.Editing); names != "" {
		add("fleet-dirty", "", "Uncommitted work: %s.", names)
	}
	if names := namesOfOthers(s, a, assess.ChecksFailed, assess.LandFailed, assess.Failed); names != "" {
		add("fleet-failed", "", "The last action failed: %s.", names)
	}
	if names := namesOfOthers(s, a, assess.Contained); names != "" {
		add("fleet-contained", ifInstalled(s.Installed.Worktree, "git discern worktree prune --contained"),
			"Another branch holds all the commits of %s. A worktree that nobody needs can be parked.", names)
	}
	if len(a.Overlaps) > 0 {
		add("file-collisions", s.Request.CommandWith("--verbose"),
			"Some tasks change the same files, such as %s. Whichever lands later may conflict.", a.Overlaps[0].Paths[0])
	}
	if !s.Request.Verbose {
		add("full-detail", s.Request.CommandWith("--verbose", "--json"),
			"Lists stop at %d members; the full result has them all.", request.SampleSize)
	}
	if s.Fleet && s.Config.Path != "" && !s.Config.Logs() {
		add("logbook-off", "", "The logbook is off, so rows have no last action.")
	}
	return hints
}

func namesOfOthers(s *snapshot.Snapshot, a *assess.Assessment, states ...assess.State) string {
	rows := slices.DeleteFunc(a.Others(), func(row *assess.Row) bool { return !row.State.Is(states...) })
	return s.Request.List(assess.Names(rows))
}

func newHint(id, command, format string, args ...any) result.Hint {
	return result.Hint{ID: id, Text: fmt.Sprintf(format, args...), Command: command}
}

// present drops the hints that say nothing.
func present(hints ...result.Hint) []result.Hint {
	return slices.DeleteFunc(hints, func(hint result.Hint) bool { return hint.Text == "" })
}

// gitIn is a git command for a checkout, from where the user stands.
func gitIn(c *snapshot.Checkout, args ...string) string {
	if !c.Current {
		args = append([]string{"-C", c.Path}, args...)
	}
	return gitCommand(args...)
}

func gitCommand(args ...string) string { return text.Command(append([]string{"git"}, args...)...) }

// ifInstalled is the command if its verb is installed, and else none.
func ifInstalled(installed bool, command string) string {
	if !installed {
		return ""
	}
	return command
}
