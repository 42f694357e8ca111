package create

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/gitcrypt"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/populate"
	"git-discern/git-discern-worktree/internal/registration"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// gitSteps do what `git worktree add` would.
func (c Creator) gitSteps(d *Draft, registry *lock.Lock) []plan.Step {
	start := cmp.Or(d.Checkout.Branch, "detached") + " at " + git.ShortID(d.Checkout.Head)
	steps := []plan.Step{
		{Kind: "git", Label: "worktree", Note: d.Checkout.Path, Effect: register{c.Project, d, registry}},
		{Kind: "git", Label: "checkout", Note: start, Effect: checkOut{c.Project, d, c.Runner.Warn}},
	}
	if d.upstream != "" {
		steps = append(steps, plan.Step{
			Kind: "git", Label: "upstream", Note: git.ShortName(d.upstream), Advisory: true,
			Effect: setUpstream{c.Project.Repo(), d.Checkout.Branch, d.upstream},
		})
	}
	return append(steps, d.Setup.PostCheckoutSteps(d.hooksDir)...)
}

// register makes the branch and git's entry, or neither, and then gives the registry lock up.
type register struct {
	project  *project.Project
	draft    *Draft
	registry *lock.Lock
}

func (r register) Apply(ctx context.Context) error {
	defer r.registry.Release()
	d := r.draft
	if err := d.makeFolders(filepath.Dir(d.Checkout.Path)); err != nil {
		return result.Errorf(result.WriteDenied, "cannot make a worktree there: %w", err).
			Hint("Free that folder, or choose another with [worktree].root.", "")
	}
	entry := registration.Record{
		GitName: d.Checkout.Name(), Path: d.Checkout.Path,
		Branch: d.Checkout.Branch, MakesBranch: d.MakesBranch, Head: d.Checkout.Head, Task: d.Metadata,
	}
	if err := entry.Register(ctx, r.project, d.From); err != nil {
		return err
	}
	d.madeBranch, d.madeEntry = d.MakesBranch, true
	return nil
}

func (d *Draft) makeFolders(root string) error {
	for folder := root; !files.Exists(folder); folder = filepath.Dir(folder) {
		d.madeFolders = append(d.madeFolders, folder)
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return err
	}
	ignoreFile := filepath.Join(root, ".gitignore")
	// A folder that was there before may be the user's, with more than worktrees in it.
	mayBeUsers := len(d.madeFolders) == 0 && filepath.Ext(root) != ".worktrees"
	if mayBeUsers || files.Exists(ignoreFile) || !isInsideCheckout(root) {
		return nil
	}
	// Otherwise every task would show as an untracked file of the main checkout, or of a submodule's superproject.
	return os.WriteFile(ignoreFile, []byte("*\n"), 0o666)
}

// isInsideCheckout reports a folder that lies in a working tree of any repository.
func isInsideCheckout(folder string) bool {
	for folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		if files.Exists(filepath.Join(folder, ".git")) {
			return true
		}
	}
	return false
}

// checkOut writes the tracked files, once the worktree's git directory has all that decides which and how.
type checkOut struct {
	project *project.Project
	draft   *Draft
	warn    func(string)
}

func (c checkOut) Apply(context.Context) error {
	d := c.draft
	if err := c.project.RememberMain(); err != nil {
		c.warn("tasks may not find the main checkout: " + err.Error())
	}
	if err := gitcrypt.LinkKeys(c.project, d.Checkout); err != nil {
		return err
	}
	if d.isTemporary() {
		if err := hooks.Remember(c.project, d.Checkout); err != nil {
			c.warn("cannot record the shared hooks: " + err.Error())
		}
		// A temporary worktree is for proving a whole commit, and git has copied the main checkout's patterns.
		if err := os.RemoveAll(filepath.Join(d.Checkout.GitDir, "info", "sparse-checkout")); err != nil {
			return err
		}
	}
	if d.Saved != nil {
		// A sparse checkout must be sparse from the start.
		if err := d.Saved.WriteSettings(d.Checkout); err != nil {
			return err
		}
	}
	client := d.settings.Git(d.Checkout)
	if !d.isTemporary() {
		client = populate.WithUntrackedCache(client, d.Checkout)
	}
	return populate.Fresh(client)
}

type setUpstream struct {
	repo             git.Client
	branch, upstream string
}

func (s setUpstream) Apply(context.Context) error {
	_, err := s.repo.Write("branch", "--set-upstream-to="+s.upstream, "--", s.branch)
	return err
}

type writeMetadata struct {
	checkout project.Checkout
	metadata task.Metadata
}

func (w writeMetadata) Apply(context.Context) error { return w.metadata.Write(w.checkout) }
