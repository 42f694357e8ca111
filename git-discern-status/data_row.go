package main

import (
	"time"

	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/task"
)

// rowData is one entry of data.fleet.
type rowData struct {
	Path      string `json:"path"`
	IsMain    bool   `json:"is_main"`
	IsCurrent bool   `json:"is_current"`
	Branch    string `json:"branch"`
	ID        string `json:"id,omitempty"`
	Port      int    `json:"port,omitempty"`

	Registration    registration `json:"registration"`
	BranchReachable *bool        `json:"branch_reachable,omitempty"`
	Filesystem      filesystem   `json:"filesystem"`

	Clean        *bool  `json:"clean,omitempty"`
	ChangedFiles *int   `json:"changed_files,omitempty"`
	Ahead        *count `json:"ahead,omitempty"`
	Behind       *count `json:"behind,omitempty"`
	ContainedIn  string `json:"contained_in,omitempty"`
	progress
	LastActivity time.Time `json:"last_activity,omitzero"`
	standingData

	GitUnavailable bool     `json:"git_unavailable,omitempty"`
	GitFailure     *failure `json:"git_failure,omitempty"`
	ReadFailure    *failure `json:"read_failure,omitempty"`

	Setup     *task.Setup       `json:"setup,omitempty"`
	Task      *task.Summary     `json:"task,omitempty"`
	Resources map[string]string `json:"resources,omitempty"`
}

// standingData is how a checkout stands with the gate and with landing.
type standingData struct {
	activityData
	GateProof        *proof.Inspection  `json:"gate_proof,omitempty"`
	LandingAuthority *landing.Authority `json:"landing_authority,omitempty"`
	LandedCheckout   *landedCheckout    `json:"landed_checkout,omitempty"`
	TrialMerge       *trialMerge        `json:"trial_merge,omitempty"`
}

type landedCheckout struct {
	Message string `json:"message"`
}

func (s *survey) standingData(t *row) standingData {
	d := standingData{activityData: s.activityData(t), GateProof: t.proofData(), LandingAuthority: t.authority, TrialMerge: t.trial}
	if t.kept.Text != "" {
		d.LandedCheckout = &landedCheckout{t.kept.String()}
	}
	return d
}

type registration struct {
	Head       string `json:"head"`
	Locked     bool   `json:"locked"`
	LockReason string `json:"lock_reason,omitempty"`
	Prunable   bool   `json:"prunable"`
}

func (s *survey) rowData(t *row) rowData {
	d := rowData{
		Path: t.Path, IsMain: t.Main, IsCurrent: t.current, Branch: t.Branch,
		Registration: registration{t.Head, t.Locked, t.LockReason, t.Prunable}, Filesystem: t.filesystem,
		standingData: s.standingData(t), ContainedIn: t.containedIn, Setup: t.setup, progress: t.progress(), LastActivity: timestamp(t.lastActivity()),
		GitUnavailable: !t.readable(), GitFailure: failureOf(t.statusErr), ReadFailure: failureOf(t.settingsErr),
	}
	if t.Branch != "" {
		d.BranchReachable = new(t.Head != "")
	}
	if t.readable() {
		d.Clean, d.ChangedFiles = new(!t.dirty()), new(len(t.changes))
	}
	if t.readable() || t.counted {
		d.Ahead, d.Behind = t.counts()
	}
	if !t.Main && t.settingsErr == nil {
		d.ID = t.identity.ID
		if _, recorded := t.recordedPort(); recorded || t.config.Worktree.ExportPort {
			d.Port = t.port()
		}
	}
	if s.verbose {
		d.Task, d.Resources = t.summary(), t.recordedResources()
	}
	return d
}
