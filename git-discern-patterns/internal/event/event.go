// Package event parses one line of the logbook, and says what kind of run it records.
// It adds to logbook.Entry the fields that only this verb reads.
package event

import (
	"slices"
	"time"

	"git-discern/lib/logbook"
)

// The kinds of event.
const (
	KindBegin        = "begin" // a long run has begun
	KindRun          = "verb"  // a run has ended
	KindConfigChange = "config-change"
	KindCompletion   = "completion"
	KindPin          = "pin"
	KindRotation     = "prune" // old month files were deleted
)

// Event is one line of the logbook.
type Event struct {
	// Entry must not be changed: to save memory, runs that only looked share one.
	*logbook.Entry
	// At hides the entry's own time, which a shared entry lacks.
	At time.Time
	// Details is never nil.
	*Details
	// Agent is the one coding agent behind the run, or empty.
	Agent string
	// ByPerson and Automated cache Entry.By, which nearly every detector needs for every run.
	ByPerson, Automated bool
	advice              Advice
}

// Details are the optional fields of a line.
type Details struct {
	Change     *logbook.Change
	Consent    *logbook.Consent
	Landing    *logbook.Landing
	Update     *logbook.Update
	Validation *Validation
	// Scopes are those that the change touches.
	Scopes []string
	// Closed are the branches whose worktrees the run removed.
	Closed      []string
	Diagnostics []Diagnostic
	Readings    []Reading
	Merges      []MergeAttempt
	// Sections are the tables of discern.toml that a config change edited.
	Sections []string
	// Pinned is the standard whose limit a pin tightened.
	Pinned string
	// Tips are the ids of those that the desk showed.
	Tips []string
	// Rotated sums up each month that a rotation deleted.
	Rotated []MonthTotals

	// within are the scopes that each hold the whole change.
	within []string
}

// The next types are looser than those that lib/logbook writes, because
// other programs that write the format add some fields and leave out others.

// Diagnostic counts the complaints of one job, or of one rule of it.
type Diagnostic struct {
	Tool, Rule string
	Count      uint32
}

// Reading is what a run found for one standard.
type Reading struct {
	Name, Direction, Verdict string
	Limit, Value             *float64
	PinEligible              bool `json:"pin_eligible"`
}

// MergeAttempt is one merge of Incoming into a task at Head.
type MergeAttempt struct {
	Task           string `json:"effort"`
	Head, Incoming string
	Conflicts      []struct {
		Path      string
		Generated bool
	}
}

// CheckUse says whether a check was executed or reused, and how long it took when it ran.
// A gate logs one for every check, so this is all that is kept of such a line.
type CheckUse struct {
	// ID is a hash of the observation's id, or 0 if it has none.
	ID               uint64
	DurationMS       float64
	Executed, Reused bool
	isSet            bool
}

// MonthTotals counts the outcomes in a month file that is gone.
type MonthTotals struct {
	File                string
	OK, Failed, Partial uint32
}

// Gain is how much better to is than from. It is 0 if the standard has no direction.
func (r Reading) Gain(from, to float64) float64 {
	switch r.Direction {
	case "up":
		return to - from
	case "down":
		return from - to
	}
	return 0
}

// ChangedLines is the number of lines added and removed. Change must not be nil.
func (e *Event) ChangedLines() int { return e.Change.Insertions + e.Change.Deletions }

// OK reports a run that succeeded.
func (e *Event) OK() bool { return e.Outcome == logbook.OK }

// Failed reports a run that failed wholly or in part. A refusal is no failure.
func (e *Event) Failed() bool { return e.Outcome == logbook.Failed || e.Outcome == logbook.Partial }

// IsGate reports a run of the whole gate.
func (e *Event) IsGate() bool { return e.Verb == "done" }

// IsCheck reports a run of the gate or of a part of it.
func (e *Event) IsCheck() bool { return e.IsGate() || e.Verb == "prepare" || e.Verb == "test" }

// IsAccept reports a run of a command that can land a task.
func (e *Event) IsAccept() bool { return e.Verb == "accept" || e.Verb == "accept emergency" }

// Green reports a pass of the whole gate.
func (e *Event) Green() bool { return e.IsGate() && e.OK() }

// CleanGreen reports a pass of the whole gate with nothing uncommitted.
func (e *Event) CleanGreen() bool { return e.Green() && e.Clean == logbook.Yes }

// HasFlag reports whether the run was given a flag, named without its dashes.
func (e *Event) HasFlag(name string) bool { return slices.Contains(e.Flags, name) }

// Rerun reports a check that was asked to ignore an earlier pass. Older programs call the flag confirmed.
func (e *Event) Rerun() bool { return e.HasFlag("rerun") || e.HasFlag("confirmed") }

// Started reports a run that created or resumed a task.
func (e *Event) Started() bool { return e.Verb == "start" && e.OK() && e.Target != "" }

// Updated reports a run that brought the trunk into a task.
func (e *Event) Updated() bool { return e.Verb == "update" && e.OK() }

// Landed reports a run that moved the trunk. Success alone does not tell, since an accept also
// succeeds if its task had landed already. It has to do for lines that record no landing block.
func (e *Event) Landed() bool {
	return e.IsAccept() && (e.OK() || e.Outcome == logbook.Partial) && (e.Landing == nil || e.Landing.TrunkLanded)
}

// ConfinedTo names the scopes that each hold the whole of a landing. Other programs record no
// target head and list only the scopes that were touched, so there a single one holds it all.
func (e *Event) ConfinedTo() []string {
	if len(e.Scopes) == 1 && e.Scopes[0] != "code" && e.TargetHead == "" {
		return e.Scopes
	}
	return e.within
}
