package main

import (
	"cmp"
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (r *run) remover() (removal.Remover, error) {
	checkouts, err := r.project.Checkouts()
	return removal.Remover{Project: r.project, Checkouts: checkouts, LockRegistry: r.lockRegistry, Warn: r.Warn}, err
}

// inspect takes the inventory by which a removal is judged and planned.
func (r *run) inspect(checkout project.Checkout, by string) *removal.Target {
	t := &removal.Target{Checkout: checkout, ID: task.ID(r.project, checkout), By: by}
	// Without readable metadata, the branch is not known to be ours, and stays.
	t.Metadata, _ = task.ReadMetadata(checkout)
	t.DeclaredCaches = r.declaredCaches(checkout, t.Metadata)
	t.Inventory = inventory.Take(checkout, t.DeclaredCaches)
	return t
}

func (r *run) declaredCaches(checkout project.Checkout, metadata task.Metadata) []string {
	if metadata.Untrusted {
		// Someone else's branch has no say in what is deleted.
		s, err := r.setupOf(checkout)
		if err != nil {
			return nil
		}
		return s.config.Worktree.Caches
	}
	c, err := r.project.ConfigOf(checkout)
	if err != nil {
		c = r.project.Config
	}
	return c.Worktree.Caches
}

// planRemoval lists the steps, of which the last calls done. The resources go first, while
// the files that their commands need are still there.
func (r *run) planRemoval(
	ctx context.Context, remover *removal.Remover, t *removal.Target, done func(*recovery.Record),
) ([]verb.Action, error) {
	actions, err := r.destroyActions(ctx, t.Checkout)
	if err != nil {
		return nil, err
	}
	for i := range actions {
		// The ledger keeps the entry, for prune.
		actions[i].Advisory = t.By != recovery.ByPark && t.By != recovery.ByPrune
	}
	hasResources := len(actions) > 0
	actions = append(actions, verb.Action{Kind: "git", Label: "remove", Note: removalNote(t), Do: func() error {
		// With the resources gone it is too late to refuse, so what their commands wrote is saved.
		t.Force = t.Force || hasResources
		saved, err := remover.Remove(ctx, t)
		if err != nil {
			return err
		}
		r.logClosed(saved)
		done(saved)
		return nil
	}})
	first := actions[0].Do
	actions[0].Do = func() error {
		// A killed gate's jobs would keep a database busy, and write to the folder after it has gone.
		operation.EndLeftovers(r.project, t.Checkout, r.Progress)
		return first()
	}
	return actions, nil
}

func removalNote(t *removal.Target) string {
	v := t.Inventory
	var kept []string
	if len(v.Changes) > 0 {
		kept = append(kept, text.Count(len(v.Changes), "uncommitted file"))
	}
	edited := files.SetOf(v.Edited)
	kept = append(kept, slices.DeleteFunc(v.ToSave(), func(path string) bool { return edited[path] })...)
	note := t.Checkout.Path
	if len(kept) > 0 {
		note += "; saves " + text.List(kept, 6)
	}
	if len(v.Caches) > 0 {
		note += "; deletes " + text.List(v.Caches, 3)
	}
	if t.DeletesBranch() {
		note += "; deletes the branch " + t.Checkout.Branch
	}
	return note
}

func (r *run) logClosed(saved *recovery.Record) {
	if saved.Branch != "" {
		r.Facts.Closed = append(r.Facts.Closed, saved.Branch)
	}
}

// resumeAction finishes a removal that was killed, or takes it back if it had not touched the worktree.
func (r *run) resumeAction(saved *recovery.Record) verb.Action {
	note := "the interrupted " + saved.RemovedBy + " of " + saved.ID
	return verb.Action{Kind: "git", Label: "resume", Note: note, Do: func() error {
		if err := r.occupy(cmp.Or(saved.GitName, saved.ID)); err != nil || !exists(saved.Journal(r.project)) {
			return err
		}
		remover, err := r.remover()
		if err != nil {
			return err
		}
		begun := saved.HasBegun(r.project)
		if err := remover.Resume(r.ctx, saved); err != nil {
			return err
		}
		if begun {
			r.logClosed(saved)
		}
		return nil
	}}
}

// removeUnfinished is a forced drop of a new worktree, since setup's files cannot be told from those of
// someone who had begun to work. It leaves the branch, and returns nil if there was nothing to save.
func (r *run) removeUnfinished(ctx context.Context, checkout project.Checkout) (saved *recovery.Record, _ error) {
	remover, err := r.remover()
	if err != nil {
		return nil, err
	}
	t := r.inspect(checkout, r.Command)
	t.Force, t.KeepsBranch = true, true
	if err := remover.LookAgain(t); err != nil {
		return nil, err
	}
	actions, err := r.planRemoval(ctx, &remover, t, func(record *recovery.Record) { saved = record })
	if err != nil {
		return nil, err
	}
	if err := r.Execute(ctx, actions); err != nil {
		return nil, err
	}
	if saved.Uncommitted != "" || saved.Strays || saved.Head != checkout.Head || exists(saved.Folder(r.project)) {
		return saved, nil
	}
	// If this fails, the record expires like any other.
	_ = saved.Forget(ctx, r.project)
	return nil, nil
}
