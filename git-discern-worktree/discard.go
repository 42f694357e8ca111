package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// discard removes a worktree that holds nobody's work, with its resources.
func (r *run) discard(ctx context.Context, checkout project.Checkout) error {
	remover := removal.Remover{Project: r.project, LockRegistry: r.lockRegistry, Warn: r.Warn}
	if failure := remover.ObstacleToDiscard(checkout); failure != nil {
		return failure
	}
	operation.EndLeftovers(r.project, checkout, r.Progress)
	destroys, ledgerErr := r.destroyActions(ctx, checkout)
	errs := []error{ledgerErr}
	for _, action := range destroys {
		errs = append(errs, r.Execute(ctx, []verb.Action{action}))
	}
	errs = append(errs, remover.Discard(ctx, checkout))
	return errors.Join(errs...)
}

func (r *run) discardAction(checkout project.Checkout) verb.Action {
	return verb.Action{Kind: "git", Label: "remove", Note: checkout.Path, Do: func() error {
		return r.discard(context.WithoutCancel(r.ctx), checkout)
	}}
}

// addingTime is far longer than a living `git worktree add` leaves its entry half made.
const addingTime = 2 * time.Second

// discardHalfAdded clears what a killed `git worktree add` left, which makes fetch and gc fail.
func (r *run) discardHalfAdded(checkout project.Checkout) verb.Action {
	action := r.discardAction(checkout)
	discard := action.Do
	action.Do = func() error {
		if info, err := os.Stat(filepath.Join(checkout.GitDir, "locked")); err == nil {
			time.Sleep(min(addingTime, time.Until(info.ModTime().Add(addingTime))))
		}
		checkouts, err := r.project.Checkouts()
		isStill := func(now project.Checkout) bool { return now.GitDir == checkout.GitDir && task.HalfAdded(now) }
		if !slices.ContainsFunc(checkouts, isStill) {
			return err
		}
		return discard()
	}
	return action
}
