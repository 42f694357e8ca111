package main

import (
	"cmp"
	"errors"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// transaction is one try at moving the trunk.
type transaction struct {
	*run
	landing.Journal
	// diff is what changes last found, for the commit diffTo.
	diff   []git.TreeChange
	diffTo string
}

func (t *transaction) to() string { return t.Note.Subject.Commit }

func (t *transaction) enter(phase string) error {
	t.Version, t.Phase = record.Version, phase
	return record.Write(landing.JournalPath(t.project), t.Journal)
}

func (t *transaction) close() error { return record.Remove(landing.JournalPath(t.project)) }

func (r *run) transactionFor(o offer) *transaction {
	t := &transaction{run: r, Journal: landing.Journal{Effort: o.EffortID, Branch: o.Branch, GitDir: o.checkout.GitDir, Head: o.Head, Trunk: r.trunk.Name, From: r.trunk.Local.ID}}
	t.Note.Version, t.Note.Subject.Commit = record.Version, o.Head
	metadata, _ := task.ReadMetadata(o.checkout)
	t.Title = metadata.Title
	return t
}

// carryOut journals the actions that end in moving the trunk, and then tidies up after the landing.
func (t *transaction) carryOut(actions []verb.Action) error {
	err := t.enter(landing.Checking)
	if err == nil {
		err = t.Execute(t.ctx, actions)
	}
	switch t.Phase {
	case landing.Landed:
		return t.conclude()
	case landing.Moving:
		return verb.Explain(err).
			Hint("The trunk has not moved, but some of its files may have. When the cause is mended, finish the landing.", t.finishCommand())
	}
	closeErr := t.close()
	return cmp.Or(err, closeErr)
}

// land tries once more if someone moves the trunk by hand meanwhile.
func (r *run) land(o offer, saidYes bool) error {
	err := r.tryToLand(o, saidYes)
	if errors.Is(err, errTrunkMoved) {
		r.Progress(r.trunk.Name + " has moved; trying again")
		err = r.tryToLand(o, saidYes)
	}
	return err
}

func (r *run) tryToLand(o offer, saidYes bool) error {
	if err := r.takeTurn(o.EffortID); err != nil {
		return err
	}
	if landed, err := r.repo.Contains(r.trunk.Local.ID, o.Head); err != nil {
		return err
	} else if landed {
		// The landing that we waited for went on to this task.
		r.noteLandedMeanwhile(o)
		return nil
	}
	t := r.transactionFor(o)
	actions, err := t.plan(o, saidYes)
	if err != nil {
		return err
	}
	return t.carryOut(actions)
}

// plan lists the steps up to the trunk's move.
func (t *transaction) plan(o offer, saidYes bool) ([]verb.Action, error) {
	forward, err := t.repo.Contains(o.Head, t.From)
	if err != nil {
		return nil, err
	}
	passed := o.Proof
	var actions []verb.Action
	how, doubt := "move "+t.Trunk+" to the merge", "on the merge"
	if forward {
		how, doubt = "fast-forward "+t.Trunk+" to "+git.ShortID(o.Head), t.doubtProof(o)
	} else {
		actions = append(actions, verb.Action{Kind: "git", Label: "merge", Note: o.EffortID + " with " + t.Trunk + " at " + git.ShortID(t.From), Do: func() error { return t.merge(o) }})
	}
	if doubt != "" {
		if err := verb.RequireInstalled("worktree", "gate"); err != nil {
			return nil, err
		}
		actions = append(actions, verb.Action{Kind: "gate", Label: "gate", Note: doubt + ", in a temporary worktree", Do: func() (err error) {
			passed, err = t.prove(o)
			return err
		}})
	}
	return append(actions, verb.Action{Kind: "git", Label: "land", Note: how, Do: func() error {
		changes, err := t.changes()
		if err != nil {
			return err
		}
		// Both the Proof and the grant may have been withdrawn while we waited.
		if err := t.requireStanding(o); err != nil {
			return err
		}
		if t.Note.Acceptance.Consent, err = t.consentFor(o, saidYes, pathsOf(changes)); err != nil {
			return err
		}
		t.Note.Acceptance.Variances = passed.Unmet()
		t.Note.Proof = &landing.NotedProof{Summary: passed.Proof, Completion: passed.Completion, Checkpoints: passed.Evidence}
		return t.moveTrunk()
	}}), nil
}

// doubtProof says why the task's own pass is not enough, even for the commit that passed.
func (t *transaction) doubtProof(o offer) string {
	pass := o.Proof.Completion
	if pass.Partial {
		return "on all files, which the task's checkout lacked"
	}
	if pass.TrunkTip == t.From {
		return ""
	}
	// A tip that cannot be compared any more may have had other rules, too.
	if since, err := t.repo.TreeChanges("", "--end-of-options", pass.TrunkTip, t.From, "--", config.FileName); err != nil || len(since) > 0 {
		return "under the trunk's new " + config.FileName
	}
	return ""
}

// requireStanding looks at the task as it is now.
func (t *transaction) requireStanding(o offer) error {
	now, err := task.Find(t.project, o.checkout.Path)
	if err != nil {
		return result.Errorf(result.PreconditionFailed, "%s was removed meanwhile, so nothing landed", o.EffortID).
			Hint("See which removed tasks can be brought back.", "git discern worktree restore")
	}
	stored, err := landing.ReadSubmission(now)
	switch {
	case err != nil:
		return result.Errorf(result.ReadFailed, "nothing landed, since the submission of %s cannot be read: %w", o.EffortID, err).
			Hint("Submit it again.", t.discernIn(now, "accept", "queue"))
	case stored == nil || stored.Head != o.Head || !slices.Equal(stored.Proof.Unmet(), o.Proof.Unmet()):
		return result.Errorf(result.PreconditionFailed, "the submission of %s was changed or withdrawn meanwhile, so nothing landed", o.EffortID).
			Hint("See the queue as it is now.", "git discern status")
	}
	return t.requireProof(offer{now, stored})
}

// noteLandedMeanwhile reports a task that another call landed.
func (r *run) noteLandedMeanwhile(o offer) {
	landed := landedTask{Effort: o.EffortID, Branch: o.Branch, Head: o.Head, Commit: o.Head, WorktreeRemoved: !o.checkout.Linked()}
	for _, completed := range slices.Backward(landing.RecentlyCompleted(r.project)) {
		if completed.Effort == o.EffortID {
			landed.Commit = completed.Head
		}
	}
	r.landed, r.Facts.Landing = append(r.landed, landed), &logbook.Landing{}
}
