// Package create makes a worktree: it chooses the commit, the id and the branch, has git add
// the worktree, has it provisioned, and undoes all that if a step fails.
package create

import (
	"cmp"
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/identity"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Creator makes the worktrees of one project.
type Creator struct {
	Project     *project.Project
	Runner      plan.Runner
	Locks       *locks.Set
	Finder      lookup.Finder
	Source      source.Reader
	Provisioner provision.Provisioner
	Remover     *removal.Remover
}

// Draft is a worktree that this run makes. It describes the worktree before that exists.
type Draft struct {
	Checkout    project.Checkout
	Metadata    task.Metadata
	MakesBranch bool
	// From is the user's name for the commit that it begins at.
	From string
	// Saved is the work of a removed task that is to come back into it, or nil.
	Saved *recovery.Record
	// UndoneAs is the RemovedBy of what is saved, if making the worktree fails.
	UndoneAs string

	// Setup and Steps are the plan, once it is made.
	Setup *provision.Setup
	Steps []plan.Step
	// NameNote says why the id is not made from the name, if it is not.
	NameNote    string
	BehindTrunk int

	settings trust.Settings
	identity identity.Identity
	// upstream is the remote branch that a new local copy tracks.
	upstream string
	// resumes is the parked task that gets the worktree, or nil.
	resumes  *task.Parked
	hooksDir string

	// These have been made so far, and so may be undone.
	madeBranch, madeEntry bool
	madeFolders           []string
}

func (d *Draft) isTemporary() bool { return d.Metadata.OwnerLock != "" }

// readSettings needs the draft's commit and metadata.
func (c Creator) readSettings(d *Draft) (err error) {
	if d.Metadata.Untrusted, err = trust.StaysUntrusted(c.Project, d.Metadata, d.Checkout.Head); err != nil {
		return err
	}
	if d.settings, err = trust.AtCommit(c.Project, d.Checkout.Head, d.Metadata.Untrusted); err != nil {
		return err
	}
	d.settings = d.settings.LimitedBy(d.Metadata)
	return nil
}

// place gives the draft its folder, and the identity that follows from the folder's name.
func (c Creator) place(d *Draft, path string) {
	d.Checkout.Path, d.Checkout.GitDir = path, naming.GitDir(c.Project, path)
	slug, prefix := d.settings.Config.Project.Slug, d.settings.Config.Repository.BranchPrefix
	d.identity = identity.OfTask(slug, prefix, identity.IDFromGit(slug, d.Checkout.Name()))
}

func (c Creator) beginSetup(d *Draft) {
	d.Setup = c.Provisioner.For(provision.Worktree{
		Checkout: d.Checkout, Settings: d.settings, Identity: d.identity, Temporary: d.isTemporary(), Saved: d.Saved,
	})
}

// Recreate gives a removed task its worktree at path again. The caller holds the registry lock.
// If the draft's checkout has a git directory, a killed run has added it, and only the rest is done.
func (c Creator) Recreate(ctx context.Context, d *Draft, path string, registry *lock.Lock) error {
	added := d.Checkout.GitDir != ""
	if err := c.readSettings(d); err != nil {
		return err
	}
	c.place(d, path)
	origin := &task.Origin{Ref: cmp.Or(d.Saved.Branch, "HEAD"), Commit: d.Saved.Head}
	d.Metadata.RestoredFrom, d.Metadata.CreatedFrom = d.Saved.Name, cmp.Or(d.Metadata.CreatedFrom, origin)
	if !added {
		return c.add(ctx, d, registry)
	}
	registry.Release()
	if err := c.Locks.Worktree(ctx, d.Checkout.Name()); err != nil {
		return err
	}
	c.beginSetup(d)
	var rest []plan.Step
	if task.NeedsCheckout(d.Checkout) {
		rest = []plan.Step{{Unlisted: true, Effect: writeMetadata{d.Checkout, d.Metadata}}}
		rest = append(rest, d.Setup.TrackedFiles().CompleteStep())
	}
	return c.run(ctx, d, rest, registry)
}

// add has git add the worktree, and sets it up. Its first step gives the registry lock up.
func (c Creator) add(ctx context.Context, d *Draft, registry *lock.Lock) (err error) {
	if d.hooksDir, err = d.settings.HooksForNewWorktree(c.Project); err != nil {
		return err
	}
	// No one else can know this name yet, so its lock is free, although it is taken out of order.
	if err := c.Locks.Worktree(ctx, d.Checkout.Name()); err != nil {
		return err
	}
	c.beginSetup(d)
	steps := c.gitSteps(d, registry)
	if d.Saved != nil {
		steps = append(c.Remover.VacateSteps(d.Checkout.Path), steps...)
	}
	return c.run(ctx, d, steps, registry)
}

// run completes the plan that begins with gitSteps, and unless this is a dry run carries it out.
func (c Creator) run(ctx context.Context, d *Draft, gitSteps []plan.Step, registry *lock.Lock) error {
	setupSteps, err := d.Setup.Steps(provision.Options{})
	if err != nil {
		return err
	}
	d.Steps = slices.Concat(gitSteps, setupSteps)
	if c.Runner.DryRun() {
		return nil
	}
	undoable := d.Steps
	if d.Saved != nil {
		// A worktree that holds a task's saved work stays, whatever becomes of its setup.
		undoable = gitSteps
	}
	if err := plan.Run(ctx, c.Runner, undoable...); err != nil {
		registry.Release()
		return c.undo(context.WithoutCancel(ctx), d, err)
	}
	if d.Saved != nil {
		return d.Setup.RunWithSavedWork(ctx, setupSteps)
	}
	return nil
}
