package main

import (
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

const slugDetachedHead result.Slug = "detached_head"

type dropOptions struct {
	task  string
	force bool
}

func (c commands) declareRemoval() {
	var opts dropOptions
	park := c.effect(c.Command("park", "Remove a task's worktree and keep its branch, to resume with start --from."),
		func(r *run) (verb.Report, error) { return opts.remove(r, recovery.ByPark) })
	park.Arg("task", "The task. A dot is the one you stand in.").Required().StringVar(&opts.task)
	drop := c.effect(c.Command("drop", "Remove a task's worktree, and its branch if start made it."),
		func(r *run) (verb.Report, error) { return opts.remove(r, recovery.ByDrop) })
	drop.Arg("task", "The task. A dot is the one you stand in.").Required().StringVar(&opts.task)
	drop.Flag("force", "Also with work that has not landed. It is saved for restore.").Short('f').BoolVar(&opts.force)
}

type removedData struct {
	ID            string `json:"id"`
	Path          string `json:"path"`
	Branch        string `json:"branch,omitempty"`
	BranchDeleted bool   `json:"branch_deleted"`
	RecoveryRef   string `json:"recovery_ref,omitempty"`
	RecoveryPath  string `json:"recovery_path,omitempty"`
}

func (r *run) describe(saved *recovery.Record) removedData {
	data := removedData{ID: saved.ID, Path: saved.Path, Branch: saved.Branch, BranchDeleted: saved.DeletesBranch}
	if saved.Head != "" {
		data.RecoveryRef = saved.Ref()
	}
	if folder := saved.Folder(r.project, "files"); exists(folder) {
		data.RecoveryPath = folder
	}
	return data
}

// remove drops or parks whatever the name fits best: a worktree, a removal that was killed, or a parked task.
func (opts *dropOptions) remove(r *run, by string) (verb.Report, error) {
	checkout, findErr := r.linked(opts.task)
	if findErr == nil && fitsRemovedBetter(opts.task, r.namesOfLive(checkout), r.removedTasks()) {
		// Otherwise a second "drop x" would take another task, which merely has x in its id.
		findErr = r.explainRemoved(opts.task)
		if findErr == nil {
			findErr = result.Errorf(result.UnknownTarget, "%q has no worktree", opts.task).
				Hint("See which tasks do.", "git worktree list")
		}
	}
	if saved := r.findInterrupted(opts.task, checkout, findErr); saved != nil {
		resume := r.resumeAction(saved)
		if saved.HasBegun(r.project) {
			r.project.StepOut()
			return r.perform("Finish removing "+saved.ID, []verb.Action{resume},
				func() verb.Report { return r.removed(saved) })
		}
		if !r.DryRun() {
			if err := resume.Do(); err != nil {
				return verb.Report{}, err
			}
		}
	}
	t, refs, err := trunk.Read(r.project)
	if err != nil {
		return verb.Report{}, err
	}
	parked, err := r.findParked(opts.task, refs)
	switch {
	case err != nil:
		return verb.Report{}, err
	case parked != nil && by == recovery.ByDrop:
		return opts.dropParked(r, parked, refs[git.Heads+parked.Branch].ID, t)
	case parked != nil:
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "%s is parked already", parked.ID).
			Hint("Resume it.", resumeCommand(parked.ID))
	case findErr == nil:
		return opts.removeWorktree(r, checkout, by, t)
	case by == recovery.ByDrop && verb.Explain(findErr).Slug == result.UnknownTarget:
		// It may be parked on a branch that has gone since.
		if saved, _ := findRecovery(r.restorable(), opts.task); saved != nil && saved.IsParked() {
			return opts.dropSaved(r, saved, t)
		}
	}
	return verb.Report{}, findErr
}

// removedTasks are the records of all that could be restored, or whose removal has yet to be finished.
func (r *run) removedTasks() []*recovery.Record {
	return slices.Concat(r.recoveries(task.RemovalsDir(r.project)), r.restorable())
}

// findInterrupted returns the journal of the checkout's removal, or without a checkout that of the
// task that name means.
func (r *run) findInterrupted(name string, checkout project.Checkout, findErr error) *recovery.Record {
	journals := r.recoveries(task.RemovalsDir(r.project))
	if len(journals) == 0 {
		return nil
	}
	isIt := func(journal *recovery.Record) bool { return journal.GitName == checkout.Name() }
	if findErr != nil {
		meant, _ := findRecovery(journals, name)
		isIt = func(journal *recovery.Record) bool { return journal == meant }
	}
	if i := slices.IndexFunc(journals, isIt); i >= 0 {
		return journals[i]
	}
	return nil
}

func (opts *dropOptions) removeWorktree(
	r *run, checkout project.Checkout, by string, t trunk.Trunk,
) (verb.Report, error) {
	if err := r.occupy(checkout.Name()); err != nil {
		return verb.Report{}, err
	}
	r.project.StepOut()
	if task.IsTemporary(checkout) {
		return r.perform("Drop "+checkout.Name(), []verb.Action{r.discardAction(checkout)}, func() verb.Report {
			return say(removedData{ID: checkout.Name(), Path: checkout.Path}, "Dropped "+checkout.Name()+".",
				r.project.Stranded()...)
		})
	}
	remover, err := r.remover()
	if err != nil {
		return verb.Report{}, err
	}
	target := r.inspect(checkout, by)
	target.Force = opts.force
	if err := r.requireRemovable(remover, target, t); err != nil {
		return verb.Report{}, err
	}
	var saved *recovery.Record
	actions, err := r.planRemoval(r.ctx, &remover, target, func(record *recovery.Record) { saved = record })
	if err != nil {
		return verb.Report{}, err
	}
	title := "Drop " + target.ID
	if by == recovery.ByPark {
		title = "Park " + target.ID
	}
	return r.perform(title, actions, func() verb.Report { return r.removed(saved) })
}

func (r *run) requireRemovable(remover removal.Remover, target *removal.Target, t trunk.Trunk) error {
	if failure := remover.Obstacle(target); failure != nil {
		return failure
	}
	if failure := remover.Refusal(target); failure != nil {
		return failure
	}
	switch id, checkout := target.ID, target.Checkout; {
	case target.Force:
	case target.By != recovery.ByPark:
		return r.requireLanded(id, checkout.Head, t)
	case checkout.Branch == "":
		return result.Errorf(slugDetachedHead, "%s is on no branch, and parking keeps only a branch", id).
			Hint("Give it one.", checkout.GitCommand("switch", "--create",
				r.project.Config.Repository.BranchPrefix+id+"-work"))
	case checkout.Branch == t.Name:
		return result.Errorf(result.PreconditionFailed, "%s holds the trunk, which is no task", id).
			Hint("Remove the worktree instead.", ours("drop", id))
	}
	return nil
}

func (r *run) requireLanded(id, head string, t trunk.Trunk) error {
	var failure *result.Error
	switch commits, err := landed.Missing(r.ctx, r.project, head, t); {
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	case len(t.Tips()) == 0:
		failure = result.Errorf(result.NoTrunk, "there is no trunk to tell whether %s has landed", id)
	case err != nil:
		failure = result.Errorf(result.ReadFailed, "cannot tell whether %s has landed: %w", id, err)
	case commits > 0:
		failure = result.Errorf(result.PreconditionFailed, "%s has %s that the trunk lacks", id,
			text.Count(commits, "commit"))
	default:
		return nil
	}
	return failure.Hint("To drop it all the same, with that saved for 30 days:", ours("drop", "--force", id))
}

func (r *run) removed(saved *recovery.Record) verb.Report {
	data := r.describe(saved)
	sentence := "Dropped " + saved.ID
	hints := append(r.project.Stranded(), result.Hint{ID: "restore", Text: "For 30 days it can be brought back.",
		Command: ours("restore", saved.ID)})
	if saved.RemovedBy == recovery.ByPark {
		sentence = "Parked " + saved.ID
		hints[len(hints)-1] = result.Hint{ID: "resume", Text: "Resume it at any time.",
			Command: resumeCommand(saved.ID)}
	}
	if failures := r.exceptFailures(); failures != "" {
		sentence += failures
		hints = append(hints, result.Hint{ID: "prune",
			Text: "The ledger keeps what was not destroyed, and prune tries again.", Command: ours("prune")})
	}
	return verb.Report{Data: data, Message: sentence + ".", Hints: hints, Render: func(p *page.Page) {
		branch := data.Branch
		if data.BranchDeleted {
			branch = p.Join(branch, "deleted")
		} else if branch != "" {
			branch = p.Join(branch, "kept")
		}
		p.Title(sentence)
		p.Fields(
			page.Field{Label: "Branch", Value: branch},
			page.Field{Label: "Commits", Value: data.RecoveryRef},
			page.Field{Label: "Files", Value: data.RecoveryPath},
		)
		p.Gap()
		for _, hint := range hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
	}}
}
