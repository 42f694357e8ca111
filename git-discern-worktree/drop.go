package main

import (
	"cmp"
	"context"
	"slices"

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
	park := c.effect(c.Command("park", "Remove a task's worktree and keep its branch, to resume with start --from."), opts.remove)
	park.Arg("task", "The task. A dot is the one you stand in.").Required().StringVar(&opts.task)
	drop := c.effect(c.Command("drop", "Remove a task's worktree, and its branch if start made it."), opts.remove)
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

func (r *run) describe(saved *recovery) removedData {
	data := removedData{ID: saved.ID, Path: saved.Path, Branch: saved.Branch, BranchDeleted: saved.DeletesBranch}
	if saved.Head != "" {
		data.RecoveryRef = saved.ref()
	}
	if folder := saved.folder(r.project, "files"); exists(folder) {
		data.RecoveryPath = folder
	}
	return data
}

func (opts *dropOptions) remove(r *run) (verb.Report, error) {
	if opts.task == "" {
		// An unset variable in a script must not name the worktree it runs in.
		return verb.Report{}, result.Errorf(result.InvalidArguments, "the task's name is empty")
	}
	checkout, findErr := r.linked(opts.task)
	for _, saved := range r.recoveries(task.RemovalsDir(r.project)) {
		if findErr == nil && saved.GitName == checkout.Name() || findErr != nil && saved.namedBy(opts.task) {
			if r.hasBegun(saved) {
				r.project.StepOut()
				return r.perform("Finish removing "+saved.ID, []verb.Action{r.resumeAction(saved)}, func() verb.Report { return r.removed(saved) })
			}
			if !r.DryRun() {
				if err := r.resumeAction(saved).Do(); err != nil {
					return verb.Report{}, err
				}
			}
		}
	}
	t, refs, err := trunk.Read(r.project)
	if err != nil {
		return verb.Report{}, err
	}
	if parked, err := r.findParked(opts.task, refs); err != nil {
		return verb.Report{}, err
	} else if parked != nil && r.Command == "drop" {
		return opts.dropParked(r, parked, refs[git.Heads+parked.Branch].ID, t)
	} else if parked != nil {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "%s is parked already", parked.ID).Hint("Resume it.", resumeCommand(parked.ID))
	}
	if findErr != nil {
		if verb.Explain(findErr).Slug == result.UnknownTarget && r.Command == "drop" {
			if saved, _ := findRecovery(slices.DeleteFunc(r.restorable(), func(saved *recovery) bool { return !saved.isParked() }), opts.task); saved != nil {
				return opts.dropSaved(r, saved, t)
			}
		}
		return verb.Report{}, findErr
	}
	if err := r.occupy(checkout.Name()); err != nil {
		return verb.Report{}, err
	}
	r.project.StepOut()
	if task.IsTemporary(checkout) {
		return r.perform("Drop "+checkout.Name(), []verb.Action{r.discardAction(checkout)}, func() verb.Report {
			return say(removedData{ID: checkout.Name(), Path: checkout.Path}, "Dropped "+checkout.Name()+".", r.project.Stranded()...)
		})
	}

	m := r.inspect(checkout)
	m.force, m.parks = opts.force, r.Command == "park"
	if err := cmp.Or(m.obstacle(), m.refusal(t)); err != nil {
		return verb.Report{}, err
	}
	actions, err := m.plan()
	if err != nil {
		return verb.Report{}, err
	}
	title := "Drop " + m.id
	if m.parks {
		title = "Park " + m.id
	}
	return r.perform(title, actions, func() verb.Report { return r.removed(m.saved) })
}

func (r *run) discardAction(checkout project.Checkout) verb.Action {
	return verb.Action{Kind: "git", Label: "remove", Note: checkout.Path, Do: func() error { return r.discard(context.WithoutCancel(r.ctx), checkout) }}
}

func (m *removal) refusal(t trunk.Trunk) error {
	work := m.unsavedWork()
	switch {
	case m.force:
		return nil
	case work != nil && m.parks:
		return work.Hint("Parking keeps no uncommitted work, so commit first.", m.checkout.GitCommand("status"))
	case work != nil:
		return work.Hint("To drop it all the same, with that saved for 30 days:", ours("drop", "--force", m.id))
	case !m.parks:
		return m.requireLanded(m.id, m.checkout.Head, t)
	case m.checkout.Branch == "":
		return result.Errorf(slugDetachedHead, "%s is on no branch, and parking keeps only a branch", m.id).
			Hint("Give it one.", m.checkout.GitCommand("switch", "--create", m.project.Config.Repository.BranchPrefix+m.id+"-work"))
	case m.checkout.Branch == t.Name:
		return result.Errorf(result.PreconditionFailed, "%s holds the trunk, which is no task", m.id).Hint("Remove the worktree instead.", ours("drop", m.id))
	}
	return nil
}

func (r *run) requireLanded(id, head string, t trunk.Trunk) error {
	force := ours("drop", "--force", id)
	if len(t.Tips()) == 0 {
		return result.Errorf(result.NoTrunk, "there is no trunk to tell whether %s has landed", id).Hint("To drop it all the same:", force)
	}
	commits, err := r.unlanded(head, t)
	if commits > 0 {
		return result.Errorf(result.PreconditionFailed, "%s has %s that the trunk lacks", id, text.Count(commits, "commit")).
			Hint("To drop it all the same, with that saved for 30 days:", force)
	}
	return err
}

func (r *run) removed(saved *recovery) verb.Report {
	data := r.describe(saved)
	sentence := "Dropped " + saved.ID
	hints := append(r.project.Stranded(), result.Hint{ID: "restore", Text: "For 30 days it can be brought back.", Command: ours("restore", saved.ID)})
	if saved.RemovedBy == "park" {
		sentence = "Parked " + saved.ID
		hints[len(hints)-1] = result.Hint{ID: "resume", Text: "Resume it at any time.", Command: resumeCommand(saved.ID)}
	}
	if failures := r.exceptFailures(); failures != "" {
		sentence += failures
		hints = append(hints, result.Hint{ID: "prune", Text: "The ledger keeps what was not destroyed, and prune tries again.", Command: ours("prune")})
	}
	return verb.Report{Data: data, Message: sentence + ".", Hints: hints, Render: func(p *page.Page) {
		branch := data.Branch
		if data.BranchDeleted {
			branch = p.Join(branch, "deleted")
		} else if branch != "" {
			branch = p.Join(branch, "kept")
		}
		p.Title(sentence)
		p.Fields(page.Field{Label: "Branch", Value: branch}, page.Field{Label: "Commits", Value: data.RecoveryRef}, page.Field{Label: "Files", Value: data.RecoveryPath})
		p.Gap()
		for _, hint := range hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
	}}
}
