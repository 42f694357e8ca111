package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// newWorktree is a worktree that this run makes. Its checkout describes it before it exists.
type newWorktree struct {
	setup
	metadata    task.Metadata
	makesBranch bool
	upstream    string
	resumes     *task.Parked

	from, nameNote string
	behindTrunk    int

	// What has been made so far, and so may be undone.
	madeBranch, madeEntry bool
	madeFolders           []string
}

// readSettingsAtHead reads the settings that the worktree will be set up by, once its commit and metadata are known.
func (w *newWorktree) readSettingsAtHead() (err error) {
	if w.metadata.Untrusted, err = isUntrusted(w.project, w.metadata, w.checkout.Head); err != nil {
		return err
	}
	return w.readSettings(w.metadata.Untrusted, func() (*config.Config, error) { return w.configAt(w.checkout.Head) })
}

// makingActions list what git would do to add the worktree. The first one gives the registry lock up.
func (w *newWorktree) makingActions(registry *lock.Lock) ([]verb.Action, error) {
	// Like git, run the hook of the checkout that asks, not one that the new commit brings.
	hooks, err := w.project.HooksDir()
	if err != nil {
		return nil, err
	}
	if w.untrusted != nil {
		hooks = w.untrusted.hooks
	}
	// No one else can know this name yet, so the lock is free, whatever the order.
	if err := w.occupy(w.checkout.Name()); err != nil {
		return nil, err
	}
	actions := []verb.Action{
		{Kind: "git", Label: "worktree", Note: w.checkout.Path, Do: func() error {
			defer registry.Release()
			return w.register()
		}},
		{Kind: "git", Label: "checkout", Note: cmp.Or(w.checkout.Branch, "detached") + " at " + git.ShortID(w.checkout.Head), Do: w.checkOut},
	}
	if w.upstream != "" {
		actions = append(actions, verb.Action{Kind: "git", Label: "upstream", Note: git.ShortName(w.upstream), Advisory: true, Do: func() error {
			_, err := w.repo.Write("branch", "--set-upstream-to="+w.upstream, "--", w.checkout.Branch)
			return err
		}})
	}
	if _, err := w.project.Git.Read("config", "--get-regexp", `^hook\..*\.event$`, "post-checkout"); err == nil || exists(filepath.Join(hooks, "post-checkout")) {
		// The worktree is whole whatever the hook says, so its failure is a warning.
		actions = append(actions, verb.Action{Kind: "git", Label: "hook", Note: "post-checkout", Advisory: true, Do: func() error {
			head := w.checkout.Head
			script := text.Command("git", "-c", "core.hooksPath="+hooks, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(head)), head, "1")
			return w.shell(w.ctx, "the post-checkout hook", script, w.checkout.Path, nil)
		}})
	}
	return actions, nil
}

// register makes the branch and git's entry. The branch is made apart, since
// `worktree add -b` may write the shared config and leaves its branch when it fails.
func (w *newWorktree) register() (err error) {
	if err := w.makeFolders(filepath.Dir(w.checkout.Path)); err != nil {
		return result.Errorf(result.WriteDenied, "cannot make a worktree there: %v", err).Hint("Free that folder, or choose another with [worktree].root.", "")
	}
	target := []string{"--detach", "--", w.checkout.Path, w.checkout.Head}
	if w.checkout.Branch != "" {
		target = []string{"--", w.checkout.Path, w.checkout.Branch}
	}
	if w.makesBranch {
		if _, err := w.repo.Write("update-ref", "-m", "branch: Created from "+w.from, git.Heads+w.checkout.Branch, w.checkout.Head, ""); err != nil {
			return err
		}
		w.madeBranch = true
	}
	// Another tool may be halfway through an entry of its own.
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		_, err = w.repo.Write(append([]string{"worktree", "add", "--quiet", "--no-checkout"}, target...)...)
		if w.madeEntry = w.checkout.Linked(); err == nil || w.madeEntry || w.ctx.Err() != nil || pause > time.Second/2 {
			break
		}
		time.Sleep(pause)
	}
	if err == nil && !w.madeEntry {
		err = errors.New("git gave the worktree another name than " + w.checkout.Name())
	}
	return err
}

func (w *newWorktree) makeFolders(root string) error {
	for folder := root; !exists(folder); folder = filepath.Dir(folder) {
		w.madeFolders = append(w.madeFolders, folder)
	}
	if err := os.MkdirAll(root, 0o777); err != nil || len(w.madeFolders) == 0 {
		return err
	}
	if main, _ := w.project.Main(); main != nil && project.Within(main.Path, root) {
		// Otherwise every task would show as an untracked file of the main checkout.
		return os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*\n"), 0o666)
	}
	return nil
}

func (w *newWorktree) checkOut() error {
	if err := w.metadata.Write(w.checkout); err != nil {
		return err
	}
	if w.metadata.OwnerLock != "" {
		// A temporary worktree is for proving a whole commit, and git has copied the main checkout's patterns.
		if err := os.RemoveAll(filepath.Join(w.checkout.GitDir, "info", "sparse-checkout")); err != nil {
			return err
		}
	}
	if w.returning != nil {
		// A sparse checkout must be sparse from the start.
		if err := w.returning.writeSettings(w.checkout); err != nil {
			return err
		}
	}
	// Unlike `reset --hard` this locks no ref, so a kill leaves no lock outside the worktree's own git directory.
	_, err := w.untrusted.client(w.checkout).Write("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
	return err
}
