// Package plan says, as plain data, which commands a run is made of and in what order.
// A dry run prints a Plan, and package runner carries out the same one.
package plan

import (
	"slices"

	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/proof"
	"git-discern/lib/result"
)

// The groups of a run, in order. Fixers run one at a time. The jobs of the other groups
// run side by side, except that each waits for those that it needs.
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
	// Jobs are in the order of their groups, and each comes after those that it needs.
	Jobs []Job
	// FailFast lets a failure cancel the other jobs of its group.
	FailFast bool
}

// Job is one check: a job of the config, a scope's gate, or a standard.
type Job struct {
	Label, Kind, Command string
	// Selector is the name by which other jobs need this one.
	Selector string
	config.Dependencies
	// Stage is that of the config, or else "scope_gates" or "standards".
	Stage string
	// Timeout is in seconds, and 0 means none.
	Timeout int
	// Generated are the patterns of what a generator writes.
	Generated []string
	// Standard is set for KindStandard.
	Standard *config.Standard
	// Reused is set if an earlier pass stands in for the job, which then does not run.
	Reused *Pass
}

// Pass is an earlier run of a job.
type Pass struct {
	Commit    string
	DurationS float64
	// Value is a standard's number.
	Value *float64
}

// String is the note of a job that is reused.
func (p Pass) String() string { return "reused from " + git.ShortID(p.Commit) }

// Done plans the whole gate. standards replace the selection's, since theirs are the limits in force.
func Done(c *config.Config, selected checks.Selection, standards []config.Standard) Plan {
	jobs := slices.Concat(configured(selected.Jobs), scopeGates(selected.ScopeGates), measurements(standards))
	return Plan{Name: DoneName, Jobs: withNeeds(c, jobs), FailFast: c.Gate.FailFast}
}

// Prepare plans the fix and check stages.
func Prepare(c *config.Config) Plan {
	return Plan{Name: "prepare", Jobs: withNeeds(c, inStages(c, "fix", "check")), FailFast: c.Gate.FailFast}
}

// Test plans the test stage.
func Test(c *config.Config) Plan {
	return Plan{Name: "test", Jobs: withNeeds(c, inStages(c, "test")), FailFast: c.Gate.FailFast}
}

// Standards plans measurements after the builds, since a number may come from what a build leaves.
// It never fails fast: whoever asks for the numbers wants them all.
func Standards(c *config.Config, standards []config.Standard) Plan {
	return Plan{Name: "standards", Jobs: withNeeds(c, append(inStages(c, "build"), measurements(standards)...))}
}

// inStages is a part of what `done` would run, whatever the change.
func inStages(c *config.Config, stages ...string) []Job {
	return slices.DeleteFunc(configured(c.Jobs), func(j Job) bool { return !slices.Contains(stages, j.Stage) })
}

// withNeeds gives the jobs their dependencies, adds the checks that they need, and puts all in order.
func withNeeds(c *config.Config, wanted []Job) (jobs []Job) {
	known := map[string]Job{}
	for _, j := range slices.Concat(configured(c.Jobs), scopeGates(c.Scopes), measurements(c.Standards), wanted) {
		j.Dependencies = c.Dependencies[j.Selector]
		for _, generator := range c.Generators {
			if j.Label == config.GeneratorLabel+generator.Name {
				j.Generated = generator.Paths
			}
		}
		known[j.Selector] = j
	}
	var selectors []string
	for _, j := range wanted {
		selectors = append(selectors, j.Selector)
	}
	for _, selector := range c.WithNeeds(selectors...) {
		// `impact` also plans for a config with an unknown need, which the gate would refuse.
		if j, isKnown := known[selector]; isKnown {
			jobs = append(jobs, j)
		}
	}
	slices.SortStableFunc(jobs, func(a, b Job) int { return a.Turn() - b.Turn() })
	return jobs
}

func configured(declared []config.Job) (jobs []Job) {
	for _, j := range declared {
		jobs = append(jobs, Job{
			Label: j.Name, Selector: j.Selector(), Kind: KindJob, Stage: j.Stage, Command: j.Run, Timeout: j.Timeout,
		})
	}
	return jobs
}

func scopeGates(scopes []config.Scope) (jobs []Job) {
	for _, s := range scopes {
		jobs = append(jobs, Job{
			Label: proof.ScopeLabel + s.Name, Selector: s.Selector(), Kind: KindScopeGate, Stage: "scope_gates",
			Command: s.Gate, Timeout: s.Timeout,
		})
	}
	return jobs
}

func measurements(standards []config.Standard) (jobs []Job) {
	for _, s := range standards {
		jobs = append(jobs, Job{
			Label: proof.StandardLabel + s.Name, Selector: s.Selector(), Kind: KindStandard, Stage: "standards",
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

// Turn is the place of the job's group among the groups.
func (j Job) Turn() int { return slices.Index([]string{FixGroup, BuildGroup, CheckGroup}, j.Group()) }

// BuildsOn reports whether the job may use what a job before it in the plan leaves behind.
func (j Job) BuildsOn(earlier Job) bool { return j.declared().BuildsOn(earlier.declared()) }

func (j Job) declared() checks.Declared {
	return checks.Declared{Selector: j.Selector, Label: j.Label, Stage: j.Stage, Needs: j.Needs}
}

// NeedsSlot reports whether the job waits for one of the test slots that all checkouts share.
func (j Job) NeedsSlot() bool { return j.Stage == "test" || j.Kind == KindStandard }

// Step is the job as a result lists it, without an outcome.
func (j Job) Step() result.Step {
	step := result.Step{Kind: j.Kind, Label: j.Label, Disposition: "run", Note: j.Description(), Group: j.Group()}
	if j.Reused != nil {
		step.Disposition, step.Note, step.ReusedFrom = "skip", j.Reused.String(), j.Reused.Commit
	}
	return step
}

// Description is the job's command. A standard's says too where its number is read from.
func (j Job) Description() string {
	s := j.Standard
	if s == nil || s.Producer+s.Extract == "" {
		return j.Command
	}
	source := "the output of " + s.Producer + s.Run
	if s.Artifact != "" {
		source = s.Artifact + ", after " + s.Producer + s.Run
	}
	if s.Extract == "" {
		return "read from " + source
	}
	return s.Extract + ", on " + source
}
