package main

import (
	"context"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/registration"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/git-discern-worktree/internal/restore"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// wiring builds each package's worker for one call. Building one does no work.
type wiring struct {
	call    *verb.Call
	project *project.Project
	locks   *locks.Set
}

type handler func(ctx context.Context, w wiring) (verb.Report, error)

func open(call *verb.Call, path string) (wiring, error) {
	p, err := call.Open(path)
	return wiring{call, p, locks.New(p, call, call.Command)}, err
}

// look runs a command that changes nothing.
func look(call *verb.Call, handle handler) (verb.Report, error) {
	call.OnlyLooks()
	w, err := open(call, "")
	if err != nil {
		return verb.Report{}, err
	}
	return handle(context.Background(), w)
}

// act runs a command that has an effect, once what killed starts left has been cleared.
func act(call *verb.Call, handle handler) (verb.Report, error) { return actIn(call, "", handle) }

// actIn is act for the checkout that holds a path.
func actIn(call *verb.Call, path string, handle handler) (verb.Report, error) {
	w, err := open(call, path)
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	defer w.locks.ReleaseWorktrees()
	if !call.DryRun() {
		if err := registration.RecoverKilled(ctx, w.project, w.locks, call.Warn); err != nil {
			return verb.Report{}, err
		}
	}
	return handle(ctx, w)
}

// perform prints the plan in a dry run, and otherwise carries it out and reports.
func (w wiring) perform(
	ctx context.Context, title string, steps []plan.Step, report func() verb.Report,
) (verb.Report, error) {
	if w.call.DryRun() {
		return view.Preview(title, steps), nil
	}
	if err := plan.Run(ctx, w.call, steps...); err != nil {
		return verb.Report{}, err
	}
	return report(), nil
}

// findTask finds a task's worktree, which must not be the main checkout, and logs the run as that task's.
func (w wiring) findTask(name string) (project.Checkout, error) {
	checkout, err := w.finder().Checkout(name)
	if err != nil {
		return checkout, err
	}
	if checkout.GitDir != w.project.Here.GitDir {
		w.call.Facts.About(checkout.Branch, checkout.Head)
	}
	return checkout, lookup.RequireTask(checkout, name, w.call.Command)
}

// lockTask finds a task whose folder is in place, and keeps other runs out of it until this one ends.
func (w wiring) lockTask(ctx context.Context, name string) (project.Checkout, error) {
	checkout, err := w.findTask(name)
	if err != nil {
		return checkout, err
	}
	if err := lookup.RequireFolder(w.project, checkout); err != nil {
		return checkout, err
	}
	return checkout, w.locks.Worktree(ctx, checkout.Name())
}

func (w wiring) finder() lookup.Finder { return lookup.Finder{Project: w.project, Warn: w.call.Warn} }

func (w wiring) shell() commands.Shell {
	return commands.Shell{Project: w.project, Reporter: w.call, SpawnedBy: w.call.SpawnedBy()}
}

func (w wiring) resources() resources.Manager {
	return resources.Manager{Project: w.project, Shell: w.shell(), Reporter: w.call}
}

func (w wiring) source() source.Reader {
	return source.Reader{Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder()}
}

func (w wiring) provisioner() provision.Provisioner {
	return provision.Provisioner{Project: w.project, Runner: w.call, Shell: w.shell(), Resources: w.resources()}
}

func (w wiring) remover() *removal.Remover {
	logClosed := func(saved *recovery.Record) {
		if saved.Branch != "" {
			w.call.Facts.Closed = append(w.call.Facts.Closed, saved.Branch)
		}
	}
	return &removal.Remover{
		Project: w.project, Runner: w.call, Locks: w.locks, Resources: w.resources(), OnRemoved: logClosed,
		Spawn: w.call.Spawn,
	}
}

func (w wiring) creator() create.Creator {
	return create.Creator{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Source: w.source(),
		Provisioner: w.provisioner(), Remover: w.remover(),
	}
}

func (w wiring) restorer() restore.Restorer {
	return restore.Restorer{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Creator: w.creator(),
	}
}
