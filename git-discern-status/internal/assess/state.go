package assess

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/pullrequest"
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
	PRFailed     State = "pr-checks-failed"
	PRChanges    State = "changes-requested"
	PRClosed     State = "pr-closed"
	ProofError   State = "proof-error"
	ProofUnknown State = "proof-unknown"
	StaleProven  State = "stale-proven"
	Stale        State = "stale"

	AwaitingOwner State = "awaiting-owner"
	Exception     State = "exception"
	Ready         State = "ready"
	InReview      State = "in-review"

	Landing  State = "landing"
	Checking State = "checking"
	Updating State = "updating"
	Running  State = "running"
	Editing  State = "editing"

	Queued   State = "queued"
	Approved State = "approved"

	Landed      State = "landed"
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
		Stopped, Conflicting, Refused, PRFailed, PRChanges, PRClosed, ProofError, ProofUnknown, StaleProven, Stale,
	}},
	{ReadyForReview, []State{AwaitingOwner, Exception, Ready, InReview}},
	{Working, []State{Landing, Checking, Updating, Running, Editing}},
	{ApprovedToLand, []State{Queued, Approved}},
	{Idle, []State{Landed, Behind, Recheck, NeedsChecks, Committed, Contained, IdleUnknown, Empty}},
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
		stoppedState(c),
		landedState(c),
		troubledState(c),
		rejectedState(c),
		staleState(c, now),
		editingState(c),
		reviewedState(c),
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

func stoppedState(c *snapshot.Checkout) State {
	switch {
	case c.Records.HalfUpdated:
		// What looks like edits or a stopped merge may be half of the update's merge.
		return Interrupted
	case c.Stopped.Kind != "" || c.Unmerged() > 0:
		return Stopped
	}
	return ""
}

// landedState outranks every verdict on the task's commits, since none of those matters any more.
func landedState(c *snapshot.Checkout) State {
	if c.HasLanded() && !c.HasEdits() {
		return Landed
	}
	return ""
}

func troubledState(c *snapshot.Checkout) State {
	setback := Setback(c)
	failed := setback != nil && setback.Outcome != logbook.Refused
	switch submission := c.Submission(); {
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

// rejectedState goes by what the forge said of the commit that is checked out. An edit is the answer to it.
func rejectedState(c *snapshot.Checkout) State {
	switch pr := c.CurrentPullRequest(); {
	case pr == nil || c.HasEdits():
		return ""
	case pr.State == pullrequest.Merged || pr.State == pullrequest.Closed:
		return PRClosed
	case c.UnderReview() || c.NeedsUpdate():
		return ""
	case pr.Checks == pullrequest.ChecksFailed:
		return PRFailed
	case pr.Review == pullrequest.ChangesRequested:
		return PRChanges
	}
	return ""
}

func reviewedState(c *snapshot.Checkout) State {
	_, behind := c.Drift()
	if c.UnderReview() || c.CurrentPullRequest() != nil && behind == 0 && !c.NeedsUpdate() {
		return InReview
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
	case !c.HasEdits() && (!c.HasOwnWork() || c.CurrentPullRequest() != nil):
		// Work that waits for its reviewers has not been forgotten.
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
	_, behind := c.Drift()
	switch submission := c.Submission(); {
	case !c.Proven() || !c.History.HasWork() || behind > 0 && !canAccept || c.NeedsUpdate() && submission == nil:
		return ""
	case len(c.UnmetCheckpoints()) > 0:
		return Exception
	case submission != nil && c.QueuedWithGrant():
		return Queued
	case submission != nil:
		return AwaitingOwner
	case c.Landing.Authority != nil && c.Landing.Authority.Granted():
		return Approved
	}
	return Ready
}

func idleState(c *snapshot.Checkout) State {
	_, behind := c.Drift()
	switch status := c.Proof.Status; {
	case status == proof.Unavailable:
		return ProofUnknown
	case !c.History.Counted:
		return IdleUnknown
	case c.NeedsUpdate():
		return Behind
	case !c.HasOwnWork():
		return Empty
	case status == proof.ReadFailed:
		return ProofError
	case c.IsContained():
		return Contained
	case behind > 0:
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
