// Package reuse spares a run the checks that have passed before with the same inputs, in any checkout.
//
// A pass that is reused wrongly makes a false Proof, while one that is missed costs only time.
// So whatever cannot be known here means that the check runs.
package reuse

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/task"
)

// Check is what was decided about one job of a plan.
type Check struct {
	// Job has Reused set if it need not run.
	Job plan.Job
	// Why says why it runs. It is empty until Explain for a check whose key has no pass.
	Why string
	// UnlessVersionChanged marks a reuse that was forecast without running the version commands.
	UnlessVersionChanged bool

	// key is nil if the check can be neither reused nor stored.
	key *key
	// tools is the digest of what the version commands printed.
	tools string
	// isNarrowed is true if the key covers less than it would on the trunk.
	isNarrowed bool
}

// Decision is about one plan in one checkout.
type Decision struct {
	// Checks are in the plan's order.
	Checks []*Check
	// Warnings name the declarations that turn reuse off.
	Warnings []string

	state *checkout.State
	store store
	keyer keyer
	// stamps are what Watch saw, in order.
	stamps []map[string]stamp
}

// Options say how to decide.
type Options struct {
	// Index spares a git call, if the caller has it.
	Index *checkout.Index
	// Trunk is the trunk's config, or nil.
	Trunk *config.Config
	// Rerun reuses nothing.
	Rerun bool
	// Looking runs no version command.
	Looking bool
	Caller  runner.Caller
}

// Decide finds the checks that need not run. It changes nothing.
func Decide(ctx context.Context, s *checkout.State, p plan.Plan, opts Options) (*Decision, error) {
	d := &Decision{state: s, store: storeIn(s.StateDir())}
	if checks.AnyHasInputs(s.Config) {
		var err error
		if d.keyer, err = newKeyer(s, opts); err != nil {
			return nil, err
		}
	}
	otherSetup := setupUnlikeTrunks(s.Config, opts.Trunk)
	for _, j := range p.Jobs {
		c := &Check{Job: j, Why: cmp.Or(checks.WhyNeverReused(s.Config, j.Selector), otherSetup)}
		if c.Why == "" {
			d.makeKey(ctx, c, opts.Looking)
		}
		if c.key != nil {
			d.lookUp(c, opts)
		}
		d.Checks = append(d.Checks, c)
	}
	d.runWhatOthersBuildOn()
	return d, context.Cause(ctx)
}

func newKeyer(s *checkout.State, opts Options) (k keyer, err error) {
	if k.tree, err = readTree(s, opts.Index); err != nil {
		return k, err
	}
	k.setup = s.Config
	if s.HasFiles() {
		if k.setup, err = task.SetupConfig(s.Project); err != nil {
			return k, err
		}
	}
	k.machine = &machine{root: s.Here.Path, setup: k.setup, tree: k.tree, printed: map[string]string{}}
	if !s.HasFiles() {
		k.machine.home = s.Home()
	}
	k.machine.environ, err = runner.Environment(s, opts.Caller)
	return k, err
}

func (d *Decision) makeKey(ctx context.Context, c *Check, looking bool) {
	made, err := d.keyer.keyOf(c.Job, d.Checks)
	if err == nil && (!looking || len(made.versions) == 0) {
		c.tools, err = d.keyer.machine.versions(ctx, made.versions)
	}
	if err == nil {
		c.key = made
		return
	}
	c.Why = err.Error()
	if _, canBeMended := errors.AsType[*misdeclared](err); canBeMended {
		d.Warnings = append(d.Warnings, c.Job.Label+" is never reused: "+c.Why)
	}
}

func (d *Decision) lookUp(c *Check, opts Options) {
	found, hasFailed := d.store.find(c.Job.Label, c.key.id())
	switch dropped := d.droppedFromTrunk(c, opts.Trunk); {
	case opts.Rerun:
		c.Why = "--rerun reuses nothing"
	case dropped != "":
		c.Why = dropped
	case hasFailed:
		c.Why = "it last failed with these inputs"
	case found == nil:
	case c.tools != "" && c.tools != found.Tools:
		c.Why = "the output of version changed"
	case c.Job.Standard != nil && (found.Value == nil || !standards.Keeps(*c.Job.Standard, *found.Value)):
		c.Why = "its last value does not keep the limit"
	default:
		c.Job.Reused = &plan.Pass{Commit: found.Commit, DurationS: found.DurationS, Value: found.Value}
		c.UnlessVersionChanged = c.tools == ""
	}
}

// runWhatOthersBuildOn takes reuse back from a check whose outputs a running one may use. A stored
// pass leaves no files, and those in the checkout may be missing or from another commit.
func (d *Decision) runWhatOthersBuildOn() {
	for i, c := range slices.Backward(d.Checks) {
		if c.Job.Reused != nil {
			continue
		}
		for _, earlier := range d.Checks[:i] {
			if earlier.Job.Reused != nil && c.Job.BuildsOn(earlier.Job) {
				earlier.Job.Reused, earlier.UnlessVersionChanged = nil, false
				earlier.Why = c.Job.Label + " runs, and builds on it"
			}
		}
	}
}

// Jobs are those of the plan, with the reused ones marked.
func (d *Decision) Jobs() (jobs []plan.Job) {
	for _, c := range d.Checks {
		jobs = append(jobs, c.Job)
	}
	return jobs
}

// FirstToRun is nil if every check is reused.
func (d *Decision) FirstToRun() *Check {
	if i := slices.IndexFunc(d.Checks, func(c *Check) bool { return c.Job.Reused == nil }); i >= 0 {
		return d.Checks[i]
	}
	return nil
}
