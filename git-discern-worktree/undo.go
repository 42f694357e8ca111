package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// undo removes what this run made, and nothing older.
func (w *newWorktree) undo(ctx context.Context, cause error) error {
	failure := verb.Explain(cause)
	var left []error
	var saved *recovery.Record
	if w.madeEntry {
		w.Progress("undoing: " + w.checkout.Path)
		var err error
		if w.metadata.OwnerLock != "" || w.isOnlyGitsWork() {
			left = append(left, w.discard(ctx, w.checkout))
		} else if saved, err = w.removeUnfinished(ctx, w.checkout); err != nil {
			failure.Message += "\nthe start was not undone: " + err.Error()
			// To run the command again would start a second task.
			failure.Hints = nil
			return failure.Hint("When the cause is mended, setup goes on from here.", ours("setup", w.identity.ID)).
				Hint("Or remove it, with its work saved for 30 days.", ours("drop", "--force", w.identity.ID))
		} else if resources, _ := w.destroyActions(ctx, w.checkout); len(resources) > 0 {
			left = append(left, errors.New(text.Count(len(resources), "resource")+" could not be destroyed"))
		}
	}
	if w.madeBranch {
		left = append(left, removal.DeleteBranch(ctx, w.repo, w.checkout.Branch, w.checkout.Head))
	}
	for _, folder := range w.madeFolders {
		// This fails, rightly, if another task has moved in meanwhile.
		_ = os.Remove(folder)
	}
	if saved != nil {
		failure.Hint("The new worktree is removed. What setup or anyone else wrote in it is saved for 30 days.",
			ours("restore", saved.Name))
	}
	if err := errors.Join(left...); err != nil {
		failure.Message += "\nnot everything could be undone: " + err.Error()
		return failure.Hint("When the cause is mended, clear what is left.", ours("prune"))
	}
	if saved == nil {
		failure.Hint("Nothing of the new task is left.", "")
	}
	return failure
}

// isOnlyGitsWork reports a checkout that never finished, and has no file but its
// commit's. Removing that needs no room on the disk, which may be why it failed.
func (w *newWorktree) isOnlyGitsWork() bool {
	if !task.NeedsCheckout(w.checkout) {
		return false
	}
	listed, err := w.repo.Read("ls-tree", "-r", "-z", "--name-only", w.checkout.Head)
	var files []string
	walkErr := filepath.WalkDir(w.checkout.Path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, strings.TrimPrefix(path, w.checkout.Path+"/"))
		}
		return err
	})
	return err == nil && walkErr == nil && len(git.Shared(files, append(git.Records(listed), ".git"))) == len(files)
}
