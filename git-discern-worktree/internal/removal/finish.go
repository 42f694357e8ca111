package removal

import (
	"context"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/gitcrypt"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// finish does all that follows the storing of the record, and may be run again after any kill.
// v is the inventory that the record was made from, if this process took it.
func (r *Remover) finish(ctx context.Context, saved *recovery.Record, v *inventory.Inventory) error {
	// The entry goes first, so that no commit can be made while the files go.
	if err := r.removeEntry(ctx, saved); err != nil {
		return err
	}
	if err := r.removeFolder(saved, v); err != nil {
		return err
	}
	if err := r.ParkOrDeleteBranch(ctx, saved); err != nil {
		return err
	}
	if err := task.Retire(r.Project, saved.Path, saved.RemovedAt); err != nil {
		return err
	}
	return recovery.Format.Remove(saved.Journal(r.Project))
}

// removeEntry takes git's entry for the worktree off its list, and saves what was committed up to that moment.
func (r *Remover) removeEntry(ctx context.Context, saved *recovery.Record) error {
	// At this depth the entry's link to the common git directory still holds, so git can go on reading it.
	unlisted := filepath.Join(r.Project.StateDir(), "removing-"+saved.Name)
	if checkout, listed := r.entryOf(saved); listed && !files.Exists(unlisted) {
		if err := retargetSubmodules(checkout.GitDir, saved.Aside(), saved.Path); err != nil {
			return err
		}
		if err := gitcrypt.KeepKeys(r.Project, checkout.GitDir, saved.Name); err != nil {
			return err
		}
		checkout.Path = saved.Path
		hooks.Release(r.Project, checkout, r.Runner.Warn)
		if err := r.unlist(ctx, checkout.GitDir, unlisted); err != nil {
			return err
		}
	}
	if !files.Exists(unlisted) {
		return nil
	}
	// It cannot be read if a kill came while it was being deleted, and by then it had been saved.
	if now, err := readHead(project.Checkout{GitDir: unlisted}); err == nil {
		if err := r.saveLateCommits(ctx, saved, now); err != nil {
			return err
		}
	}
	if saved.Modules {
		to, displaced := saved.Folder(r.Project, "modules"), saved.Folder(r.Project, "displaced")
		if err := files.Gather(filepath.Join(unlisted, "modules"), to, displaced); err != nil {
			return err
		}
	}
	// Without its HEAD, git reads none of it.
	if err := files.RemoveAll(filepath.Join(unlisted, "HEAD")); err != nil {
		return err
	}
	return files.RemoveAll(unlisted)
}

func (r *Remover) saveLateCommits(ctx context.Context, saved *recovery.Record, now project.Checkout) error {
	moved := now.Head != "" && hasMoved(saved, now)
	if moved {
		r.noteLateCommit(saved)
		if err := saved.Recapture(ctx, r.Project.Repo(), now); err != nil {
			return err
		}
	}
	inModules := !saved.Modules && inventory.ModulesHoldWork(now)
	if !moved && !inModules {
		return nil
	}
	saved.Modules = saved.Modules || inModules
	return saved.Write(r.Project)
}

// removeFolder deletes what an inventory knows to be no loss, and moves all the rest to the recovery folder.
// A program that stands in the folder is still writing, so nothing is ever deleted for not being on a list.
func (r *Remover) removeFolder(saved *recovery.Record, v *inventory.Inventory) error {
	aside := saved.Aside()
	if files.IsFolder(aside) && saved.GitName != "" {
		if v == nil {
			v = inventory.TakeRemains(r.Project.CommonDir, aside, saved.Head, saved.Files, saved.DeclaredCaches)
		}
		if failure := barriersError(saved.ID, aside, v.Barriers); failure != nil {
			return failure
		}
		if late := v.Clear(aside, saved.Files); len(late) > 0 {
			r.Runner.Warn("also saved what was written in " + saved.ID + " during its removal: " + text.List(late, 6))
			saved.Files = slices.Concat(saved.Files, late)
			if err := saved.Write(r.Project); err != nil {
				return err
			}
		}
		// This fails unless nothing is left to save.
		_ = syscall.Rmdir(aside)
	}
	displaced := saved.Folder(r.Project, "displaced")
	err := files.Gather(aside, saved.Folder(r.Project, "files"), displaced)
	if files.Exists(displaced) {
		r.Runner.Warn("some files of " + saved.ID + " were written again after they had been saved; " +
			"the earlier ones are in " + displaced)
	}
	return err
}

// ParkOrDeleteBranch parks the record's branch, or deletes it if start made it and it has not moved.
func (r *Remover) ParkOrDeleteBranch(ctx context.Context, saved *recovery.Record) error {
	if saved.RemovedBy == recovery.ByPark && saved.Branch != "" {
		return task.ParkedFormat.Write(task.ParkedPath(r.Project, saved.Branch), task.Parked{
			SchemaVersion: task.ParkedFormat.Version(),
			ID:            saved.ID, Branch: saved.Branch, Head: saved.Head,
			ParkedAt: saved.RemovedAt.Truncate(time.Second), Task: saved.Task, Recovery: saved.Name,
			Uncommitted: saved.HoldsUnfinishedWork(),
		})
	}
	if !saved.DeletesBranch {
		return nil
	}
	repo := r.Project.Repo()
	tip, err := repo.ResolveCommit(ctx, git.Heads+saved.Branch)
	if tip == "" {
		return err
	}
	inUse := slices.ContainsFunc(r.Checkouts, func(c project.Checkout) bool {
		return c.Holds(saved.Branch) && files.Exists(c.GitDir)
	})
	if tip != saved.Head || inUse {
		r.Runner.Warn("the branch " + saved.Branch + " is in use again, and stays")
		saved.DeletesBranch = false
		return saved.Write(r.Project)
	}
	if err := parent.NoteRemoval(r.Project, saved.ID, saved.Head, saved.Landed); err != nil {
		r.Runner.Warn("the tasks that are built on " + saved.ID + " are not told of its end: " + err.Error())
	}
	return DeleteBranch(ctx, repo, saved.Branch, saved.Head)
}

// DeleteBranch deletes a branch only if it is still at the commit that was judged.
func DeleteBranch(ctx context.Context, repo git.Client, branch, head string) error {
	if err := repo.UpdateRefs(ctx, "", git.RefUpdate{Name: git.Heads + branch, Old: head}); err != nil {
		return err
	}
	// Most branches have no section to remove.
	_, _ = repo.Write("config", "--remove-section", "branch."+branch)
	return nil
}
