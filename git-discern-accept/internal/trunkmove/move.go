// Package trunkmove moves the trunk's ref, and with it the index and the files of its checkout.
// It overwrites nothing uncommitted, and a move that was killed can be finished.
package trunkmove

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// ErrMoved means that the trunk is no longer where the journal began. Nothing was changed.
var ErrMoved = result.Errorf(result.Conflict, "the trunk was moved during the landing").
	Hint("Run the command again. Status shows the trunk and the queue as they are now.", "git discern status")

// Move takes the trunk where its journal says, and advances the journal's phase.
type Move struct {
	State   *repository.State
	Runner  steps.Runner
	Journal *journal.Journal
}

// Run keeps the index locked from the first look until the ref has moved, so no commit or switch can come
// between. The ref goes last, and only from the commit that was judged; if it cannot, the files go back.
func (m Move) Run(ctx context.Context) error {
	j := m.Journal
	holder, err := findHolder(m.State.Project, j.Trunk)
	if err != nil {
		return err
	}
	if holder == nil {
		if err := j.Enter(landing.Moving); err != nil {
			return err
		}
		return m.swapRef(ctx, m.State.Git, func() error { return nil })
	}
	changes, err := m.State.Git.TreeChanges("", j.From, j.To(), "--")
	if err != nil {
		return err
	}
	resuming := j.Phase == landing.Moving && j.Holder == holder.GitDir
	j.Holder = holder.GitDir
	if !resuming {
		// So that a kill leaves word of whose index was locked.
		if err := j.Enter(landing.Checking); err != nil {
			return err
		}
	}
	index, err := lockIndex(ctx, m.State.Project, *holder)
	if err != nil {
		return err
	}
	defer index.unlock()
	if err := m.requireUnmoved(*holder); err != nil {
		return err
	}
	if resuming {
		err = m.finishFiles(index, changes)
	} else {
		err = m.beginFiles(index, *holder, changes)
	}
	if err != nil {
		return err
	}
	return m.swapRef(ctx, git.Client{Dir: holder.Path}, func() error { return index.checkOut(j.To(), j.From) })
}

func (m Move) beginFiles(index lockedIndex, holder project.Checkout, changes []git.TreeChange) error {
	room, err := readRoom(m.State.Project, holder)
	if err != nil {
		return err
	}
	if err := room.Require(changes); err != nil {
		return err
	}
	return m.writeFiles(index, changes)
}

func (m Move) finishFiles(index lockedIndex, changes []git.TreeChange) error {
	if written, err := index.reached(changes); written || err != nil {
		return err
	}
	if _, err := index.putBack(changes); err != nil {
		return err
	}
	return m.writeFiles(index, changes)
}

func (m Move) writeFiles(index lockedIndex, changes []git.TreeChange) error {
	j := m.Journal
	if err := index.dryRun(j.From, j.To()); err != nil {
		return err
	}
	if err := j.Enter(landing.Moving); err != nil {
		return err
	}
	cause := index.checkOut(j.From, j.To())
	if cause == nil {
		return nil
	}
	missing, err := index.putBack(changes)
	if err != nil {
		return errors.Join(cause, err)
	}
	if len(missing) > 0 {
		restore := append([]string{"git", "-C", index.root, "--literal-pathspecs", "restore", "--"}, missing...)
		m.Runner.Warn("git cannot put back " + text.List(missing, 6) + "; once the cause is mended, run:\n" +
			text.Command(restore...))
	}
	if err := j.Enter(landing.Checking); err != nil {
		return err
	}
	return result.Errorf(result.ApplyFailed, "%s did not move, since git cannot write the files of %s: %w",
		j.Trunk, index.root, cause).
		Hint("The task stays queued. When the cause is mended, land it again.",
			landing.Entry{Effort: j.Tasks()[0].Effort}.Command())
}

func (m Move) requireUnmoved(holder project.Checkout) error {
	now, err := git.Client{Dir: holder.Path}.Read("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	if err == nil && now != m.Journal.From+"\n"+git.Heads+m.Journal.Trunk+"\n" {
		return ErrMoved
	}
	return err
}

func (m Move) tip() (string, error) {
	name := git.Heads + m.Journal.Trunk
	refs, err := m.State.Git.Refs(name)
	return refs[name].ID, err
}

// swapRef runs in the trunk's checkout if it has one, so that HEAD's reflog gets the entry too.
func (m Move) swapRef(ctx context.Context, client git.Client, undo func() error) error {
	j := m.Journal
	client.Progress = m.Runner.Progress
	// By now the files have moved, so a signal is no reason to stop.
	swapErr := client.UpdateRefs(context.WithoutCancel(ctx), "accept: "+j.Names(),
		git.RefUpdate{Name: git.Heads + j.Trunk, New: j.To(), Old: j.From})
	if swapErr == nil {
		return j.Enter(landing.Landed)
	}
	// A signal can end git after its work is done.
	tip, err := m.tip()
	switch {
	case err != nil:
		return errors.Join(swapErr, err)
	case tip == j.To():
		return j.Enter(landing.Landed)
	case tip != j.From:
		swapErr = ErrMoved
	}
	if err := undo(); err != nil {
		return errors.Join(swapErr, err)
	}
	if err := j.Enter(landing.Checking); err != nil {
		return err
	}
	return swapErr
}

// Resume clears the locks of a landing that was killed. If that had begun to move the trunk, it
// had its consent and its pass, and the move is finished.
func (m Move) Resume(ctx context.Context) error {
	j := m.Journal
	if err := (git.Client{GitDir: cmp.Or(j.Holder, m.State.Project.CommonDir)}).ClearKilled(); err != nil {
		return result.Errorf(result.PreconditionFailed, "%w", err).
			Hint("Try again when it has ended.", j.FinishCommand())
	}
	if j.Holder != "" {
		lockedIndex{path: filepath.Join(j.Holder, "index")}.clearKilled()
	}
	if j.Phase != landing.Moving {
		return nil
	}
	tip, err := m.tip()
	if err != nil {
		return err
	}
	switch moved, err := m.State.Git.Contains(tip, j.To()); {
	case err != nil:
		return err
	case moved:
		return j.Enter(landing.Landed)
	case tip != j.From:
		m.Runner.Warn(j.Trunk + " has moved since the landing of " + j.Names() + " was interrupted, so that " +
			"landing is given up; any files that it wrote stay as uncommitted changes")
		return nil
	}
	resume := verb.Action{Kind: "git", Label: "resume", Note: "the interrupted landing of " + j.Names()}
	resume.Do = func() error { return m.Run(ctx) }
	err = m.Runner.Execute(ctx, []verb.Action{resume})
	if err != nil && j.Phase == landing.Checking {
		// The files are back, so this landing need not hold up the others.
		return errors.Join(err, j.Close())
	}
	return err
}
