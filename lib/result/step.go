package result

// Plan is what a dry run would have done.
type Plan struct {
	Title   string   `json:"title"`
	Details []string `json:"details"`
	Steps   []Step   `json:"steps"`
}

// The outcomes of a step.
const (
	StepOK        = "ok"
	StepFailed    = "failed"
	StepSkipped   = "skipped"
	StepCancelled = "cancelled"
)

// Step is one part of a verb's work.
type Step struct {
	Kind string `json:"kind"`
	// Label goes into the logbook, so it is a name and never a command.
	Label       string `json:"label"`
	Disposition string `json:"disposition"`
	// Note says what the step does, or why it is skipped.
	Note  string `json:"note,omitempty"`
	Group string `json:"group,omitempty"`

	Outcome string `json:"outcome,omitempty"`
	// Advisory steps may fail without failing the verb.
	Advisory   bool    `json:"advisory,omitempty"`
	DurationS  float64 `json:"duration_s,omitempty"`
	OutputPath string  `json:"output_path,omitempty"`
	// ReusedFrom is the commit whose pass stands in for a check that did not run.
	ReusedFrom string `json:"reused_from,omitempty"`
}

// Diagnostic is a command of the project's that failed.
type Diagnostic struct {
	Tool         string `json:"tool"`
	Severity     string `json:"severity"`
	Message      string `json:"message"`
	ReproduceCmd string `json:"reproduce_cmd"`
	Output       string `json:"output,omitempty"`
	Truncated    bool   `json:"truncated,omitempty"`
	OutputPath   string `json:"output_path,omitempty"`
}
