package logbook

// GateFacts are what a run of the project's checks adds to its line.
type GateFacts struct {
	// GateRan is false for a `done` that reused a Proof or every check, or stopped before its jobs.
	GateRan *bool `json:"gate_ran,omitempty"`
	// WaitedMS is the wait for a test slot. It is nil where slots are not in use.
	WaitedMS    *int64       `json:"waited_ms,omitempty"`
	FailedStage string       `json:"failed_stage,omitempty"`
	Change      *Change      `json:"change,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	Standards   []Reading    `json:"standards,omitempty"`
	Checkpoints Checkpoints  `json:"checkpoints,omitzero"`
	Validation  *Validation  `json:"validation,omitempty"`
	// Pins and Completions become events of their own.
	Pins        []Pin       `json:"-"`
	Completions Completions `json:"-"`
}

// Change is the size of a task's own work.
type Change struct {
	Files      int `json:"files"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
	Commits    int `json:"commits"`
}

// Diagnostic names a job that failed.
type Diagnostic struct {
	Tool string `json:"tool"`
}

// Reading is a standard as one run found it. Value is nil if it was not measured.
type Reading struct {
	Name        string   `json:"name"`
	Direction   string   `json:"direction"`
	Limit       float64  `json:"limit"`
	Margin      float64  `json:"margin,omitempty"`
	Value       *float64 `json:"value,omitempty"`
	Verdict     string   `json:"verdict,omitempty"`
	Measurement string   `json:"measurement"`
	PinEligible bool     `json:"pin_eligible,omitempty"`
	PinTarget   *float64 `json:"pin_target,omitempty"`
	// ReplayedFrom is the commit on which a reused value was measured.
	ReplayedFrom string `json:"replayed_from,omitempty"`
}

// Pin is a standard's limit that was tightened.
type Pin struct {
	Standard string  `json:"standard"`
	From     float64 `json:"from"`
	To       float64 `json:"to"`
	Measured float64 `json:"measured"`
}

type pinEvent struct {
	header
	Branch *string `json:"branch"`
	Pin
}

// Checkpoints is what happened to checkpoints in one run. It never holds a rationale.
type Checkpoints struct {
	Fired     []Checkpoint `json:"fired,omitempty"`
	Reopened  []Checkpoint `json:"reopened,omitempty"`
	Advise    []Checkpoint `json:"advise,omitempty"`
	Declared  []Checkpoint `json:"declared,omitempty"`
	Variances []Checkpoint `json:"variances,omitempty"`
	Abandoned []Checkpoint `json:"abandoned,omitempty"`
}

// Checkpoint is an entry of those lists. The last three fields are for Declared.
type Checkpoint struct {
	ID         string `json:"id"`
	Definition string `json:"definition,omitempty"`
	Subject    string `json:"subject,omitempty"`
	Conclusion string `json:"conclusion,omitempty"`
	Revised    *bool  `json:"revised,omitempty"`
	ElapsedMS  *int64 `json:"elapsed_ms,omitempty"`
}
