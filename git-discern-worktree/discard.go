package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"git-discern/lib/git"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// discard removes a worktree that holds nobody's work, with its resources.
func (r *run) discard(ctx context.Context, checkout project.Checkout) error {
	operation.EndLeftovers(r.project, checkout, r.Progress)
	destroys, ledgerErr := r.destroyActions(ctx, checkout)
	errs := []error{ledgerErr}
	for _, action := range destroys {
		errs = append(errs, r.Execute(ctx, []verb.Action{action}))
	}
	if task.HalfAdded(checkout) {
		errs = append(errs, os.Remove(filepath.Join(checkout.GitDir, "locked")))
	}
	if err := removeAll(checkout.Path); err != nil {
		return errors.Join(append(errs, err)...)
	}
	return errors.Join(append(errs, r.unregister(ctx, checkout.Name(), checkout.Path))...)
}

// unregister removes git's entry for a worktree whose folder has gone. It names
// that one entry: `git worktree prune` would also take those on an unmounted disk.
func (r *run) unregister(ctx context.Context, name, path string) error {
	registry, err := r.lockRegistry(ctx)
	if err != nil {
		return err
	}
	defer registry.Release()
	if gitDir := r.gitDirFor(name); exists(gitDir) {
		// Git goes by the path, so it cannot help if something has written there since, or
		// if it knew the worktree by a link or under a path from before a move.
		if exists(path) {
			err = os.RemoveAll(gitDir)
		} else if _, err = r.repo.Write("worktree", "remove", "--", path); err != nil && !exists(filepath.Join(gitDir, "locked")) {
			err = os.RemoveAll(gitDir)
		}
	}
	_ = os.Remove(task.BusyLock(r.project, name))
	return err
}

// deleteBranch deletes a branch only if it is still at the commit that was judged.
func (r *run) deleteBranch(branch, head string) error {
	if _, err := r.repo.Write("update-ref", "-d", git.Heads+branch, head); err != nil {
		return err
	}
	// Most branches have no section to remove.
	_, _ = r.repo.Write("config", "--remove-section", "branch."+branch)
	return nil
}
