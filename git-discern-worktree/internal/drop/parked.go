package drop

import (
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// planParked drops a task that could be resumed, whose branch is at head.
func (p Planner) planParked(
	ctx context.Context, request Request, parked *task.Parked, head string, t trunk.Trunk,
) (Plan, error) {
	saved, err := p.Finder.SavedWith(parked)
	if err != nil {
		return Plan{}, err
	}
	saved.DeletesBranch = parked.Task.MadeBranch == parked.Branch
	return p.planSaved(ctx, request, saved, head, t)
}

// planSaved drops a parked task by its record, be its branch there or not.
func (p Planner) planSaved(
	ctx context.Context, request Request, saved *recovery.Record, head string, t trunk.Trunk,
) (Plan, error) {
	if !request.Force && saved.HoldsUnfinishedWork() {
		return Plan{}, result.Errorf(result.DirtyWorktree, "%s was parked with uncommitted work", saved.ID).
			Hint("Bring it back, to see that.", cmdline.Worktree("restore", saved.ID)).
			Hint("To drop it all the same, with that saved for 30 days:", cmdline.Worktree("drop", "--force", saved.ID))
	}
	if !request.Force {
		if err := p.requireLanded(ctx, saved.ID, head, t); err != nil {
			return Plan{}, err
		}
	}
	if err := p.Remover.Relist(); err != nil {
		return Plan{}, err
	}
	saved.Landed = !request.Force
	steps := []plan.Step{p.Remover.DropParkedStep(saved, head)}
	return Plan{"Drop " + saved.ID, steps, &removal.Target{Saved: saved}}, nil
}
