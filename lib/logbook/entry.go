package logbook

import (
	"slices"
	"strings"
	"time"
)

// Entry is a line as it is read back, whichever program wrote it. A string is
// empty where the line has null or nothing.
type Entry struct {
	At                     time.Time
	Kind, Verb, Invocation string
	Branch, Head, Outcome  string
	Epoch, Writer          string
	Duration               time.Duration
	// Driver and Extras are never nil, and may be shared between entries.
	Driver *Driver
	*Extras
	Clean       Answer
	MCP, DryRun bool
	look        Answer
	// fromDesk marks a run that a person chose in the desk, which gives it no terminal.
	fromDesk bool
}

// Extras are the fields that most lines lack.
type Extras struct {
	Error, FailedStage string
	Target, TargetHead string
	Flags              []string
	Steps              []Step
	// Waited is the time spent waiting for a test slot, if the run was Capped.
	Waited  time.Duration
	Capped  bool
	GateRan Answer
	// Checkpoints is nil if none of them came up.
	Checkpoints *Checkpoints
	lock        string
}

// Answer is a yes or no that a line may leave open.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

// The kinds of driver.
const (
	ByAgent      = "agent"
	ByAutomation = "automation"
	ByHuman      = "human"
	ByUnknown    = "unknown"
)

// SetupBranch is where a project is adopted. Its runs say nothing of everyday work.
const SetupBranch = "discern-setup"

// Task is the branch that a run was about. Other writers give other verbs targets that are no branch.
func (e *Entry) Task() string {
	if e.Target != "" && (e.TargetHead != "" || e.Verb == "start" || strings.HasPrefix(e.Verb, "accept")) {
		return e.Target
	}
	return e.Branch
}

// By judges what kind of driver made the run.
func (e *Entry) By() string {
	signalled := slices.ContainsFunc(e.Driver.AgentSignals, func(s Signal) bool { return !s.Ambient() })
	switch {
	case e.MCP:
		return ByAgent
	case e.fromDesk:
		return ByHuman
	case e.Driver.SpawnedBy != "":
		return ByAutomation
	case signalled && !e.Driver.TTY:
		return ByAgent
	case e.Driver.TTY && !signalled:
		return ByHuman
	}
	return ByUnknown
}

// Analyzed reports whether the entry is a finished run of the kind that findings rest on.
func (e *Entry) Analyzed() bool {
	return e.Kind == "verb" && !e.Driver.CI && !e.DryRun && e.Branch != SetupBranch
}

// Looking reports whether the entry is of a run that only reads.
func (e *Entry) Looking() bool { return e.look == Yes || e.look == Unknown && wasLook(e.Verb) }

// wasLook judges a line without a "look" field, as the first release and other programs write
// them. The list is closed: a command declares itself with verb.Call.OnlyLooks.
func wasLook(verb string) bool {
	switch verb {
	case "status", "identity", "patterns", "patterns archives", "worktree trunk", "worktree path", "doctor",
		"checkpoints", "impact", "progress", "setup", "setup verify", "serve", "mcp":
		return true
	case "coupling", "docs", "enter", "improvement", "licenses", "map", "triangle", "skills list", "setup step":
		return true // other writers of the format have these
	}
	return false
}

// Red reports a run that failed because one of its jobs did.
func (e *Entry) Red() bool {
	if e.Outcome != Failed || e.GateRan == No {
		return false
	}
	if len(e.Steps) == 0 {
		return e.FailedStage != "" && !e.Drifted()
	}
	return slices.ContainsFunc(e.Steps, func(step Step) bool { return step.Outcome == Failed })
}

// Drifted reports a run that failed because a job edited tracked files.
func (e *Entry) Drifted() bool {
	return strings.HasSuffix(e.Error, "_drift") || strings.HasSuffix(e.FailedStage, "_drift")
}

// Execution is the run's duration without its wait for a test slot.
func (e *Entry) Execution() time.Duration { return max(0, e.Duration-e.Waited) }

// Median is the middle of values, or 0 if there are none.
func Median[T ~int64 | ~float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	return low + (high-low)/2
}
