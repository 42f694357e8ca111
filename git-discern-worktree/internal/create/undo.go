package create

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// undo removes what this run made, and nothing older. It returns the cause, with what became of the task.
func (c Creator) undo(ctx context.Context, d *Draft, cause error) error {
	failure := verb.Explain(cause)
	var left []error
	var saved *recovery.Record
	if d.madeEntry {
		c.Runner.Progress("undoing: " + d.Checkout.Path)
	}
	switch {
	case !d.madeEntry:
	case d.isTemporary() || c.isOnlyGitsWork(d.Checkout):
		left = append(left, c.Remover.Discard(ctx, d.Checkout))
	default:
		var err error
		if saved, err = c.removeUnfinished(ctx, d); err != nil {
			return notUndone(failure, err, d.identity.ID)
		}
		if kept, _ := resources.OwnedBy(c.Project, d.Checkout.Name()); len(kept) > 0 {
			left = append(left, errors.New(text.Count(len(kept), "resource")+" could not be destroyed"))
		}
	}
	if d.madeBranch {
		left = append(left, removal.DeleteBranch(ctx, c.Project.Repo(), d.Checkout.Branch, d.Checkout.Head))
	}
	d.RemoveEmptyFolders()
	if saved != nil {
		failure.Hint("The new worktree is removed. What setup or anyone else wrote in it is saved for 30 days.",
			cmdline.Worktree("restore", saved.Name))
	}
	if err := errors.Join(left...); err != nil {
		failure.Message += "\nnot everything could be undone: " + err.Error()
		return failure.Hint("When the cause is mended, clear what is left.", cmdline.Worktree("prune"))
	}
	if saved == nil {
		failure.Hint("Nothing of the new task is left.", "")
	}
	return failure
}

func notUndone(failure *result.Error, obstacle error, id string) error {
	failure.Message += "\nthe start was not undone: " + obstacle.Error()
	// To run the command again would start a second task.
	failure.Hints = nil
	return failure.Hint("When the cause is mended, setup goes on from here.", cmdline.Worktree("setup", id)).
		Hint("Or remove it, with its work saved for 30 days.", cmdline.Worktree("drop", "--force", id))
}

// RemoveEmptyFolders takes away the folders that were made to hold the worktree, once that has gone.
func (d *Draft) RemoveEmptyFolders() {
	for _, folder := range d.madeFolders {
		// This fails, rightly, if another task has moved in meanwhile.
		_ = os.Remove(folder)
	}
}

// removeUnfinished is a forced drop of a new worktree, since setup's files cannot be told from those of
// someone who had begun to work. It leaves the branch, and returns nil if there was nothing to save.
func (c Creator) removeUnfinished(ctx context.Context, d *Draft) (*recovery.Record, error) {
	if err := c.Remover.Relist(); err != nil {
		return nil, err
	}
	target := c.Remover.Inspect(d.Checkout, d.UndoneAs)
	target.Force, target.KeepsBranch = true, true
	if err := c.Remover.LookAgain(target); err != nil {
		return nil, err
	}
	steps, err := c.Remover.Steps(target)
	if err != nil {
		return nil, err
	}
	if err := plan.Run(ctx, c.Runner, steps...); err != nil {
		return nil, err
	}
	saved := target.Saved
	holdsCommits := saved.Uncommitted != "" || saved.Strays || saved.Head != d.Checkout.Head
	if holdsCommits || files.Exists(saved.Folder(c.Project)) {
		return saved, nil
	}
	// If this fails, the record expires like any other.
	_ = saved.Forget(ctx, c.Project)
	return nil, nil
}

// isOnlyGitsWork reports a checkout that never finished, and has no file but its
// commit's. Removing that needs no room on the disk, which may be why it failed.
func (c Creator) isOnlyGitsWork(checkout project.Checkout) bool {
	if !task.NeedsCheckout(checkout) {
		return false
	}
	listed, err := c.Project.Repo().Read("ls-tree", "-r", "-z", "--name-only", checkout.Head)
	var found []string
	walkErr := filepath.WalkDir(checkout.Path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = append(found, strings.TrimPrefix(path, checkout.Path+"/"))
		}
		return err
	})
	return err == nil && walkErr == nil && len(git.Shared(found, append(git.Records(listed), ".git"))) == len(found)
}
