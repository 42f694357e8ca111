package logbook

import (
	"fmt"
	"time"
)

// The kinds of Completion.
const (
	// CompletionProducer is one check that ran to a verdict, or was reused.
	CompletionProducer = "producer"
	// CompletionSummary counts those of a run.
	CompletionSummary = "validation-summary"
	// CompletionProven is a Proof that was made.
	CompletionProven = "proven"
)

// The uses of a check.
const (
	Executed = "executed"
	Reused   = "reused"
)

// Completions are what a run of the whole gate found about one commit. Each becomes an event of its own.
type Completions struct {
	// Effort is the branch, and Head the commit's full id.
	Effort, Head string
	Facts        []Completion
}

// Completion is one such fact. Its Kind says which of the fields it has.
type Completion struct {
	Kind string `json:"kind"`

	Producer string `json:"producer,omitempty"`
	Use      string `json:"use,omitempty"`
	// EvidenceID is the commit on which the check ran.
	EvidenceID string `json:"evidence_id,omitempty"`
	Outcome    string `json:"outcome,omitempty"`
	// DurationMS is how long the check took when it ran, and so for a reused one the time saved.
	DurationMS *int64 `json:"duration_ms,omitempty"`

	Demand             string `json:"demand,omitempty"`
	ProducerExecutions *int   `json:"producer_executions,omitempty"`
	ReusedReceipts     *int   `json:"reused_receipts,omitempty"`

	ProofID string `json:"proof_id,omitempty"`
	Mode    string `json:"mode,omitempty"`
}

type completionEvent struct {
	header
	Invocation  string      `json:"invocation"`
	Branch      *string     `json:"branch"`
	Epoch       string      `json:"epoch"`
	Surface     string      `json:"surface"`
	Driver      Driver      `json:"driver"`
	Observation observation `json:"observation"`
}

// observation has the format's two ids that we have no use for, as null.
type observation struct {
	ID                string     `json:"id"`
	EffortID          string     `json:"effort_id"`
	SourceHead        string     `json:"source_head"`
	CandidateID       *string    `json:"candidate_id"`
	AttemptID         *string    `json:"attempt_id"`
	ExecutorOperation string     `json:"executor_operation"`
	At                int64      `json:"at"`
	Fact              Completion `json:"fact"`
}

func (r *Recorder) completionEvents(c Completions, now time.Time) (events []any) {
	run := r.run
	for i, fact := range c.Facts {
		events = append(events, completionEvent{
			header: newHeader("completion", r.writer, now), Invocation: run.Invocation, Branch: run.Branch,
			Epoch: r.epoch.Fingerprint, Surface: run.Surface, Driver: run.Driver,
			Observation: observation{
				ID: fmt.Sprintf("%s-%d", run.Invocation, i+1), EffortID: c.Effort, SourceHead: c.Head,
				ExecutorOperation: run.Invocation, At: now.UnixMilli(), Fact: fact,
			},
		})
	}
	return events
}
