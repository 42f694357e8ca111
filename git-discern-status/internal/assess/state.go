package assess

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/result"
)

// State is the one thing to know about a task. Its value is what the JSON says.
type State string

// The states. docs/reference/status.md says what each means.
const (
	Broken       State = "broken"
	Unreadable   State = "unreadable"
	SetupManual  State = "setup-manual"
	SetupUnknown State = "setup-unknown"
	SetupRetry   State = "setup-retry"
	Interrupted  State = "interrupted"
	ChecksFailed State = "checks-failed"
	LandFailed   State = "land-failed"
	Failed       State = "failed"
	Stopped      State = "stopped"
	Conflicting  State = "conflicting"
	Refused      State = "refused"
	ProofError   State = "proof-error"
	ProofUnknown State = "proof-unknown"
	StaleProven  State = "stale-proven"
	Stale        State = "stale"

	AwaitingOwner State = "awaiting-owner"
	Exception     State = "exception"
	Ready         State = "ready"

	Landing  State = "landing"
	Checking State = "checking"
	Updating State = "updating"
	Running  State = "running"
	Editing  State = "editing"

	Queued   State = "queued"
	Approved State = "approved"

	Behind      State = "behind"
	Recheck     State = "recheck"
	NeedsChecks State = "needs-checks"
	Committed   State = "committed"
	Contained   State = "contained"
	IdleUnknown State = "idle-unknown"
	Empty       State = "empty"

	Parked State = "parked"
)

// Group is the states that ask the same of the owner.
type Group string

// The groups.
const (
	NeedsAttention Group = "needs-attention"
	ReadyForReview Group = "ready-for-review"
	Working        Group = "working"
	ApprovedToLand Group = "approved-to-land"
	Idle           Group = "idle"
	ParkedTasks    Group = "parked"
)

// order lists the groups and their states as rows are sorted, the most pressing first.
var order = []struct {
	group  Group
	states []State
}{
	{NeedsAttention, []State{
		Broken, Unreadable, SetupManual, SetupUnknown, SetupRetry, Interrupted, ChecksFailed, LandFailed, Failed,
		Stopped, Conflicting, Refused, ProofError, ProofUnknown, StaleProven, Stale,
	}},
	{ReadyForReview, []State{AwaitingOwner, Exception, Ready}},
	{Working, []State{Landing, Checking, Updating, Running, Editing}},
	{ApprovedToLand, []State{Queued, Approved}},
	{Idle, []State{Behind, Recheck, NeedsChecks, Committed, Contained, IdleUnknown, Empty}},
	{ParkedTasks, []State{Parked}},
}

func (s State) place() (group Group, rank int) {
	for _, entry := range order {
		if i := slices.Index(entry.states, s); i >= 0 {
			return entry.group, rank + i
		}
		rank += len(entry.states)
	}
	panic("the state " + string(s) + " has no group")
}

// Group is the group that the state belongs to.
func (s State) Group() Group {
	group, _ := s.place()
	return group
}

// Is reports whether the state is one of those given.
func (s State) Is(states ...State) bool { return slices.Contains(states, s) }

// CanLand reports a proven task that nothing but consent keeps from the trunk.
func (s State) CanLand() bool { return s.Is(AwaitingOwner, Exception, Ready, Queued, Approved) }

// Classify gives a checkout its state, and is the only code that does. canAccept says
// that accept lands tasks here, so that being behind the trunk keeps none from landing.
func Classify(c *snapshot.Checkout, now time.Time, canAccept bool) State {
	// The first that applies wins.
	return cmp.Or(
		damagedState(c),
		runningState(c),
		troubledState(c),
		staleState(c, now),
		editingState(c),
		landableState(c, canAccept),
		idleState(c),
	)
}

func damagedState(c *snapshot.Checkout) State {
	switch setup := c.Records.Setup; {
	case c.Records.BusyWith != "":
		// A worktree that is being made looks damaged until it is whole.
		return Running
	case c.LeftByKill():
		return Interrupted
	case c.Folder.State != snapshot.Directory || c.Folder.Unlinked || c.Folder.HalfAdded:
		return Broken
	case !c.Readable() || c.Settings.Err != nil && !c.Main:
		return Unreadable
	case !c.NeedsSetup():
		return ""
	case setup.Journal != nil && setup.Journal.Status == "unavailable":
		return SetupUnknown
	case setup.Repair.Kind == "manual":
		return SetupManual
	}
	return SetupRetry
}

func runningState(c *snapshot.Checkout) State {
	switch run := c.Activity.Running; {
	case c.Landing.Queued != nil && c.Landing.Queued.BeingLanded:
		return Landing
	case run == nil:
		return ""
	case run.Verb == "accept":
		return Landing
	case run.Verb == "update":
		return Updating
	case IsGateVerb(run.Verb):
		return Checking
	}
	return Running
}

func troubledState(c *snapshot.Checkout) State {
	setback := Setback(c)
	failed := setback != nil && setback.Outcome != logbook.Refused
	switch submission := c.Submission(); {
	case c.Records.HalfUpdated:
		// What looks like edits or a stopped merge may be half of the update's merge.
		return Interrupted
	case c.Stopped.Kind != "" || c.Unmerged() > 0:
		return Stopped
	case failed && IsGateVerb(setback.Verb):
		return ChecksFailed
	case failed && setback.Verb == "accept":
		return LandFailed
	case failed:
		return Failed
	case c.Dirty() && setback == nil:
		return ""
	case c.GateFailure != nil && !c.Dirty():
		// The gate's own record still tells of a failure that the logbook does not.
		return ChecksFailed
	case setback != nil && !c.Proven():
		return Refused
	case c.Proven() && c.History.HasWork() && c.ConflictsWithTrunk():
		return Conflicting
	case c.Proven() && submission != nil && submission.Reason != "":
		return LandFailed
	case !c.Proven() && c.History.HasWork() && gateWasKilled(c):
		return Interrupted
	}
	return ""
}

func gateWasKilled(c *snapshot.Checkout) bool {
	killed := c.Activity.Logged.Interrupted
	return killed != nil && IsGateVerb(killed.Verb) && strings.HasPrefix(c.Head, killed.Head)
}

func staleState(c *snapshot.Checkout, now time.Time) State {
	active := c.LastActive()
	switch {
	case c.Main || active.IsZero() || now.Sub(active) < snapshot.StaleAfter:
		return ""
	case !c.HasEdits() && !c.History.HasWork():
		return ""
	case c.Proven():
		return StaleProven
	}
	return Stale
}

func editingState(c *snapshot.Checkout) State {
	if c.HasEdits() {
		return Editing
	}
	return ""
}

func landableState(c *snapshot.Checkout, canAccept bool) State {
	switch submission := c.Submission(); {
	case !c.Proven() || !c.History.HasWork() || c.History.Behind > 0 && !canAccept:
		return ""
	case len(c.UnmetCheckpoints()) > 0:
		return Exception
	case submission != nil && submission.Granted():
		return Queued
	case submission != nil:
		return AwaitingOwner
	case c.Landing.Authority != nil && c.Landing.Authority.Granted():
		return Approved
	}
	return Ready
}

func idleState(c *snapshot.Checkout) State {
	switch status := c.Proof.Status; {
	case status == proof.Unavailable:
		return ProofUnknown
	case !c.History.Counted:
		return IdleUnknown
	case !c.History.HasWork():
		return Empty
	case status == proof.ReadFailed:
		return ProofError
	case c.History.ContainedIn != "":
		return Contained
	case c.History.Behind > 0:
		return Behind
	case !c.HasGate():
		return Committed
	case status == proof.Missing:
		return NeedsChecks
	}
	return Recheck
}

// IsGateVerb reports a command that runs the project's checks.
func IsGateVerb(verb string) bool {
	return slices.Contains([]string{"done", "prepare", "test", "standards"}, verb)
}

// IsVerdictVerb reports a command whose outcome says something about the task itself.
func IsVerdictVerb(verb string) bool { return IsGateVerb(verb) || verb == "update" || verb == "accept" }

// Setback is the last action, if that failed or was refused on the commit that is still checked out.
func Setback(c *snapshot.Checkout) *logbook.Entry {
	last := c.Activity.Logged.LastAction
	switch {
	case last == nil || last.Outcome == logbook.OK || !IsVerdictVerb(last.Verb):
		return nil
	case !strings.HasPrefix(c.Head, cmp.Or(last.TargetHead, last.Head)):
		return nil
	case c.Main && !IsGateVerb(last.Verb):
		// An update or a landing that was typed in the main checkout was about another one.
		return nil
	case last.Error == string(result.Interrupted) || last.Clean == logbook.No && !c.Dirty():
		// Neither Ctrl-C nor a verdict on uncommitted work that has gone says anything of the commit.
		return nil
	}
	return last
}
