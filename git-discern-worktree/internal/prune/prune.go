// Package prune finds the tasks that have landed and what earlier runs left behind, and clears them.
package prune

import (
	"context"

	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Pruner prunes one project.
type Pruner struct {
	Project   *project.Project
	Runner    plan.Runner
	Locks     *locks.Set
	Finder    lookup.Finder
	Resources resources.Manager
	Remover   *removal.Remover
	// Contained parks the tasks whose commits another branch holds. Otherwise they are only named.
	Contained bool
}

// Result is what a prune removed, and what it left.
type Result struct {
	Removed []removal.Result `json:"removed"`
	Kept    []Kept           `json:"kept"`
	// Contained are the tasks that --contained parks.
	Contained []Contained `json:"contained,omitempty"`
	// Offer says how to have them parked, if that was not asked for.
	Offer []result.Hint `json:"-"`
	// RecoveryBytes is the size of the saved files that have not expired.
	RecoveryBytes int64 `json:"recovery_bytes"`
	Recoveries    int   `json:"recoveries"`
	// InstallStore is nil while that is empty.
	InstallStore *install.Usage `json:"install_store,omitempty"`
}

// Kept is something that one might expect prune to remove, and why it does not.
type Kept struct {
	ID      string `json:"id"`
	Reason  string `json:"reason"`
	Command string `json:"command,omitempty"`
}

// Job clears one thing. Its failure stops no other job.
type Job struct {
	Steps []plan.Step
	// target is set if the job removes a task.
	target *removal.Target
}

// Plan is what a prune will do. Running it completes its Result.
type Plan struct {
	Jobs   []Job
	Result Result
}

// Steps are those of all jobs.
func (p *Plan) Steps() (steps []plan.Step) {
	for _, job := range p.Jobs {
		steps = append(steps, job.Steps...)
	}
	return steps
}

func (p *Plan) add(step plan.Step) { p.Jobs = append(p.Jobs, Job{Steps: []plan.Step{step}}) }

func (p *Plan) keep(id, reason, command string) {
	p.Result.Kept = append(p.Result.Kept, Kept{id, reason, command})
}

// Plan looks at every worktree, parked task and leftover. It changes nothing.
func (p Pruner) Plan(ctx context.Context) (*Plan, error) {
	p.Project.StepOut()
	if err := p.Remover.Relist(); err != nil {
		return nil, err
	}
	t, refs, err := trunk.Read(p.Project)
	if err != nil {
		return nil, err
	}
	found := &Plan{Result: Result{Removed: []removal.Result{}, Kept: []Kept{}}}
	p.planWorktrees(ctx, found, t)
	p.planParked(ctx, found, t, refs)
	p.planSetupBranch(ctx, found, t, refs)
	p.planOrphans(found)
	p.planReappeared(found)
	p.planExpired(found)
	for _, step := range p.store().TrimSteps() {
		found.add(step)
	}
	p.measureSaved(&found.Result)
	return found, nil
}

func (p Pruner) store() install.Store { return install.StoreOf(p.Project, p.Project.Config) }

// Run carries out every job, and returns their failures as one.
func (p Pruner) Run(ctx context.Context, found *Plan) error {
	var failure *result.Error
	for _, job := range found.Jobs {
		err := plan.Run(ctx, p.Runner, job.Steps...)
		switch {
		case err == nil && job.target != nil:
			found.Result.Removed = append(found.Result.Removed, job.target.Result(p.Project))
		case err == nil:
		case failure == nil:
			failure = verb.Explain(err)
		case ctx.Err() == nil:
			next := verb.Explain(err)
			failure.Message += "\n" + next.Message
			failure.Hints = append(failure.Hints, next.Hints...)
			failure.Diagnostics = append(failure.Diagnostics, next.Diagnostics...)
		}
	}
	if failure != nil {
		failure.Data, failure.Hints = found.Result, append(failure.Hints, p.Project.Stranded()...)
		return failure
	}
	p.measureSaved(&found.Result)
	return nil
}
