package main

import (
	"cmp"
	"errors"
	"path/filepath"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// recover settles a landing that was killed. One that had begun to move files has its consent, and is finished.
func (r *run) recover() error {
	journal, err := record.Read[landing.Journal](landing.JournalPath(r.project))
	if err != nil {
		return result.Errorf(result.ReadFailed, "cannot read the journal of an interrupted landing: %w", err).
			Hint("Make sure that the trunk's checkout has no changes but yours, then delete the file.", text.Command("rm", landing.JournalPath(r.project)))
	}
	if journal == nil {
		return nil
	}
	t := &transaction{run: r, Journal: *journal}
	r.Facts.Landing = &logbook.Landing{RecoveryPerformed: true}
	if err := (git.Client{GitDir: cmp.Or(t.Holder, r.project.CommonDir)}).ClearKilled(); err != nil {
		return result.Errorf(result.PreconditionFailed, "%w", err).Hint("Try again when it has ended.", t.finishCommand())
	}
	if t.Holder != "" {
		lockedIndex{path: filepath.Join(t.Holder, "index")}.clearKilled()
	}
	if t.Phase == landing.Moving {
		if err := t.resumeMove(); err != nil {
			return err
		}
	}
	if t.Phase == landing.Landed {
		r.Facts.About(t.Branch, t.Head)
		err = t.conclude()
	} else {
		r.dropTemporaries()
		err = t.close()
	}
	if err != nil {
		return err
	}
	return r.readTrunk()
}

// finishCommand finishes this landing. In another task, a plain accept would go on to submit that one.
func (t *transaction) finishCommand() string {
	if here := t.project.Here; here.Holds(t.Trunk) || here.GitDir == t.GitDir && here.Linked() {
		return "git discern accept"
	}
	return text.Command("git", "-C", t.project.Home(), "discern", "accept", "--target", t.Effort)
}

func (t *transaction) resumeMove() error {
	tip, err := t.tip()
	if err != nil {
		return err
	}
	if moved, err := t.repo.Contains(tip, t.to()); err != nil || moved {
		if moved {
			err = t.enter(landing.Landed)
		}
		return err
	}
	if tip != t.From {
		t.Warn(t.Trunk + " has moved since the landing of " + t.Effort + " was interrupted, so that landing is given up; any files that it wrote stay as uncommitted changes")
		return nil
	}
	err = t.Execute(t.ctx, []verb.Action{{Kind: "git", Label: "resume", Note: "the interrupted landing of " + t.Effort, Do: t.moveTrunk}})
	if err != nil && t.Phase == landing.Checking {
		// The files are back, so this landing need not hold up the others.
		return errors.Join(err, t.close())
	}
	return err
}
