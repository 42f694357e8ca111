package runner

import (
	"slices"

	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Result is what became of a plan.
type Result struct {
	Handle string
	// Jobs are in the plan's order.
	Jobs Jobs
	// WaitedMS is the wait for a test slot. It is nil if the run asked for none.
	WaitedMS *int64
}

// Job is what became of one planned job.
type Job struct {
	operation.Job
	Planned plan.Job

	// value is a standard's number, once it has been read.
	value *float64
	// product is set for a standard, and for a job whose output one reads.
	product product
	// usualS is the job's usual duration, or 0 if the logbook has none.
	usualS   float64
	timedOut bool
	// output is the end of a failed job's log, and truncated says that there was more.
	output    string
	truncated bool
}

// Jobs is a list of them.
type Jobs []*Job

// newJob is pending, unless an earlier pass stands in for it.
func newJob(planned plan.Job) *Job {
	j := &Job{Job: operation.Job{Label: planned.Label, State: operation.JobPending}, Planned: planned}
	if planned.Reused == nil {
		return j
	}
	j.State, j.Note, j.value = result.StepOK, planned.Reused.String(), planned.Reused.Value
	if planned.Kind == plan.KindStandard {
		j.Note = j.measurement().ForProof().String() + "; " + j.Note
	}
	return j
}

// WithoutRunning is the result of a plan in which every job is reused.
func WithoutRunning(p plan.Plan) *Result {
	r := &Result{}
	for _, planned := range p.Jobs {
		r.Jobs = append(r.Jobs, newJob(planned))
	}
	return r
}

// AllReused reports a run that had nothing to start.
func (r *Result) AllReused() bool {
	return !slices.ContainsFunc(r.Jobs, func(j *Job) bool { return j.Planned.Reused == nil })
}

// Failed are the labels of the jobs that failed.
func (r *Result) Failed() []string { return r.Jobs.inState(result.StepFailed).labels() }

// FailedStage is the stage of the first job that failed, or empty.
func (r *Result) FailedStage() string {
	if failed := r.Jobs.inState(result.StepFailed); len(failed) > 0 {
		return failed[0].Planned.Stage
	}
	return ""
}

// Measurements has one for each planned standard, measured or not.
func (r *Result) Measurements() (measurements []standards.Measurement) {
	for _, j := range r.Jobs {
		if j.Planned.Kind == plan.KindStandard {
			measurements = append(measurements, j.measurement())
		}
	}
	return measurements
}

// Steps are the jobs as a result lists them.
func (r *Result) Steps() (steps []result.Step) {
	for _, j := range r.Jobs {
		step := j.Planned.Step()
		step.Outcome, step.DurationS, step.OutputPath = j.State, j.DurationS, j.OutputPath
		steps = append(steps, step)
	}
	return steps
}

// Records are the jobs as the run's record stores them.
func (jobs Jobs) Records() []operation.Job {
	records := []operation.Job{}
	for _, j := range jobs {
		records = append(records, j.Job)
	}
	return records
}

func (jobs Jobs) where(wanted func(*Job) bool) Jobs {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *Job) bool { return !wanted(j) })
}

func (jobs Jobs) inState(state string) Jobs {
	return jobs.where(func(j *Job) bool { return j.State == state })
}

func (jobs Jobs) inGroup(group string) Jobs {
	return jobs.where(func(j *Job) bool { return j.Planned.Group() == group })
}

func (jobs Jobs) neededBy(j *Job) Jobs {
	return jobs.where(func(other *Job) bool { return slices.Contains(j.Planned.Needs, other.Planned.Selector) })
}

func (jobs Jobs) labels() (labels []string) {
	for _, j := range jobs {
		labels = append(labels, j.Label)
	}
	return labels
}

func (j *Job) measurement() standards.Measurement {
	return standards.Measurement{Standard: *j.Planned.Standard, Value: j.value, ReusedFrom: j.ReusedFrom()}
}

// Value is a standard's number, or nil.
func (j *Job) Value() *float64 { return j.value }

// ReusedFrom is the commit on which a reused job passed. It is empty for any other.
func (j *Job) ReusedFrom() string {
	if j.Planned.Reused == nil {
		return ""
	}
	return j.Planned.Reused.Commit
}

func (j *Job) ended() bool {
	return j.State != operation.JobPending && j.State != operation.JobWaiting && j.State != operation.JobRunning
}

// Describe words how the job stands, as in "passed after 1.2s".
func (j *Job) Describe() string {
	switch {
	case j.State == operation.JobWaiting || j.Planned.Reused != nil:
		return j.Note
	case j.State == operation.JobRunning && j.usualS >= 1:
		return "started, usually " + text.Seconds(j.usualS)
	case j.State == operation.JobRunning:
		return "started"
	}
	words := StateWords(j.State)
	if !j.StartedAt.IsZero() {
		words += " after " + text.Seconds(j.DurationS)
	}
	if j.Note != "" {
		words += " (" + j.Note + ")"
	}
	return words
}

// StateWords is a job's state as a person is told it. JSON and records keep the state itself.
func StateWords(state string) string {
	switch state {
	case result.StepOK:
		return "passed"
	case result.StepSkipped:
		return "not run"
	}
	return state
}
