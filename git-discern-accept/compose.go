package main

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// merger runs git in the task's checkout, whose .gitattributes choose the merge drivers.
func (t *transaction) merger(o offer) git.Client {
	if o.checkout.Linked() {
		return git.Client{Dir: o.checkout.Path}
	}
	return t.repo
}

func (t *transaction) conflict(o offer, paths []string) error {
	failure := result.Errorf(result.Conflict, "%s conflicts with %s in %s, so nothing landed", o.EffortID, t.Trunk, text.List(paths, 20))
	failure.Data = struct {
		Conflicts []string `json:"conflicts"`
	}{paths}
	return failure.Hint("In its worktree, merge the trunk and resolve that. Then commit, and run done and accept.", o.checkout.GitCommand("merge", t.trunk.Local.Name))
}

// merge makes the commit that would land. It needs no worktree, so a conflict costs no setup.
func (t *transaction) merge(o offer) error {
	client := t.merger(o)
	merged, err := client.Merge(t.From, o.Head)
	if err != nil {
		return err
	}
	t.Facts.AddMerge(o.EffortID, "accept", o.Head, t.From, merged.Conflicts)
	if len(merged.Conflicts) > 0 {
		return t.setBack(o, "It conflicts with the trunk in "+text.List(merged.Conflicts, 2)+".", t.conflict(o, merged.Conflicts))
	}
	message := "Merge " + o.EffortID
	if t.Title != "" {
		message += ": " + t.Title
	}
	args := []string{"commit-tree", "-p", t.From, "-p", o.Head, "-m", message, merged.Tree}
	// Unlike commit and merge, commit-tree does not read this setting.
	if signs, _ := git.Line(client.Read("config", "--type=bool", "commit.gpgSign")); signs == "true" {
		args = append(args, "--gpg-sign")
	}
	t.Note.Subject.Commit, err = git.Line(client.Write(args...))
	return err
}

// setBack notes in the queue why the submission waits, unless it has been replaced meanwhile.
func (t *transaction) setBack(o offer, reason string, failure error) error {
	if stored, _ := landing.ReadSubmission(o.checkout); stored != nil && stored.Head == o.Head {
		stored.Setback = reason
		if err := stored.Write(o.checkout); err != nil {
			t.Warn(err.Error())
		}
	}
	return failure
}

// prove runs the gate on what would land, in a worktree that is set up like any task's.
func (t *transaction) prove(o offer) (proof.Record, error) {
	changes, err := t.changes()
	if err == nil {
		err = t.foreseeRoom(changes)
	}
	if err != nil {
		return proof.Record{}, err
	}
	defer t.dropTemporaries()
	start := []string{"start", "--temporary=" + landing.LockPath(t.project), "--from=" + t.to()}
	if metadata, err := task.ReadMetadata(o.checkout); err == nil && !metadata.Untrusted {
		start = append(start, "--trust")
	}
	started, err := t.Spawn(t.ctx, t.project.Home(), "worktree", start...)
	if err != nil {
		return proof.Record{}, t.explainRed(o, started, err, "its worktree could not be set up")
	}
	scratch, err := task.Find(t.project, started.Get("data.path").Str)
	if err == nil {
		// An answer holds wherever the question and its files are the same.
		err = proof.WriteAnswers(scratch.StateDir(), o.Proof.Evidence)
	}
	if err != nil {
		return proof.Record{}, err
	}
	if done, err := t.Spawn(t.ctx, scratch.Path, "gate", "done"); err != nil {
		return proof.Record{}, t.explainRed(o, done, err, "the gate did not pass")
	}
	found := proof.Inspect(scratch.StateDir(), t.to(), true)
	if found.Status != proof.Honored {
		return proof.Record{}, result.Errorf(result.GateFailed, "the gate left no Proof of what would land: %s", found.Reason).
			Hint("Bring the trunk into the task, and see what the gate says there.", t.mendCommand(o))
	}
	if found.Record.Completion.Partial {
		return proof.Record{}, result.Errorf(result.GateFailed, "nothing landed: setup left files out of the temporary worktree, so its pass proves only a part").
			Hint("Find the setup command that makes the checkout sparse.", t.discernIn(o.checkout, "worktree", "setup", "--dry-run"))
	}
	found.Record.Rebranch(o.Branch)
	return *found.Record, nil
}

func (t *transaction) mendCommand(o offer) string {
	return t.discernIn(o.checkout, "update") + " && " + t.discernIn(o.checkout, "done")
}

// explainRed replaces a sibling's advice, which is about a worktree that is about to go.
func (t *transaction) explainRed(o offer, answer gjson.Result, err error, what string) error {
	if t.ctx.Err() != nil {
		return err
	}
	cause := verb.Explain(err)
	if awaiting := answer.Get("data.awaiting"); awaiting.Exists() {
		what = "a checkpoint needs a new answer"
	}
	failure := result.Errorf(cause.Slug, "nothing landed: with %s merged into %s, %s\n%s", o.EffortID, t.Trunk, what, cause.Message)
	mend := t.mendCommand(o)
	for _, diagnostic := range cause.Diagnostics {
		if diagnostic.OutputPath != "" {
			failure.Hint("Read the full log of "+diagnostic.Tool+".", text.Command("cat", diagnostic.OutputPath))
		}
		diagnostic.ReproduceCmd = mend
		failure.Diagnostics = append(failure.Diagnostics, diagnostic)
	}
	failure.Hint("The task's worktree is as it was. Bring the trunk in there, mend what fails, and accept again.", mend)
	return t.setBack(o, "Merged with the trunk, "+what+".", failure)
}

// dropTemporaries removes the worktrees of landings. We hold the turn, so no other one needs them.
func (r *run) dropTemporaries() {
	checkouts, _ := r.project.Checkouts()
	for _, checkout := range checkouts {
		if task.IsBusy(r.project, checkout.Name()) || !task.IsTemporaryOf(checkout, landing.LockPath(r.project)) {
			continue
		}
		if _, err := r.Spawn(context.WithoutCancel(r.ctx), r.project.Home(), "worktree", "drop", "--", checkout.Path); err != nil {
			r.Warn("the temporary worktree stays until the next prune: " + strings.TrimSpace(err.Error()))
		}
	}
}
