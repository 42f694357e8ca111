package removal

import (
	"context"
	"time"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
)

// DropParkedStep turns a parked task's record, which is kept for good, into one that is kept for 30 days.
// head is the commit that was judged. The branch goes if saved.DeletesBranch says so, and it is still there.
func (r *Remover) DropParkedStep(saved *recovery.Record, head string) plan.Step {
	note := "the parked task " + saved.ID
	return plan.Step{Kind: "git", Label: "remove", Note: note, Effect: dropParked{r, saved, head}}
}

type dropParked struct {
	remover *Remover
	saved   *recovery.Record
	head    string
}

func (d dropParked) Apply(ctx context.Context) error {
	p, saved := d.remover.Project, d.saved
	if err := saved.SaveBranchConfig(p.Repo()); err != nil {
		return err
	}
	if err := saved.FollowBranch(ctx, p, d.head); err != nil {
		return err
	}
	saved.RemovedBy, saved.RemovedAt = recovery.ByDrop, time.Now().UTC()
	if err := saved.Write(p); err != nil {
		return err
	}
	if err := d.remover.ParkOrDeleteBranch(ctx, saved); err != nil {
		return err
	}
	return saved.Unpark(p)
}
