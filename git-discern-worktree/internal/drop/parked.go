package drop

import (
	"context"
	"time"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/project"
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
	if head != saved.Head {
		// These commits stand on the old head. The files themselves are saved too.
		saved.Staged, saved.Uncommitted = "", ""
	}
	saved.Head, saved.DeletesBranch = head, parked.Task.MadeBranch == parked.Branch
	if err := saved.SaveBranchConfig(p.Project.Repo()); err != nil {
		return Plan{}, err
	}
	return p.planSaved(ctx, request, saved, t)
}

// planSaved turns a parked task's record, which is kept for good, into one that is kept for 30 days.
func (p Planner) planSaved(ctx context.Context, request Request, saved *recovery.Record, t trunk.Trunk) (Plan, error) {
	if !request.Force {
		if err := p.requireLanded(ctx, saved.ID, saved.Head, t); err != nil {
			return Plan{}, err
		}
	}
	if err := p.Remover.Relist(); err != nil {
		return Plan{}, err
	}
	saved.RemovedBy, saved.RemovedAt = recovery.ByDrop, time.Now().UTC()
	step := plan.Step{
		Kind: "git", Label: "remove", Note: "the parked task " + saved.ID,
		Effect: dropParked{p.Project, p.Remover, saved},
	}
	return Plan{"Drop " + saved.ID, []plan.Step{step}, &removal.Target{Saved: saved}}, nil
}

type dropParked struct {
	project *project.Project
	remover *removal.Remover
	saved   *recovery.Record
}

func (d dropParked) Apply(ctx context.Context) error {
	if err := d.saved.KeepHead(ctx, d.project.Repo()); err != nil {
		return err
	}
	if err := d.saved.Write(d.project); err != nil {
		return err
	}
	if err := d.remover.ParkOrDeleteBranch(ctx, d.saved); err != nil {
		return err
	}
	return d.saved.Unpark(d.project)
}
