package removal

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Discard deletes a worktree that holds nobody's work, and destroys its resources. It goes on after a failure.
func (r *Remover) Discard(ctx context.Context, checkout project.Checkout) error {
	if failure := r.ObstacleToDiscard(checkout); failure != nil {
		return failure
	}
	destroy, ledgerErr := r.Resources.DestroySteps(checkout, false)
	errs := []error{ledgerErr}
	for _, step := range slices.Concat(r.stopSteps(checkout), destroy) {
		errs = append(errs, plan.Run(ctx, r.Runner, step))
	}
	errs = append(errs, r.deleteWorktree(ctx, checkout))
	return errors.Join(errs...)
}

// DiscardStep is Discard as a step. A signal does not cut it short.
func (r *Remover) DiscardStep(checkout project.Checkout, advisory bool) plan.Step {
	effect := discardWorktree{r, checkout}
	return plan.Step{Kind: "git", Label: "remove", Note: checkout.Path, Advisory: advisory, Effect: effect}
}

type discardWorktree struct {
	remover  *Remover
	checkout project.Checkout
}

func (d discardWorktree) Apply(ctx context.Context) error {
	return d.remover.Discard(context.WithoutCancel(ctx), d.checkout)
}

// DiscardHalfAddedStep clears what a killed `git worktree add` left, which makes fetch and gc fail.
func (r *Remover) DiscardHalfAddedStep(checkout project.Checkout) plan.Step {
	return plan.Step{Kind: "git", Label: "remove", Note: checkout.Path, Effect: discardHalfAdded{r, checkout}}
}

// addingTime is far longer than a living `git worktree add` leaves its entry half made.
const addingTime = 2 * time.Second

// discardHalfAdded first gives a git that is still alive the time to finish.
type discardHalfAdded struct {
	remover  *Remover
	checkout project.Checkout
}

func (d discardHalfAdded) Apply(ctx context.Context) error {
	if info, err := os.Stat(lockFile(d.checkout.GitDir)); err == nil {
		time.Sleep(min(addingTime, time.Until(info.ModTime().Add(addingTime))))
	}
	checkouts, err := d.remover.Project.Checkouts()
	isStill := func(now project.Checkout) bool { return now.GitDir == d.checkout.GitDir && task.HalfAdded(now) }
	if !slices.ContainsFunc(checkouts, isStill) {
		return err
	}
	return d.remover.Discard(context.WithoutCancel(ctx), d.checkout)
}
