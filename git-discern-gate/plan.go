package main

import (
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/operation"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/verb"
)

// The groups of a run, in order. Fixers take turns; the jobs of the others run side by side.
const (
	fixGroup   = "Fix"
	buildGroup = "Build"
	checkGroup = "Check & test"
)

// The kinds of job.
const (
	plainJob    = "job"
	scopeGate   = "scope-gate"
	measurement = "standard"
)

// job is one command of a plan, and what became of it.
type job struct {
	operation.Job
	kind, stage, command string
	// timeout is in seconds, and 0 means none.
	timeout int
	// standard is set for a measurement, and value once that has been read.
	standard *config.Standard
	value    *float64
	// usualS is 0 without a history.
	usualS float64

	timedOut bool
	// output is the end of a failed job's log.
	output    string
	truncated bool
}

func pending(label string) operation.Job {
	return operation.Job{Label: label, State: operation.JobPending}
}

func jobsOf(c *config.Config, stages ...string) (jobs []*job) {
	for _, j := range c.Jobs {
		if slices.Contains(stages, j.Stage) {
			jobs = append(jobs, &job{Job: pending(j.Name), kind: plainJob, stage: j.Stage, command: j.Run, timeout: j.Timeout})
		}
	}
	return jobs
}

func gatesOf(changed scope.Impact) (jobs []*job) {
	for _, s := range changed.Changed {
		if s.Gate != "" {
			jobs = append(jobs, &job{Job: pending(proof.ScopeLabel + s.Name), kind: scopeGate, stage: "scope_gates", command: s.Gate, timeout: s.Timeout})
		}
	}
	return jobs
}

func measurementsOf(standards []config.Standard) (jobs []*job) {
	for _, s := range standards {
		jobs = append(jobs, &job{
			Job: pending(proof.StandardLabel + s.Name), kind: measurement, stage: "standards", command: s.Run, timeout: s.Timeout, standard: &s,
		})
	}
	return jobs
}

// wholeGate is the plan of `done`.
func wholeGate(c *config.Config, changed scope.Impact, standards []config.Standard) []*job {
	return slices.Concat(jobsOf(c, "fix", "build", "check", "test"), gatesOf(changed), measurementsOf(standards))
}

func (j *job) group() string {
	switch j.stage {
	case "fix":
		return fixGroup
	case "build":
		return buildGroup
	}
	return checkGroup
}

func (j *job) needsSlot() bool { return j.stage == "test" || j.kind == measurement }

func (j *job) step() result.Step {
	return result.Step{
		Kind: j.kind, Label: j.Label, Disposition: "run", Note: j.command, Group: j.group(),
		Outcome: j.State, DurationS: j.DurationS, OutputPath: j.OutputPath,
	}
}

func where(jobs []*job, wanted func(*job) bool) []*job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !wanted(j) })
}

func inState(jobs []*job, state string) []*job {
	return where(jobs, func(j *job) bool { return j.State == state })
}

func labels(jobs []*job) []string {
	names := []string{}
	for _, j := range jobs {
		names = append(names, j.Label)
	}
	return names
}

// preview shows a plan. With a reason to skip, no job of it would run.
func preview(title string, jobs []*job, skip string, details ...string) verb.Report {
	var actions []verb.Action
	for _, j := range jobs {
		action := verb.Action{Kind: j.kind, Label: j.Label, Note: skip}
		if skip == "" {
			action.Note, action.Do = j.command, func() error { return nil }
		}
		actions = append(actions, action)
	}
	report := verb.Preview(title, actions, details...)
	for i, j := range jobs {
		report.Plan.Steps[i].Group = j.group()
	}
	return report
}
