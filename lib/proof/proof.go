// Package proof holds what the gate leaves in a checkout's state directory: the
// Proof of a pass, the last failure, and the answers to checkpoints.
package proof

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
)

// The modes of a pass. One in Report mode did not enforce checkpoints, and cannot land.
const (
	Strict = "strict"
	Report = "report"
)

// Record says that one commit passed the gate.
type Record struct {
	Version    int        `json:"version"`
	Head       string     `json:"head"`
	Mode       string     `json:"mode"`
	Completion Completion `json:"completion"`
	Proof      Summary    `json:"proof"`
	// Evidence are the answers that the pass relied on.
	Evidence []Answer `json:"evidence,omitempty"`
}

// Completion is the run that passed.
type Completion struct {
	At time.Time `json:"at"`
	// Conditions fingerprints what the verdict depended on, besides the commit.
	Conditions string `json:"conditions"`
	// TrunkTip is the commit whose standards and checkpoints were applied.
	TrunkTip string `json:"trunk_tip,omitempty"`
	// Partial is true if the checkout lacked some of the commit's files, as a sparse one does.
	Partial   bool       `json:"partial,omitempty"`
	Scopes    []string   `json:"scopes,omitempty"`
	Checks    []Check    `json:"checks"`
	Standards []Standard `json:"standards,omitempty"`
	// Decisions are those of the checkpoints' `when` commands.
	Decisions []Decision `json:"decisions,omitempty"`
}

// Check is a job or a scope's gate that passed.
type Check struct {
	Label     string  `json:"label"`
	DurationS float64 `json:"duration_s"`
	// ReusedFrom is the commit on which it ran, if an earlier pass stood in for it.
	ReusedFrom string `json:"reused_from,omitempty"`
}

// Standard is a measurement that kept its limit.
type Standard struct {
	Name      string  `json:"name"`
	Direction string  `json:"direction"`
	Limit     float64 `json:"limit"`
	Value     float64 `json:"value"`
	// ReusedFrom is as a Check's.
	ReusedFrom string `json:"reused_from,omitempty"`
}

// Summary is the compact form that results carry.
type Summary struct {
	// Branch is empty on a detached HEAD.
	Branch string `json:"branch"`
	Trunk  string `json:"trunk"`
	Head   string `json:"head"`
	// Diffstat is nil if the task's own changes could not be told.
	*Diffstat
	Line string `json:"line"`
}

// Diffstat is the size of a task's own changes.
type Diffstat struct {
	FilesTotal int `json:"files_total"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
}

// Status is how a checkout stands with its Proof.
type Status string

// Only an Honored Proof can land.
const (
	Honored     Status = "honored"
	ReportOnly  Status = "report_only"
	Missing     Status = "missing"
	Stale       Status = "stale"
	Dirty       Status = "dirty"
	Unavailable Status = "unavailable"
	ReadFailed  Status = "read_failed"
)

// Inspection is a Status with its grounds, in the shape of `gate_proof`.
type Inspection struct {
	Status Status `json:"status"`
	Path   string `json:"path,omitempty"`
	// Recorded is the proven commit, and Head the checkout's.
	Recorded string `json:"recorded,omitempty"`
	Head     string `json:"head,omitempty"`
	// Reason is empty for an Honored Proof.
	Reason string `json:"reason,omitempty"`
	// Proof is set if the Status is Honored or ReportOnly.
	Proof *Summary `json:"proof,omitempty"`
	// Record is set if the file could be read, whatever the Status.
	Record *Record `json:"-"`
}

func path(stateDir string) string { return filepath.Join(stateDir, "gate-proof") }

// Inspect judges a checkout's Proof from its files alone. An unknown head is
// empty, and a working tree that could not be read is not clean.
func Inspect(stateDir, head string, clean bool) Inspection {
	found := Inspection{Path: path(stateDir), Head: head}
	stored, err := proofFormat.Read(found.Path)
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	switch {
	case notJSON:
		return found.as(Missing, "the file is not JSON")
	case err != nil:
		return found.as(ReadFailed, err.Error())
	case stored == nil:
		return found.as(Missing, "no pass of the gate is on record")
	case !stored.wellFormed():
		return found.as(ReadFailed, "the file is not a Proof")
	}
	found.Record, found.Recorded = stored, stored.Head
	switch {
	case head == "":
		return found.as(Unavailable, "HEAD names no commit")
	case head != stored.Head:
		return found.as(Stale, "it is for "+git.ShortID(stored.Head)+", and HEAD is "+git.ShortID(head))
	case !clean:
		return found.as(Dirty, "the working tree is not clean")
	case !strings.HasPrefix(head, stored.Proof.Head):
		return found.as(ReadFailed, "the file names two different commits")
	case stored.Mode == Report:
		found.Proof = &stored.Proof
		return found.as(ReportOnly, "the gate ran with --ci, which does not enforce checkpoints")
	}
	if id := stored.changedAnswer(stateDir); id != "" {
		return found.as(Stale, "the answer to checkpoint "+id+" has changed")
	}
	found.Proof = &stored.Proof
	return found.as(Honored, "")
}

func (i Inspection) as(status Status, reason string) Inspection {
	i.Status, i.Reason = status, reason
	return i
}

func (r *Record) wellFormed() bool {
	return r.Version == proofFormat.Version() && r.Head != "" && r.Proof.Head != "" &&
		(r.Mode == Strict || r.Mode == Report) && !r.Completion.At.IsZero() && r.Completion.Checks != nil
}

func (r *Record) changedAnswer(stateDir string) (id string) {
	if len(r.Evidence) == 0 {
		return ""
	}
	// Answers that cannot be read no longer back the Proof.
	current, _ := ReadAnswers(stateDir)
	for _, relied := range r.Evidence {
		if !slices.ContainsFunc(current, relied.same) {
			return relied.ID
		}
	}
	return ""
}

// Store completes r with its version, short head and line, and makes it the checkout's Proof.
func (r *Record) Store(stateDir string) error {
	r.Version, r.Proof.Head = proofFormat.Version(), r.Head[:min(12, len(r.Head))]
	r.Completion.Checks = append([]Check{}, r.Completion.Checks...)
	r.Proof.Line = r.line()
	return write(proofFormat, path(stateDir), *r)
}

// Withdraw removes the checkout's Proof.
func Withdraw(stateDir string) error { return remove(proofFormat, path(stateDir)) }

// The starts of the labels of checks that are not plain jobs.
const (
	ScopeLabel    = "scope:"
	StandardLabel = "standard:"
)

// Labels names every check that passed.
func (r *Record) Labels() (labels []string) {
	for _, check := range r.Completion.Checks {
		labels = append(labels, check.Label)
	}
	for _, standard := range r.Completion.Standards {
		labels = append(labels, StandardLabel+standard.Name)
	}
	return labels
}
