package document

import (
	"fmt"
	"hash/crc32"
	"time"

	"git-discern/git-discern-status/internal/advice"
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// row is one entry of the fleet.
type row struct {
	Path      string `json:"path"`
	IsMain    bool   `json:"is_main"`
	IsCurrent bool   `json:"is_current"`
	Branch    string `json:"branch"`
	ID        string `json:"id,omitempty"`
	Port      int    `json:"port,omitempty"`

	Registration    registration    `json:"registration"`
	BranchReachable *bool           `json:"branch_reachable,omitempty"`
	Filesystem      snapshot.Folder `json:"filesystem"`

	Clean        *bool  `json:"clean,omitempty"`
	ChangedFiles *int   `json:"changed_files,omitempty"`
	ChangesID    string `json:"changes_id,omitempty"`
	Ahead        *count `json:"ahead,omitempty"`
	Behind       *count `json:"behind,omitempty"`
	ContainedIn  string `json:"contained_in,omitempty"`
	gitProgress
	LastActivity time.Time `json:"last_activity,omitzero"`
	condition

	GitUnavailable bool     `json:"git_unavailable,omitempty"`
	GitFailure     *failure `json:"git_failure,omitempty"`
	ReadFailure    *failure `json:"read_failure,omitempty"`

	Setup     *task.Setup       `json:"setup,omitempty"`
	Task      *task.Summary     `json:"task"`
	Resources map[string]string `json:"resources,omitempty"`
}

type registration struct {
	Head       string `json:"head"`
	Locked     bool   `json:"locked"`
	LockReason string `json:"lock_reason,omitempty"`
	Prunable   bool   `json:"prunable"`
}

func rowOf(s *snapshot.Snapshot, assessed *assess.Row, dir string) row {
	c := assessed.Checkout
	r := row{
		Path: c.Path, IsMain: c.Main, IsCurrent: c.Current, Branch: c.Branch,
		Registration: registration{c.Head, c.Locked, c.LockReason, c.Prunable}, Filesystem: c.Folder,
		ContainedIn: c.History.ContainedIn, gitProgress: gitProgressOf(c), LastActivity: timestamp(c.LastActive()),
		condition:      conditionOf(s, assessed, dir),
		GitUnavailable: !c.Readable(), GitFailure: failureOf(c.Changes.Err), ReadFailure: failureOf(c.Settings.Err),
		Setup: c.Records.Setup, Task: summaryOf(c),
	}
	if c.Branch != "" {
		r.BranchReachable = new(c.Head != "")
	}
	if c.Readable() {
		r.Clean, r.ChangedFiles = new(!c.Dirty()), new(len(c.Changes.Files))
	}
	if c.Readable() || c.History.Counted {
		r.Ahead, r.Behind = countsOf(&c.History)
	}
	if !c.Main && c.Settings.Err == nil {
		r.ID = c.ID()
		if _, recorded := c.RecordedPort(); recorded || c.Settings.Config.Worktree.ExportPort {
			r.Port = c.Port()
		}
	}
	if s.Request.Verbose {
		r.Resources, r.ChangesID = c.ResourceHandles(), changesID(c.Changes)
	} else {
		// A brief can be pages long.
		r.Task.Brief, r.Task.CreatedFrom = "", nil
	}
	return r
}

// changesID differs after an edit that leaves the count and the second as they were, such as a rename.
func changesID(changes snapshot.Changes) string {
	if len(changes.Files) == 0 {
		return ""
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, changes.Files, changes.EditedAt.UnixNano())))
}

func summaryOf(c *snapshot.Checkout) *task.Summary {
	return new(c.Records.Metadata.Summarize(c.ID(), c.Branch, c.Records.MetadataErr))
}

// gitProgress is what `git` and a row say alike.
type gitProgress struct {
	Unpushed       *int                `json:"unpushed,omitempty"`
	Unpulled       int                 `json:"unpulled,omitempty"`
	Divergence     snapshot.Divergence `json:"divergence,omitempty"`
	InProgress     project.Stopped     `json:"in_progress,omitzero"`
	Conflicts      int                 `json:"conflicts,omitempty"`
	HistoryFailure *failure            `json:"history_failure,omitempty"`
}

func gitProgressOf(c *snapshot.Checkout) gitProgress {
	return gitProgress{
		Unpushed: c.Unpushed(), Unpulled: c.History.Unpulled, Divergence: c.Divergence,
		InProgress: c.Stopped, Conflicts: c.Unmerged(), HistoryFailure: failureOf(c.History.Err),
	}
}

// classification is what a program needs to sort a task and to act on it.
type classification struct {
	State  assess.State   `json:"state,omitempty"`
	Group  assess.Group   `json:"group,omitempty"`
	Action *result.Action `json:"action,omitempty"`
}

func classify(state assess.State, next result.Hint, dir string) classification {
	return classification{state, state.Group(), new(next.Action(dir))}
}

// condition is what a row says of its checkout, and the document of the focus.
type condition struct {
	classification
	Consent   assess.Consent `json:"landing,omitempty"`
	Untrusted bool           `json:"untrusted,omitempty"`

	LastAction  *lastAction `json:"last_action,omitempty"`
	Running     *run        `json:"running,omitempty"`
	Interrupted *run        `json:"interrupted,omitempty"`

	GateProof        *proof.Inspection   `json:"gate_proof,omitempty"`
	ProvenAt         time.Time           `json:"proven_at,omitzero"`
	UnmetCheckpoints []unmetCheckpoint   `json:"unmet_checkpoints,omitempty"`
	FailedChecks     []string            `json:"failed_checks,omitempty"`
	LandingAuthority *landing.Authority  `json:"landing_authority,omitempty"`
	LandedCheckout   *landedCheckout     `json:"landed_checkout,omitempty"`
	TrialMerge       *history.TrialMerge `json:"trial_merge,omitempty"`

	Landed             *landedWork  `json:"landed,omitempty"`
	LandedFailure      *failure     `json:"landed_failure,omitempty"`
	Parent             *parentTask  `json:"parent,omitempty"`
	PullRequest        *pullRequest `json:"pull_request,omitempty"`
	PullRequestFailure *failure     `json:"pull_request_failure,omitempty"`
	DevServers         []devServer  `json:"dev_servers,omitempty"`
}

type lastAction struct {
	Verb        string    `json:"verb"`
	Outcome     string    `json:"outcome"`
	At          time.Time `json:"at"`
	FailedStage string    `json:"failed_stage,omitempty"`
}

type run struct {
	Verb      string    `json:"verb"`
	Started   time.Time `json:"started"`
	ElapsedMS *int64    `json:"elapsed_ms,omitempty"`
	TypicalMS *int64    `json:"typical_duration_ms,omitempty"`
}

type unmetCheckpoint struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Why      string `json:"why"`
}

func unmetOf(record *proof.Record) (unmet []unmetCheckpoint) {
	for _, answer := range record.Evidence {
		if answer.Conclusion == proof.Unmet {
			unmet = append(unmet, unmetCheckpoint{answer.ID, answer.Question, answer.Why})
		}
	}
	return unmet
}

type landedCheckout struct {
	Message string `json:"message"`
}

func conditionOf(s *snapshot.Snapshot, assessed *assess.Row, dir string) condition {
	c := assessed.Checkout
	found := condition{
		classification: classify(assessed.State, advice.ForRow(s, assessed), dir), Consent: assessed.Consent(),
		Running: runOf(c.Activity.Running, s.Now), LandingAuthority: c.Landing.Authority,
		Untrusted: c.Records.Metadata.Untrusted, Parent: parentOf(c), DevServers: devServersOf(c),
		Landed: landedWorkOf(c), LandedFailure: failureOf(c.LandedErr()),
		PullRequest: pullRequestOf(c), PullRequestFailure: failureOf(c.Records.PullRequestErr),
	}
	if last := c.Activity.Logged.LastAction; last != nil {
		found.LastAction = &lastAction{last.Verb, last.Outcome, last.At, last.FailedStage}
	}
	if begin := c.Activity.Logged.Interrupted; begin != nil {
		found.Interrupted = &run{Verb: begin.Verb, Started: begin.At}
	}
	if !c.Main || c.Proof.Status != proof.Missing {
		found.GateProof = &c.Proof
	}
	if c.Proven() {
		found.ProvenAt, found.UnmetCheckpoints = timestamp(c.Proof.Record.Completion.At), unmetOf(c.Proof.Record)
	}
	if c.GateFailure != nil {
		found.FailedChecks = c.GateFailure.Failed
	}
	if c.Landing.Landed != "" {
		found.LandedCheckout = &landedCheckout{advice.WhyKept(s, c).String()}
	}
	if c.TrialMerge != nil && c.TrialMerge.Err == nil {
		found.TrialMerge = c.TrialMerge
	}
	return found
}

func runOf(running *snapshot.Run, now time.Time) *run {
	if running == nil {
		return nil
	}
	elapsed := max(0, now.Sub(running.Started))
	r := &run{Verb: running.Verb, Started: running.Started, ElapsedMS: new(elapsed.Milliseconds())}
	if running.Typical != nil {
		r.TypicalMS = new(running.Typical.Milliseconds())
	}
	return r
}
