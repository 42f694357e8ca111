// Package logbook writes the local record of how the verbs are used. A line holds
// names and numbers, and never code, output or the value of a variable.
package logbook

import (
	"path/filepath"
	"time"

	"git-discern/lib/git"
)

const schema = 1

// TimeLayout is how a line spells a time, in UTC.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// Dir is the active logbook of a project's state directory.
func Dir(stateDir string) string { return filepath.Join(stateDir, "logbook") }

// The outcomes of a run.
const (
	OK      = "ok"
	Failed  = "failed"
	Partial = "partial"
	Refused = "refused"
)

type header struct {
	Schema int    `json:"schema"`
	At     string `json:"at"`
	Writer string `json:"writer"`
	Kind   string `json:"kind"`
}

func newHeader(kind, writer string, at time.Time) header {
	return header{Schema: schema, At: at.UTC().Format(TimeLayout), Writer: writer, Kind: kind}
}

// Run is what is known of a run when it starts.
type Run struct {
	Invocation string `json:"invocation"`
	Verb       string `json:"verb"`
	// Look must follow Verb, where isLook finds it without parsing the line.
	Look        bool     `json:"look"`
	Surface     string   `json:"surface"`
	Driver      Driver   `json:"driver"`
	Branch      *string  `json:"branch"`
	Head        *string  `json:"head"`
	Flags       []string `json:"flags,omitempty"`
	HasOperands bool     `json:"has_operands,omitempty"`
	DryRun      bool     `json:"dry_run,omitempty"`
}

// Facts are what a verb learned anyway. No git call is made to fill them.
type Facts struct {
	Clean  *bool    `json:"clean"`
	Scopes []string `json:"scopes,omitempty"`
	// Target is the branch of the task that the run made or named, and From the ref that a start forked from.
	Target string  `json:"target,omitempty"`
	From   string  `json:"from,omitempty"`
	Update *Update `json:"update,omitempty"`
	Merges *Merges `json:"merges,omitempty"`
	// TargetHead is that task's commit, as Head is the caller's.
	TargetHead string `json:"target_head,omitempty"`
	// Closed are the branches whose worktrees the run removed.
	Closed []string `json:"closed,omitempty"`
	// Within are the scopes that hold every file of a landing.
	Within []string `json:"within,omitempty"`
	// TipIDs are the tips that the desk showed. Each is the name of the verb that it teaches, with hyphens for spaces.
	TipIDs []string `json:"tip_ids,omitempty"`
	GateFacts

	Consent *Consent `json:"consent,omitempty"`
	Landing *Landing `json:"landing,omitempty"`
}

// About makes the run one of the task on that branch, wherever it was typed.
func (f *Facts) About(branch, head string) { f.Target, f.TargetHead = branch, git.ShortID(head) }

// Consent is what allowed a landing.
type Consent struct {
	Source string   `json:"source"`
	Scopes []string `json:"scopes,omitempty"`
}

// Landing is how far a landing got.
type Landing struct {
	RecoveryPerformed bool `json:"recovery_performed"`
	TrunkLanded       bool `json:"trunk_landed"`
	WorktreeRemoved   bool `json:"worktree_removed"`
	BranchDeleted     bool `json:"branch_deleted"`
}

// Update counts what an update brought in.
type Update struct {
	Behind  int `json:"behind"`
	Files   int `json:"files"`
	Overlap int `json:"overlap"`
}

// Step is a step of a run, without its command.
type Step struct {
	Label       string  `json:"label"`
	Kind        string  `json:"kind"`
	Outcome     string  `json:"outcome"`
	Disposition string  `json:"disposition,omitempty"`
	Group       string  `json:"group,omitempty"`
	DurationS   float64 `json:"duration_s,omitempty"`
}

// Ending is how a run ended.
type Ending struct {
	Facts
	Outcome    string   `json:"outcome"`
	Error      string   `json:"error,omitempty"`
	DurationMS int64    `json:"duration_ms"`
	HintIDs    []string `json:"hint_ids"`
	Steps      []Step   `json:"steps,omitempty"`
	Crash      *Crash   `json:"crash,omitempty"`
}

// Crash names a panic by type and place. Its message could hold users' data.
type Crash struct {
	Name  string `json:"name"`
	Frame string `json:"frame,omitempty"`
}

type beginEvent struct {
	header
	Run
	Epoch string `json:"epoch"`
}

type verbEvent struct {
	header
	Run
	Ending
	Epoch string `json:"epoch"`
}

type configChangeEvent struct {
	header
	Branch   *string  `json:"branch"`
	Sections []string `json:"sections"`
	Epoch    string   `json:"epoch"`
}
