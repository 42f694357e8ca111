package prune

import (
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/landed"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func (p Pruner) planWorktrees(ctx context.Context, found *Plan, t trunk.Trunk) {
	interrupted := map[string]bool{}
	for _, journal := range p.Finder.Interrupted() {
		interrupted[journal.GitName] = true
		found.add(p.Remover.ResumeStep(journal))
	}
	var tasks []project.Checkout
	for _, checkout := range p.Remover.Checkouts {
		switch {
		case checkout.Main || interrupted[checkout.Name()] || task.IsBusy(p.Project, checkout.Name()):
		case task.HalfAdded(checkout):
			found.add(p.Remover.DiscardHalfAddedStep(checkout))
		case task.IsTemporary(checkout):
			p.planTemporary(found, checkout)
		case checkout.Head != "" && checkout.Branch != t.Name && len(t.Tips()) > 0:
			tasks = append(tasks, checkout)
		}
	}
	for i, verdict := range p.judge(ctx, tasks, t) {
		if err := p.planTask(found, tasks[i], verdict); err != nil {
			found.keep(task.ID(p.Project, tasks[i]), "it cannot be judged: "+err.Error(),
				verb.Explain(err).Hints[0].Command)
		}
	}
}

// judge asks about all tasks at once. If that fails it asks about each, so that one damaged commit keeps only its task.
func (p Pruner) judge(ctx context.Context, tasks []project.Checkout, t trunk.Trunk) []landed.Verdict {
	var heads []string
	for _, checkout := range tasks {
		heads = append(heads, checkout.Head)
	}
	verdicts, err := landed.Judge(ctx, p.Project, t, heads...)
	if err == nil {
		return verdicts
	}
	verdicts = make([]landed.Verdict, len(heads))
	for i, head := range heads {
		verdicts[i].Missing, verdicts[i].Err = landed.Missing(ctx, p.Project, head, t)
	}
	return verdicts
}

func (p Pruner) planTemporary(found *Plan, checkout project.Checkout) {
	if metadata, _ := task.ReadMetadata(checkout); lock.Held(metadata.OwnerLock) {
		return
	}
	if failure := p.Remover.ObstacleToDiscard(checkout); failure != nil {
		found.keep(checkout.Name(), "its run has ended, but "+failure.Message, failure.Hints[0].Command)
		return
	}
	found.add(p.Remover.DiscardStep(checkout, false))
}

// planTask plans the removal of a worktree that was set up, is clean, and whose work has landed.
func (p Pruner) planTask(found *Plan, checkout project.Checkout, verdict landed.Verdict) error {
	id := task.ID(p.Project, checkout)
	if verdict.Err != nil {
		return verdict.Err
	}
	if verdict.Missing > 0 {
		return p.planContained(found, checkout)
	}
	metadata, _ := task.ReadMetadata(checkout)
	started, err := landed.HasStarted(checkout, metadata)
	switch {
	case err != nil:
		return err
	case !started:
		found.keep(id, "it has not started", "")
		return nil
	case !checkout.Linked() && !checkout.Locked:
		advice := p.Project.LandedLinkAdvice(checkout)
		found.keep(id, "it has landed, but is not where git left it. "+advice.Text, advice.Command)
		return nil
	}
	target := p.Remover.Inspect(checkout, recovery.ByPrune)
	target.Landed = true
	if work := target.UnsavedWork(); work != nil {
		found.keep(id, "its commits have landed, but "+work.Message, checkout.GitCommand("status"))
		return nil
	}
	if failure := p.Remover.Obstacle(target); failure != nil {
		found.keep(id, "it has landed, but "+failure.Message, failure.Hints[0].Command)
		return nil
	}
	if !task.IsReady(checkout) {
		found.keep(id, "it has landed, but is not ours to remove", cmdline.Worktree("drop", id))
		return nil
	}
	steps, err := p.Remover.Steps(target)
	if err != nil {
		return err
	}
	check := plan.Step{Kind: "git", Label: "check", Note: id + " is still landed and clean", Effect: recheck{p, target}}
	found.Jobs = append(found.Jobs, Job{Steps: append([]plan.Step{check}, steps...), target: target})
	return nil
}

// recheck comes before a task's removal, since the plan may be old by then, and resources cannot be brought back.
type recheck struct {
	pruner Pruner
	target *removal.Target
}

func (r recheck) Apply(ctx context.Context) error {
	if err := r.pruner.Locks.Worktree(ctx, r.target.Checkout.Name()); err != nil {
		return err
	}
	if err := lookup.RequireFolder(r.pruner.Project, r.target.Checkout); err != nil {
		return err
	}
	return r.pruner.Remover.LookAgain(r.target)
}
