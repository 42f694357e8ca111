package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

var errTrunkMoved = result.Errorf(result.Conflict, "the trunk was moved during the landing, so nothing landed").
	Hint("Run the command again. Status shows the trunk and the queue as they are now.", "git discern status")

func (t *transaction) tip() (string, error) {
	refs, err := t.repo.Refs(git.Heads + t.Trunk)
	return refs[git.Heads+t.Trunk].ID, err
}

// findHolder returns the checkout whose files must move with the trunk, or nil if there is none.
func (t *transaction) findHolder() (*project.Checkout, error) {
	checkouts, err := t.project.Checkouts()
	holders := slices.DeleteFunc(checkouts, func(c project.Checkout) bool { return !c.Holds(t.Trunk) })
	if err != nil || len(holders) == 0 {
		return nil, err
	}
	holder := holders[0]
	switch kind := holder.Stopped().Kind; {
	case len(holders) > 1:
		return nil, result.Errorf(result.PreconditionFailed, "%s is checked out in both %s and %s", t.Trunk, holder.Path, holders[1].Path).
			Hint("Let one of them leave the branch.", holders[1].GitCommand("switch", "--detach"))
	case !holder.Linked():
		failure := result.Errorf(result.PreconditionFailed, "the checkout that holds %s cannot be found, and would be left behind", t.Trunk)
		if holder.GitDir == t.project.CommonDir {
			return nil, failure.Hint("Run accept --target in that checkout.", "git worktree list")
		}
		failure.Hints = []result.Hint{t.project.LinkAdvice(holder)}
		return nil, failure
	case kind != "":
		return nil, result.Errorf(result.PreconditionFailed, "%s is in the middle of a git %s", holder.Path, kind).
			Hint("Finish or abort that first.", holder.GitCommand("status"))
	}
	return &holder, nil
}

// requireRoom refuses to land on anything uncommitted.
func requireRoom(holder project.Checkout, changes []git.TreeChange) error {
	local, err := git.Client{Dir: holder.Path}.Changes()
	if err != nil {
		return err
	}
	look := holder.GitCommand("status", "--ignored")
	if conflicted := slices.DeleteFunc(slices.Clone(local), func(c git.Change) bool { return !c.Conflicted }); len(conflicted) > 0 {
		return result.Errorf(result.DirtyWorktree, "nothing landed, since %s has unresolved conflicts: %s", holder.Path, text.List(git.Paths(conflicted), 10)).
			Hint("Resolve them. The task stays queued.", look)
	}
	// The files of a submodule stay as they are, wherever its commit goes.
	rewritten := slices.DeleteFunc(slices.Clone(changes), func(c git.TreeChange) bool { return c.Old.Mode == git.Gitlink })
	inTheWay := append(git.Shared(git.Paths(local), pathsOf(rewritten)), git.InTheWay(holder.Path, changes)...)
	if slices.Sort(inTheWay); len(inTheWay) == 0 {
		return nil
	}
	return result.Errorf(result.DirtyWorktree, "nothing landed, since it would overwrite what is uncommitted in %s: %s", holder.Path, text.List(slices.Compact(inTheWay), 10)).
		Hint("Commit those files, or move them away. The task stays queued.", look)
}

// foreseeRoom lets what would refuse the landing at its end do so at its start.
func (t *transaction) foreseeRoom(changes []git.TreeChange) error {
	holder, err := t.findHolder()
	if holder == nil {
		return err
	}
	return requireRoom(*holder, changes)
}

// changes is what the landing does to the trunk.
func (t *transaction) changes() ([]git.TreeChange, error) {
	if t.diffTo != t.to() {
		diff, err := t.repo.TreeChanges("", t.From, t.to(), "--")
		if err != nil {
			return nil, err
		}
		t.diff, t.diffTo = diff, t.to()
	}
	return t.diff, nil
}

func pathsOf(changes []git.TreeChange) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// moveTrunk moves the ref, and with it the index and the files of its checkout.
//
// The index stays locked from the first look until the ref has moved, so no
// commit or switch can come between. The ref goes last, and only from the commit
// that was judged; if it cannot, the files go back.
func (t *transaction) moveTrunk() error {
	holder, holderErr := t.findHolder()
	changes, changesErr := t.changes()
	if err := cmp.Or(holderErr, changesErr); err != nil {
		return err
	}
	if holder == nil {
		if err := t.enter(landing.Moving); err != nil {
			return err
		}
		return t.swapRef(t.repo, func() error { return nil })
	}
	resuming := t.Phase == landing.Moving && t.Holder == holder.GitDir
	if t.Holder = holder.GitDir; !resuming {
		// So that a kill leaves word of whose index was locked.
		if err := t.enter(landing.Checking); err != nil {
			return err
		}
	}
	index, err := lockIndex(t.ctx, *holder)
	if err != nil {
		return err
	}
	defer index.unlock()
	if err := t.requireUnmoved(*holder); err != nil {
		return err
	}
	written := false
	if !resuming {
		err = requireRoom(*holder, changes)
	} else if written, err = index.reached(changes); err == nil && !written {
		_, err = index.putBack(changes)
	}
	if err == nil && !written {
		err = t.writeFiles(index, changes)
	}
	if err != nil {
		return err
	}
	return t.swapRef(git.Client{Dir: holder.Path}, func() error { return index.checkOut(t.to(), t.From) })
}

func (t *transaction) writeFiles(index lockedIndex, changes []git.TreeChange) error {
	if err := index.rehearse(t.From, t.to()); err != nil {
		return err
	}
	if err := t.enter(landing.Moving); err != nil {
		return err
	}
	cause := index.checkOut(t.From, t.to())
	if cause == nil {
		return nil
	}
	missing, err := index.putBack(changes)
	if err != nil {
		return errors.Join(cause, err)
	}
	if len(missing) > 0 {
		t.Warn("git cannot put back " + text.List(missing, 6) + "; once the cause is mended, run:\n" +
			text.Command(append([]string{"git", "-C", index.root, "--literal-pathspecs", "restore", "--"}, missing...)...))
	}
	if err := t.enter(landing.Checking); err != nil {
		return err
	}
	return result.Errorf(result.ApplyFailed, "nothing landed, since git cannot write the files of %s: %w", index.root, cause).
		Hint("The task stays queued. When the cause is mended, land it again.", landing.Entry{Effort: t.Effort}.Command())
}

func (t *transaction) requireUnmoved(holder project.Checkout) error {
	now, err := git.Client{Dir: holder.Path}.Read("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	if err == nil && now != t.From+"\n"+git.Heads+t.Trunk+"\n" {
		return errTrunkMoved
	}
	return err
}

// swapRef runs in the trunk's checkout if it has one, so that HEAD's reflog gets the entry too.
func (t *transaction) swapRef(client git.Client, undo func() error) error {
	client.Progress = t.Progress
	// By now the files have moved, so a signal is no reason to stop.
	swapErr := client.UpdateRefs(context.WithoutCancel(t.ctx), "accept: "+t.Effort,
		git.RefUpdate{Name: git.Heads + t.Trunk, New: t.to(), Old: t.From})
	if swapErr == nil {
		return t.enter(landing.Landed)
	}
	// A signal can end git after its work is done.
	tip, err := t.tip()
	switch {
	case err != nil:
		return errors.Join(swapErr, err)
	case tip == t.to():
		return t.enter(landing.Landed)
	case tip != t.From:
		swapErr = errTrunkMoved
	}
	if err := undo(); err != nil {
		return errors.Join(swapErr, err)
	}
	if err := t.enter(landing.Checking); err != nil {
		return err
	}
	return swapErr
}
