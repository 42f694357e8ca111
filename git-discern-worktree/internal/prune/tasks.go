package prune

import (
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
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
	for _, checkout := range p.Remover.Checkouts {
		switch {
		case checkout.Main || interrupted[checkout.Name()] || task.IsBusy(p.Project, checkout.Name()):
		case task.HalfAdded(checkout):
			found.add(p.Remover.DiscardHalfAddedStep(checkout))
		case task.IsTemporary(checkout):
			p.planTemporary(found, checkout)
		case checkout.Head != "" && checkout.Branch != t.Name && len(t.Tips()) > 0:
			if err := p.planTask(ctx, found, checkout, t); err != nil {
				found.keep(task.ID(p.Project, checkout), "it cannot be judged: "+err.Error(),
					verb.Explain(err).Hints[0].Command)
			}
		}
	}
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
func (p Pruner) planTask(ctx context.Context, found *Plan, checkout project.Checkout, t trunk.Trunk) error {
	id := task.ID(p.Project, checkout)
	if commits, err := landed.Missing(ctx, p.Project, checkout.Head, t); err != nil || commits > 0 {
		return err
	}
	metadata, _ := task.ReadMetadata(checkout)
	started, err := landed.HasStarted(checkout, metadata)
	switch {
	case err != nil:
		return err
	case !started:
		found.keep(id, "it has not started", "")
		return nil
	case !task.IsReady(checkout):
		found.keep(id, "it has landed, but is not ours to remove", cmdline.Worktree("drop", id))
		return nil
	case !checkout.Linked() && !checkout.Locked:
		advice := p.Project.LinkAdvice(checkout)
		found.keep(id, "it has landed, but is not where git left it. "+advice.Text, advice.Command)
		return nil
	}
	target := p.Remover.Inspect(checkout, recovery.ByPrune)
	if work := target.UnsavedWork(); work != nil {
		found.keep(id, "its commits have landed, but "+work.Message, checkout.GitCommand("status"))
		return nil
	}
	if failure := p.Remover.Obstacle(target); failure != nil {
		found.keep(id, "it has landed, but "+failure.Message, failure.Hints[0].Command)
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

// noteParked names the parked tasks that have landed, and those that status does not show since
// they cannot be resumed.
func (p Pruner) noteParked(ctx context.Context, found *Plan, t trunk.Trunk, refs map[string]git.Ref) {
	parked, _ := p.Finder.Resumable(refs)
	for _, other := range parked {
		if !other.Task.Started || len(t.Tips()) == 0 {
			continue
		}
		commits, err := landed.Missing(ctx, p.Project, refs[git.Heads+other.Branch].ID, t)
		if err == nil && commits == 0 {
			found.keep(other.ID, "it has landed, but is parked", cmdline.Worktree("drop", other.ID))
		}
	}
	resumable := map[string]bool{}
	for _, other := range parked {
		resumable[other.Recovery] = true
	}
	for _, saved := range p.Finder.Restorable() {
		if !saved.IsParked() || resumable[saved.Name] {
			continue
		}
		fate := "belongs to another task now"
		if holder := project.Holder(p.Remover.Checkouts, saved.Branch); holder != nil {
			fate = "is checked out in " + holder.Path
		} else if refs[git.Heads+saved.Branch].ID == "" {
			fate = "is gone"
		}
		found.keep(saved.ID, "its files are kept until you restore or drop it: it was parked on "+saved.Branch+
			", which "+fate, cmdline.Worktree("restore", saved.Name))
	}
}
