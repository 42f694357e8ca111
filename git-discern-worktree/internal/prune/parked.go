package prune

import (
	"cmp"
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// planParked is for the parked tasks that have landed, and names those that status does not show since
// they cannot be resumed.
func (p Pruner) planParked(ctx context.Context, found *Plan, t trunk.Trunk, refs map[string]git.Ref) {
	parked, _ := p.Finder.Resumable(refs)
	resumable := map[string]bool{}
	for _, other := range parked {
		resumable[other.Recovery] = true
		if other.Task.Started && !other.Uncommitted && len(t.Tips()) > 0 {
			p.planResumable(ctx, found, other, t, refs)
		}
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

// planResumable removes a landed task if prune parked it. One that its owner parked is only named.
func (p Pruner) planResumable(
	ctx context.Context, found *Plan, parked *task.Parked, t trunk.Trunk, refs map[string]git.Ref,
) {
	head := refs[git.Heads+parked.Branch].ID
	saved, err := p.Finder.SavedWith(parked)
	if err != nil || saved.ContainedIn == "" {
		if p.hasLanded(ctx, head, t) {
			found.keep(parked.ID, "it has landed, but is parked", cmdline.Worktree("drop", parked.ID))
		}
		return
	}
	if !p.hasLanded(ctx, head, t) && !p.hasLandedWithin(ctx, head, p.tipsOf(saved.ContainedIn, refs), t) {
		return
	}
	saved.Landed, saved.DeletesBranch = true, parked.Task.MadeBranch == parked.Branch
	check := plan.Step{Unlisted: true, Effect: requireParked{p, saved}}
	found.Jobs = append(found.Jobs, Job{
		Steps: []plan.Step{check, p.Remover.DropParkedStep(saved, head)}, target: &removal.Target{Saved: saved},
	})
}

// hasLanded says no if it cannot tell.
func (p Pruner) hasLanded(ctx context.Context, head string, t trunk.Trunk) bool {
	commits, err := landed.Missing(ctx, p.Project, head, t)
	return err == nil && commits == 0
}

// hasLandedWithin finds work that reached the trunk in the squash of a longer branch, and so has no copy of its own.
func (p Pruner) hasLandedWithin(ctx context.Context, head string, containers []string, t trunk.Trunk) bool {
	for _, tip := range containers {
		if holds, _ := p.Project.Repo().Contains(tip, head); holds && p.hasLanded(ctx, tip, t) {
			return true
		}
	}
	return false
}

// tipsOf lists where a branch is, and where it was at each removal of its task.
// If that task was parked as contained too, it goes on with the container's.
func (p Pruner) tipsOf(branch string, refs map[string]git.Ref) (tips []string) {
	records := p.Finder.Saved()
	for seen := map[string]bool{"": true}; !seen[branch]; {
		seen[branch] = true
		if tip := refs[git.Heads+branch].ID; tip != "" {
			tips = append(tips, tip)
		}
		next := ""
		for _, saved := range records {
			if saved.Branch == branch && saved.Head != "" {
				tips, next = append(tips, saved.Head), cmp.Or(next, saved.ContainedIn)
			}
		}
		branch = next
	}
	return tips
}

// requireParked refuses a task that was resumed since the plan was made.
type requireParked struct {
	pruner Pruner
	saved  *recovery.Record
}

func (r requireParked) Apply(context.Context) error {
	parked, err := task.ParkedFormat.Read(task.ParkedPath(r.pruner.Project, r.saved.Branch))
	if err == nil && (parked == nil || parked.Recovery != r.saved.Name) {
		return result.Errorf(result.PreconditionFailed, "%s was resumed meanwhile, and stays", r.saved.ID)
	}
	return err
}
