package main

import (
	"cmp"
	"errors"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

var errTrunkMoved = result.Errorf(result.Conflict, "the trunk was moved during the landing, so nothing landed").Hint("Run the command again.", "")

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
		return nil, result.Errorf(result.PreconditionFailed, "%s is checked out in both %s and %s", t.Trunk, holder.Path, holders[1].Path).Hint("Switch one of them away.", "")
	case !holder.Linked():
		return nil, result.Errorf(result.PreconditionFailed, "the checkout that holds %s cannot be found, and would be left behind", t.Trunk).
			Hint("Run accept --target in that checkout, or have git forget it.", "git worktree list")
	case kind != "":
		return nil, result.Errorf(result.PreconditionFailed, "%s is in the middle of a git %s", holder.Path, kind).
			Hint("Finish or abort that first.", text.Command("git", "-C", holder.Path, "status"))
	}
	return &holder, nil
}

// requireRoom refuses to land on anything uncommitted. Git itself would replace an ignored file.
func (t *transaction) requireRoom(holder project.Checkout, incoming []string) error {
	client := git.Client{Dir: holder.Path}
	changes, changesErr := client.Changes()
	ignored, ignoredErr := client.Ignored()
	if err := cmp.Or(changesErr, ignoredErr); err != nil {
		return err
	}
	local := git.Paths(changes)
	inTheWay := append(git.Shared(local, incoming), git.Obstructed(holder.Path, append(local, ignored...), incoming)...)
	if slices.Sort(inTheWay); len(inTheWay) == 0 {
		return nil
	}
	return result.Errorf(result.DirtyWorktree, "nothing landed, since it would overwrite what is uncommitted in %s: %s", holder.Path, text.List(slices.Compact(inTheWay), 10)).
		Hint("Commit those files, or move them away. The task stays queued.", text.Command("git", "-C", holder.Path, "status", "--ignored"))
}

// moveTrunk moves the ref, and with it the index and the files of its checkout.
//
// The index stays locked from the first look until the ref has moved, so no
// commit or switch can come between. The ref goes last, and only from the commit
// that was judged; if it cannot, the files go back.
func (t *transaction) moveTrunk(paths []string) error {
	holder, err := t.findHolder()
	if err != nil {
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
	if resuming {
		err = t.clearHalfWritten(index, paths)
	} else {
		err = t.requireRoom(*holder, paths)
	}
	if err == nil {
		err = index.rehearse(t.From, t.to())
	}
	if err == nil {
		err = t.enter(landing.Moving)
	}
	if err == nil {
		err = index.checkOut(t.From, t.to())
	}
	if err != nil {
		return err
	}
	return t.swapRef(git.Client{Dir: holder.Path}, func() error { return index.checkOut(t.to(), t.From) })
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
	_, swapErr := client.Write("update-ref", "-m", "accept: "+t.Effort, git.Heads+t.Trunk, t.to(), t.From)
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
	return cmp.Or(t.enter(landing.Checking), swapErr)
}
