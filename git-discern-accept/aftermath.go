package main

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

type landedTask struct {
	Effort string `json:"effort"`
	Branch string `json:"branch"`
	// Head is what the task submitted, and Commit what the trunk moved to.
	Head            string          `json:"head"`
	Commit          string          `json:"commit"`
	Consent         logbook.Consent `json:"consent,omitzero"`
	WorktreeRemoved bool            `json:"worktree_removed"`
	BranchDeleted   bool            `json:"branch_deleted"`

	hints []result.Hint
}

func dropCommand(effort string) string {
	return text.Command("git", "discern", "worktree", "drop", effort)
}

// conclude does what follows a landing. Each part can be done twice, and none can undo it.
func (t *transaction) conclude() error {
	landed := landedTask{Effort: t.Effort, Branch: t.Branch, Head: t.Head, Commit: t.to(), Consent: t.Note.Acceptance.Consent}
	t.Facts.Landing = cmp.Or(t.Facts.Landing, &logbook.Landing{})
	t.Facts.Landing.TrunkLanded = true
	t.logChange()
	actions, err := t.aftermath(&landed)
	if err == nil {
		err = t.Execute(t.ctx, actions)
	}
	if err == nil {
		err = t.close()
	}
	t.Facts.Landing.WorktreeRemoved, t.Facts.Landing.BranchDeleted = landed.WorktreeRemoved, landed.BranchDeleted
	if t.landed = append(t.landed, landed); err != nil {
		failure := verb.Explain(err)
		failure.Message = "the tidying up did not finish: " + failure.Message
		return failure.Hint("Finish it.", t.finishCommand())
	}
	return nil
}

func (t *transaction) logChange() {
	t.Facts.Consent = &t.Note.Acceptance.Consent
	for _, id := range t.Note.Acceptance.Variances {
		t.Facts.Checkpoints.Variances = append(t.Facts.Checkpoints.Variances, logbook.Checkpoint{ID: id})
	}
	changes, _ := t.changes()
	paths := pathsOf(changes)
	for _, s := range t.project.Config.Scopes {
		if len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !scope.MatchAny(s.Paths, path) }) {
			t.Facts.Within = append(t.Facts.Within, s.Name)
		}
	}
	if passed := t.Note.Proof; passed != nil && passed.Diffstat != nil {
		commits, _ := t.repo.Commits(t.Head, "^"+t.From)
		t.Facts.Scopes = passed.Completion.Scopes
		t.Facts.Change = &logbook.Change{Files: passed.FilesTotal, Insertions: passed.Insertions, Deletions: passed.Deletions, Commits: len(commits)}
	}
}

func (t *transaction) aftermath(landed *landedTask) ([]verb.Action, error) {
	checkouts, err := t.project.Checkouts()
	if err != nil {
		return nil, err
	}
	actions := []verb.Action{
		{Kind: "task-metadata", Label: "record", Note: "the landing of " + t.Effort, Do: t.remember},
		{Kind: "git", Label: "note", Note: landing.NotesRef, Advisory: true, Do: t.writeNote},
	}
	// The config that counts is the one that has just landed.
	c, _ := trunk.ConfigAt(t.repo, t.to(), t.Trunk)
	commands := cmp.Or(c, t.project.Config, config.Default()).Repository.Ensure
	holder := project.Holder(checkouts, t.Trunk)
	if holder != nil && len(commands) > 0 {
		actions = append(actions, verb.Action{Kind: "repository-ensure", Label: "ensure", Note: holder.Path, Advisory: true, Do: func() error {
			_, err := t.Spawn(t.ctx, holder.Path, "worktree", "ensure", "--landed")
			return err
		}})
	}
	if holder != nil {
		landed.hints = t.submoduleAdvice(*holder)
	}
	if t.Note.Exception != nil {
		landed.hints = append(landed.hints, t.Note.Exception.Advice(holder))
	}
	i := slices.IndexFunc(checkouts, func(c project.Checkout) bool { return c.GitDir == t.GitDir })
	switch {
	case slices.Contains(task.HalfRemoved(t.project), t.Effort):
		return append(actions, t.removeAction(t.Effort, landed)), nil
	case i < 0:
		landed.WorktreeRemoved = true
		return actions, nil
	}
	if stays := landing.WhyKept(checkouts[i], t.Effort, t.Head); stays.Text != "" {
		if !checkouts[i].Main && !checkouts[i].Linked() {
			advice := t.project.LinkAdvice(checkouts[i])
			stays.Text, stays.Command = t.Effort+" has landed. "+advice.Text, advice.Command
		}
		if !checkouts[i].Main {
			landed.hints = append(landed.hints, stays)
		}
		return append(actions, verb.Action{Kind: "git", Label: "remove", Note: stays.Text}), nil
	}
	return append(actions, t.removeAction(checkouts[i].Path, landed)), nil
}

// submoduleAdvice matters since, until then, a commit of everything would put the old ones back.
func (t *transaction) submoduleAdvice(holder project.Checkout) []result.Hint {
	changes, _ := t.changes()
	if !slices.ContainsFunc(changes, func(c git.TreeChange) bool { return c.New.Mode == git.Gitlink }) {
		return nil
	}
	return []result.Hint{{ID: "update-submodules", Text: "The landing changed a submodule. Bring its files up to date.", Command: holder.GitCommand("submodule", "update", "--recursive")}}
}

// removeAction leaves the judging to drop, which refuses whatever could lose work.
func (t *transaction) removeAction(name string, landed *landedTask) verb.Action {
	return verb.Action{Kind: "git", Label: "drop", Note: t.Effort, Advisory: true, Do: func() error {
		dropped, err := t.Spawn(context.WithoutCancel(t.ctx), t.project.Home(), "worktree", "drop", "--", name)
		if landed.WorktreeRemoved, landed.BranchDeleted = err == nil, dropped.Get("data.branch_deleted").Bool(); err != nil {
			landed.hints = append(landed.hints, result.Hint{ID: "worktree-kept", Text: "The worktree of " + t.Effort + " stays. When it is done with, remove it.", Command: dropCommand(t.Effort)})
		}
		return err
	}}
}

func (t *transaction) remember() error {
	completed := landing.Completed{Effort: t.Effort, Branch: t.Branch, Head: t.to(), CompletedAt: time.Now().UTC().Truncate(time.Second)}
	if t.Note.Proof != nil {
		completed.ProofLine = t.Note.Proof.Line
	}
	if t.Note.Exception != nil {
		if err := t.Note.Exception.Write(t.project); err != nil {
			return err
		}
	}
	// A list of recent landings is not worth holding up all later ones for.
	if err := completed.Remember(t.project); err != nil {
		t.Warn("this landing is left out of the recent ones: " + err.Error())
	}
	// Nor is a grant that cannot be read, which grants nothing.
	checkout := project.Checkout{GitDir: t.GitDir}
	if err := landing.RevokeGrant(checkout); err != nil && landing.ReadGrant(checkout, t.Branch) != nil {
		return err
	}
	return nil
}

func (t *transaction) writeNote() error {
	content, err := json.MarshalIndent(t.Note, "", "  ")
	if err == nil {
		_, err = t.repo.WriteFrom(string(content), "notes", "--ref="+landing.NotesRef, "add", "--force", "--file=-", t.to())
	}
	return err
}
