package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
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
	hooksDir       string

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
	var err error
	if w.hooksDir, err = hooksForNewWorktree(w.project, w.untrusted); err != nil {
		return nil, err
	}
	// No one else can know this name yet, so the lock is free, whatever the order.
	if err := w.occupy(w.checkout.Name()); err != nil {
		return nil, err
	}
	start := cmp.Or(w.checkout.Branch, "detached") + " at " + git.ShortID(w.checkout.Head)
	actions := []verb.Action{
		{Kind: "git", Label: "worktree", Note: w.checkout.Path, Do: func() error {
			defer registry.Release()
			return w.register()
		}},
		{Kind: "git", Label: "checkout", Note: start, Do: w.checkOut},
	}
	if w.upstream != "" {
		note := git.ShortName(w.upstream)
		track := func() error {
			_, err := w.repo.Write("branch", "--set-upstream-to="+w.upstream, "--", w.checkout.Branch)
			return err
		}
		actions = append(actions, verb.Action{Kind: "git", Label: "upstream", Note: note, Advisory: true, Do: track})
	}
	return append(actions, w.watch(postCheckoutAction(&w.setup, w.hooksDir))...), nil
}

// hooksForNewWorktree is, as with git, the hooks folder of the checkout that asks, and not one that
// the new commit brings. If either of the two is untrusted, it is the main checkout's.
func hooksForNewWorktree(p *project.Project, untrusted *trunkSettings) (string, error) {
	if untrusted != nil {
		return untrusted.hooks, nil
	}
	folder, err := p.HooksDir()
	if err != nil || !project.Within(p.Here.Path, folder) {
		return folder, err
	}
	if askerUntrusted, err := isUntrustedCheckout(p, p.Here); err != nil || !askerUntrusted {
		return folder, err
	}
	home, err := openHome(p)
	if err != nil {
		return "", err
	}
	return home.HooksDir()
}

// postCheckoutAction runs git's hook, if there is one. The worktree is whole whatever it says, so its failure
// is a warning.
func postCheckoutAction(s *setup, hooksDir string) []verb.Action {
	const name = "post-checkout"
	_, notConfigured := s.project.Git.Read("config", "--get-regexp", `^hook\..*\.event$`, name)
	if notConfigured != nil && !exists(filepath.Join(hooksDir, name)) {
		return nil
	}
	head := s.checkout.Head
	script := text.Command("git", "-c", "core.hooksPath="+hooksDir, "hook", "run", "--ignore-missing", name,
		"--", strings.Repeat("0", len(head)), head, "1")
	return []verb.Action{{Kind: "git", Label: "hook", Note: name, Advisory: true, Do: func() error {
		return hooks.Guard(s.project, s.checkout, s.Warn, func() error {
			return s.shell(s.ctx, "the post-checkout hook", script, s.checkout.Path, nil)
		})
	}}}
}

// register makes the branch and git's entry, or neither.
func (w *newWorktree) register() error {
	if err := w.makeFolders(filepath.Dir(w.checkout.Path)); err != nil {
		return result.Errorf(result.WriteDenied, "cannot make a worktree there: %v", err).
			Hint("Free that folder, or choose another with [worktree].root.", "")
	}
	g := registration{
		Version: record.Version, GitName: w.checkout.Name(), Path: w.checkout.Path,
		Branch: w.checkout.Branch, MakesBranch: w.makesBranch, Head: w.checkout.Head, Task: w.metadata,
	}
	if err := g.carryOut(w.ctx, w.project, w.from); err != nil {
		return err
	}
	w.madeBranch, w.madeEntry = w.makesBranch, true
	return nil
}

func (w *newWorktree) makeFolders(root string) error {
	for folder := root; !exists(folder); folder = filepath.Dir(folder) {
		w.madeFolders = append(w.madeFolders, folder)
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return err
	}
	// A folder that was there before may be the user's, with more than worktrees in it.
	ignoreFile := filepath.Join(root, ".gitignore")
	if len(w.madeFolders) == 0 && filepath.Ext(root) != ".worktrees" || exists(ignoreFile) || !isInsideCheckout(root) {
		return nil
	}
	// Otherwise every task would show as an untracked file of the main checkout, or of a submodule's superproject.
	return os.WriteFile(ignoreFile, []byte("*\n"), 0o666)
}

// isInsideCheckout reports a folder that lies in a working tree of any repository.
func isInsideCheckout(folder string) bool {
	for folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		if exists(filepath.Join(folder, ".git")) {
			return true
		}
	}
	return false
}

func (w *newWorktree) checkOut() error {
	if err := w.project.RememberMain(); err != nil {
		w.Warn("tasks may not find the main checkout: " + err.Error())
	}
	if err := linkCryptKeys(w.project, w.checkout); err != nil {
		return err
	}
	if w.metadata.OwnerLock != "" {
		if err := hooks.Remember(w.project, w.checkout); err != nil {
			w.Warn("cannot record the shared hooks: " + err.Error())
		}
		// A temporary worktree is for proving a whole commit, and git has copied the main checkout's patterns.
		if err := os.RemoveAll(filepath.Join(w.checkout.GitDir, "info", "sparse-checkout")); err != nil {
			return err
		}
	}
	if w.returning != nil {
		// A sparse checkout must be sparse from the start.
		if err := w.returning.WriteSettings(w.checkout); err != nil {
			return err
		}
	}
	// Unlike `reset --hard` this locks no ref, so a kill leaves no lock outside the worktree's own git directory.
	_, err := w.untrusted.client(w.checkout).Write("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
	return err
}
