// Package plan says, as plain data, which commands a run is made of and in what order.
// A dry run prints a Plan, and package runner carries out the same one.
package plan

import (
	"slices"

	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/scope"
)

// The groups of a run, in order. Fixers run one at a time; the jobs of the other groups run side by side.
const (
	FixGroup   = "Fix"
	BuildGroup = "Build"
	CheckGroup = "Check & test"
)

// The kinds of job, as a result's steps give them.
const (
	KindJob       = "job"
	KindScopeGate = "scope-gate"
	KindStandard  = "standard"
)

// DoneName is the Name of the whole gate's plan, which is made only once the checkout is locked.
const DoneName = "done"

// Plan is one run.
type Plan struct {
	// Name is what the run's record and the checkout's lock call it. Nothing is decided by it.
	Name string
	// Jobs are in the order of their groups.
	Jobs []Job
	// FailFast lets a failure cancel the other jobs of its group.
	FailFast bool
}

// Job is one command.
type Job struct {
	Label, Kind, Command string
	// Stage is that of the config, or else "scope_gates" or "standards".
	Stage string
	// Timeout is in seconds, and 0 means none.
	Timeout int
	// Standard is set for KindStandard.
	Standard *config.Standard
}

// Done plans the whole gate. standards replace the selection's, since theirs are the limits in force.
func Done(c *config.Config, selected checks.Selection, standards []config.Standard) Plan {
	jobs := slices.Concat(configured(selected.Jobs), scopeGates(selected.ScopeGates), measurements(standards))
	return Plan{Name: DoneName, Jobs: jobs, FailFast: c.Gate.FailFast}
}

// Prepare plans the fix and check stages.
func Prepare(c *config.Config) Plan {
	return Plan{Name: "prepare", Jobs: inStages(c, "fix", "check"), FailFast: c.Gate.FailFast}
}

// Test plans the test stage.
func Test(c *config.Config) Plan {
	return Plan{Name: "test", Jobs: inStages(c, "test"), FailFast: c.Gate.FailFast}
}

// Standards plans measurements after the builds, since a number may come from what a build leaves.
// It never fails fast: whoever asks for the numbers wants them all.
func Standards(c *config.Config, standards []config.Standard) Plan {
	return Plan{Name: "standards", Jobs: append(inStages(c, "build"), measurements(standards)...)}
}

// inStages is a part of what `done` would run, whatever the change.
func inStages(c *config.Config, stages ...string) []Job {
	jobs := configured(checks.Select(c, scope.Impact{}, nil).Jobs)
	return slices.DeleteFunc(jobs, func(j Job) bool { return !slices.Contains(stages, j.Stage) })
}

func configured(declared []config.Job) (jobs []Job) {
	for _, j := range declared {
		jobs = append(jobs, Job{Label: j.Name, Kind: KindJob, Stage: j.Stage, Command: j.Run, Timeout: j.Timeout})
	}
	return jobs
}

func scopeGates(scopes []config.Scope) (jobs []Job) {
	for _, s := range scopes {
		jobs = append(jobs, Job{
			Label: proof.ScopeLabel + s.Name, Kind: KindScopeGate, Stage: "scope_gates",
			Command: s.Gate, Timeout: s.Timeout,
		})
	}
	return jobs
}

func measurements(standards []config.Standard) (jobs []Job) {
	for _, s := range standards {
		jobs = append(jobs, Job{
			Label: proof.StandardLabel + s.Name, Kind: KindStandard, Stage: "standards",
			Command: s.Run, Timeout: s.Timeout, Standard: &s,
		})
	}
	return jobs
}

// Count is the number of jobs in a group.
func (p Plan) Count(group string) (n int) {
	for _, j := range p.Jobs {
		if j.Group() == group {
			n++
		}
	}
	return n
}

// Group is the group that the job runs in.
func (j Job) Group() string {
	switch j.Stage {
	case "fix":
		return FixGroup
	case "build":
		return BuildGroup
	}
	return CheckGroup
}

// NeedsSlot reports whether the job waits for one of the test slots that all checkouts share.
func (j Job) NeedsSlot() bool { return j.Stage == "test" || j.Kind == KindStandard }

// Step is the job as a result lists it, without an outcome.
func (j Job) Step() result.Step {
	return result.Step{Kind: j.Kind, Label: j.Label, Disposition: "run", Note: j.Command, Group: j.Group()}
}
