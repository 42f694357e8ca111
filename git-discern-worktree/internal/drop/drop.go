// Package drop decides whether the task that a user names may be dropped or parked, and plans that.
// Package removal does the work.
package drop

import (
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

const slugDetachedHead result.Slug = "detached_head"

// Planner plans for the tasks of one project.
type Planner struct {
	Project *project.Project
	Runner  plan.Runner
	Locks   *locks.Set
	Finder  lookup.Finder
	Remover *removal.Remover
	// FindTask finds a live task's worktree, and refuses the main checkout.
	FindTask func(name string) (project.Checkout, error)
}

// Request names a task to remove.
type Request struct {
	Name string
	// By is recovery.ByDrop or recovery.ByPark.
	By string
	// Force takes work that is not committed or has not landed, and saves it.
	Force bool
}

// Plan removes one task.
type Plan struct {
	Title string
	Steps []plan.Step
	// Target is the task. Once the steps have run, its Saved is nil only for a temporary worktree.
	Target *removal.Target
}

// Plan is for whatever the name fits best: a worktree, a removal that was killed, or a parked task.
func (p Planner) Plan(ctx context.Context, request Request) (Plan, error) {
	checkout, findErr := p.findLive(request.Name)
	if journal := p.findInterrupted(request.Name, checkout, findErr); journal != nil {
		resume := p.Remover.ResumeStep(journal)
		if journal.HasBegun(p.Project) {
			p.Project.StepOut()
			return Plan{"Finish removing " + journal.ID, []plan.Step{resume}, &removal.Target{Saved: journal}}, nil
		}
		// That removal touched nothing. Its journal goes, and the task is judged afresh.
		if !p.Runner.DryRun() {
			if err := resume.Effect.Apply(ctx); err != nil {
				return Plan{}, err
			}
		}
	}
	t, refs, err := trunk.Read(p.Project)
	if err != nil {
		return Plan{}, err
	}
	parked, err := p.Finder.Parked(request.Name, refs)
	switch {
	case err != nil:
		return Plan{}, err
	case parked != nil && request.By == recovery.ByDrop:
		return p.planParked(ctx, request, parked, refs[git.Heads+parked.Branch].ID, t)
	case parked != nil:
		return Plan{}, result.Errorf(result.PreconditionFailed, "%s is parked already", parked.ID).
			Hint("Resume it.", cmdline.Resume(parked.ID))
	case findErr == nil:
		return p.planWorktree(ctx, request, checkout, t)
	case request.By == recovery.ByDrop && verb.Explain(findErr).Slug == result.UnknownTarget:
		// It may be parked on a branch that has gone since.
		if saved, _ := lookup.Removal(p.Finder.Restorable(), request.Name); saved != nil && saved.IsParked() {
			return p.planSaved(ctx, request, saved, saved.Head, t)
		}
	}
	return Plan{}, findErr
}

// findLive refuses a name that fits a removed task better. Otherwise a second
// "drop x" would take another task, which merely has x in its id.
func (p Planner) findLive(name string) (project.Checkout, error) {
	checkout, err := p.FindTask(name)
	if err != nil || !p.Finder.MeansRemoved(name, checkout) {
		return checkout, err
	}
	if err := p.Finder.ExplainRemoved(name); err != nil {
		return checkout, err
	}
	return checkout, result.Errorf(result.UnknownTarget, "%q has no worktree", name).
		Hint("See which tasks do.", "git worktree list")
}

// findInterrupted returns the journal of the checkout's removal, or without a checkout that of the
// task that name means.
func (p Planner) findInterrupted(name string, checkout project.Checkout, findErr error) *recovery.Record {
	journals := p.Finder.Interrupted()
	if len(journals) == 0 {
		return nil
	}
	isIt := func(journal *recovery.Record) bool { return journal.GitName == checkout.Name() }
	if findErr != nil {
		meant, _ := lookup.Removal(journals, name)
		isIt = func(journal *recovery.Record) bool { return journal == meant }
	}
	if i := slices.IndexFunc(journals, isIt); i >= 0 {
		return journals[i]
	}
	return nil
}

func (p Planner) planWorktree(
	ctx context.Context, request Request, checkout project.Checkout, t trunk.Trunk,
) (Plan, error) {
	if err := p.Locks.Worktree(ctx, checkout.Name()); err != nil {
		return Plan{}, err
	}
	p.Project.StepOut()
	if task.IsTemporary(checkout) {
		steps := []plan.Step{p.Remover.DiscardStep(checkout, false)}
		return Plan{"Drop " + checkout.Name(), steps, &removal.Target{Checkout: checkout, ID: checkout.Name()}}, nil
	}
	if err := p.Remover.Relist(); err != nil {
		return Plan{}, err
	}
	target := p.Remover.Inspect(checkout, request.By)
	target.Force = request.Force
	if err := p.requireRemovable(ctx, target, t); err != nil {
		return Plan{}, err
	}
	target.Landed = request.By == recovery.ByDrop && !request.Force
	steps, err := p.Remover.Steps(target)
	if request.By == recovery.ByPark {
		return Plan{"Park " + target.ID, steps, target}, err
	}
	return Plan{"Drop " + target.ID, steps, target}, err
}

func (p Planner) requireRemovable(ctx context.Context, target *removal.Target, t trunk.Trunk) error {
	if failure := p.Remover.Obstacle(target); failure != nil {
		return failure
	}
	if failure := p.Remover.Refusal(target); failure != nil {
		return failure
	}
	switch id, checkout := target.ID, target.Checkout; {
	case target.By != recovery.ByPark && target.Force:
	case target.By != recovery.ByPark:
		return p.requireLanded(ctx, id, checkout.Head, t)
	case checkout.Branch == "" && checkout.Stopped().Kind != "":
		return result.Errorf(slugDetachedHead, "%s is on no branch until its git %s has ended", id,
			checkout.Stopped().Kind).Hint("Finish or abort that first.", checkout.GitCommand("status"))
	case checkout.Branch == "":
		return result.Errorf(slugDetachedHead, "%s is on no branch, and parking keeps only a branch", id).
			Hint("Give it one.", checkout.GitCommand("switch", "--create",
				p.Project.Config.Repository.BranchPrefix+id+"-work"))
	case checkout.Branch == t.Name:
		return result.Errorf(result.PreconditionFailed, "%s holds the trunk, which is no task", id).
			Hint("Remove the worktree instead.", cmdline.Worktree("drop", id))
	}
	return nil
}

func (p Planner) requireLanded(ctx context.Context, id, head string, t trunk.Trunk) error {
	var failure *result.Error
	switch commits, err := landed.Missing(ctx, p.Project, head, t); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(t.Tips()) == 0:
		failure = result.Errorf(result.NoTrunk, "there is no trunk to tell whether %s has landed", id)
	case err != nil:
		failure = result.Errorf(result.ReadFailed, "cannot tell whether %s has landed: %w", id, err)
	case commits > 0:
		failure = result.Errorf(result.PreconditionFailed, "%s has %s that the trunk lacks", id,
			text.Count(commits, "commit"))
	default:
		return nil
	}
	return failure.Hint("To drop it all the same, with that saved for 30 days:",
		cmdline.Worktree("drop", "--force", id))
}
