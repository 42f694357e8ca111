package populate

// This file leaves a worktree's index in the state in which `git status` is fastest.

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// WithUntrackedCache returns the client for Fresh that gives the new index an untracked cache, which git then keeps.
// It changes nothing if the user has set core.untrackedCache, or if the cache would not work in that folder.
func WithUntrackedCache(client git.Client, checkout project.Checkout) git.Client {
	const key = "core.untrackedCache"
	_, err := client.Read("config", "--get", key)
	if isUnset := git.AnsweredNo(err); isUnset && foldersShowChanges(checkout.Path) {
		// To add it afterwards would have git read every young file once more.
		client.Settings = append(slices.Clone(client.Settings), key+"=true")
	}
	return client
}

// foldersShowChanges tries what the cache relies on: a folder's time moves when an entry comes or goes.
// Git's own test sleeps for seconds, which dating a scratch folder back avoids.
func foldersShowChanges(root string) bool {
	// If a kill leaves this behind, it holds only a folder, and git does not show it.
	folder, err := os.MkdirTemp(root, ".discern-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(folder)
	past := time.Now().Add(-time.Hour)
	shows := func(change func() error) bool {
		if os.Chtimes(folder, past, past) != nil || change() != nil {
			return false
		}
		info, err := os.Stat(folder)
		return err == nil && info.ModTime().Sub(past) > time.Minute
	}
	entry := filepath.Join(folder, "entry")
	return shows(func() error { return os.Mkdir(entry, 0o777) }) && shows(func() error { return os.Remove(entry) })
}

// SettleStep has git write the index again, if the clock has left the second in which it last did.
// Git trusts no file that is as young as the index, and status, which writes nothing, would read those every time.
func (f Files) SettleStep() plan.Step { return plan.Step{Unlisted: true, Effect: settle{f}} }

type settle struct{ files Files }

func (s settle) Apply(context.Context) error {
	index, err := os.Stat(filepath.Join(s.files.Checkout.GitDir, "index"))
	if err == nil && index.ModTime().Unix() < time.Now().Unix() {
		// Git compares the young files first, so an edit stays an edit. A failure costs only speed.
		_, _ = s.files.Git.WithoutHooks().Write("update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")
	}
	return nil
}
