package main

import (
	"cmp"
	"context"
	"slices"

	"git-discern/lib/lock"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func (c commands) declarePrune() {
	var yes bool
	command := c.effect(c.Command("prune", "Remove the tasks that have landed, and what earlier runs left behind."),
		func(r *run) (verb.Report, error) { return prune(r, yes) })
	command.Flag("yes", "Do not ask.").Short('y').BoolVar(&yes)
}

type pruneData struct {
	Removed []removedData `json:"removed"`
	Kept    []keptTask    `json:"kept"`
	// RecoveryBytes is the size of the saved files that have not expired.
	RecoveryBytes int64 `json:"recovery_bytes"`
	Recoveries    int   `json:"recoveries"`
}

// keptTask is something that one might expect prune to remove, and why it does not.
type keptTask struct {
	ID      string `json:"id"`
	Reason  string `json:"reason"`
	Command string `json:"command,omitempty"`
}

// sweep collects the jobs of a prune. A job is a list of steps, and its failure stops no other job.
type sweep struct {
	*run
	pruneData
	jobs [][]verb.Action
}

func prune(r *run, yes bool) (verb.Report, error) {
	r.project.StepOut()
	s := &sweep{run: r, pruneData: pruneData{Removed: []removedData{}, Kept: []keptTask{}}}
	if err := s.survey(); err != nil {
		return verb.Report{}, err
	}
	if len(s.jobs) == 0 && !r.DryRun() {
		return s.report("Nothing to prune", nil), nil
	}
	if r.DryRun() {
		return s.withRest(verb.Preview("Prune", slices.Concat(s.jobs...))), nil
	}
	if !yes {
		if !r.Interactive() {
			return verb.Report{}, result.Errorf(result.ConfirmationRequired, "prune has %s to clear, and no terminal to ask at", text.Count(len(s.jobs), "thing")).
				Hint("See what they are.", ours("prune", "--dry-run")).Hint("Then go ahead.", ours("prune", "--yes"))
		}
		r.Show(s.withRest(verb.Proposal("Prune", slices.Concat(s.jobs...))))
		if !r.Confirm(r.ctx, "Go ahead?", "No", "Yes") {
			return say(s.pruneData, "Nothing was changed."), context.Cause(r.ctx)
		}
	}
	var failure *result.Error
	for _, job := range s.jobs {
		err := r.Execute(r.ctx, job)
		if err == nil {
			continue
		}
		if next := verb.Explain(err); failure == nil {
			failure = next
		} else if r.ctx.Err() == nil {
			failure.Message += "\n" + next.Message
			failure.Hints, failure.Diagnostics = append(failure.Hints, next.Hints...), append(failure.Diagnostics, next.Diagnostics...)
		}
	}
	if failure != nil {
		failure.Data, failure.Hints = s.pruneData, append(failure.Hints, r.project.Stranded()...)
		return verb.Report{}, failure
	}
	s.measureRecoveries()
	return s.report("Pruned "+text.Count(len(s.Removed), "task"), r.project.Stranded()), nil
}

func (s *sweep) survey() error {
	checkouts, err := s.project.Checkouts()
	if err != nil {
		return err
	}
	t, refs, err := trunk.Read(s.project)
	if err != nil {
		return err
	}
	interrupted := map[string]bool{}
	for _, saved := range s.recoveries(task.RemovalsDir(s.project)) {
		interrupted[saved.GitName] = true
		s.jobs = append(s.jobs, []verb.Action{s.resumeAction(saved)})
	}
	for _, checkout := range checkouts {
		switch {
		case checkout.Main || interrupted[checkout.Name()] || task.IsBusy(s.project, checkout.Name()):
		case task.IsTemporary(checkout):
			if metadata, _ := task.ReadMetadata(checkout); !lock.Held(metadata.OwnerLock) {
				s.jobs = append(s.jobs, []verb.Action{s.discardAction(checkout)})
			}
		case checkout.Head != "" && checkout.Branch != t.Name && len(t.Tips()) > 0:
			if err := s.judge(checkout, t); err != nil {
				s.keep(task.ID(s.project, checkout), "it cannot be judged: "+err.Error(), "")
			}
		}
	}
	s.surveyParked(checkouts, t, refs)
	s.surveyLeftovers(checkouts)
	return nil
}

func (s *sweep) keep(id, reason, command string) {
	s.Kept = append(s.Kept, keptTask{id, reason, command})
}

// judge plans the removal of a worktree that is ours, clean, and whose work has landed.
func (s *sweep) judge(checkout project.Checkout, t trunk.Trunk) error {
	id := task.ID(s.project, checkout)
	if commits, err := s.unlanded(checkout.Head, t); err != nil || commits > 0 {
		return err
	}
	metadata, _ := task.ReadMetadata(checkout)
	started, err := s.hasStarted(checkout, metadata)
	switch {
	case err != nil:
		return err
	case !started:
		s.keep(id, "it has not started", "")
		return nil
	case !task.IsReady(checkout):
		s.keep(id, "it has landed, but is not ours to remove", ours("drop", id))
		return nil
	case !exists(checkout.Path) && !checkout.Locked:
		s.keep(id, "it has landed, but its folder is missing. If that was moved, run git worktree repair in it; if it was deleted, drop the task", ours("drop", id))
		return nil
	}
	m := s.inspect(checkout)
	if work := m.unsavedWork(); work != nil {
		s.keep(id, "its commits have landed, but "+work.Message, "")
		return nil
	}
	if err := m.obstacle(); err != nil {
		failure := verb.Explain(err)
		s.keep(id, "it has landed, but "+failure.Message, failure.Hints[0].Command)
		return nil
	}
	steps, err := m.plan()
	if err != nil {
		return err
	}
	// The question may have stood for long, and resources cannot be brought back.
	check := verb.Action{Kind: "git", Label: "check", Note: id + " is still landed and clean", Do: func() error {
		if err := s.occupy(checkout.Name()); err != nil {
			return err
		}
		return cmp.Or(requireFolder(checkout), m.lookAgain())
	}}
	remove := steps[len(steps)-1].Do
	steps[len(steps)-1].Do = func() error {
		err := remove()
		if err == nil {
			s.Removed = append(s.Removed, s.describe(m.saved))
		}
		return err
	}
	s.jobs = append(s.jobs, append([]verb.Action{check}, steps...))
	return nil
}

// withRest adds to a plan what prune leaves alone.
func (s *sweep) withRest(preview verb.Report) verb.Report {
	plan := preview.Render
	preview.Data, preview.Render = s.pruneData, func(p *page.Page) {
		plan(p)
		s.renderRest(p)
	}
	return preview
}

func (s *sweep) report(title string, hints []result.Hint) verb.Report {
	return verb.Report{Data: s.pruneData, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		s.renderRest(p)
		p.Hints("Next action", hints)
	}}
}

func (s *sweep) renderRest(p *page.Page) {
	p.Section("Kept")
	for _, kept := range s.Kept {
		p.Item(page.Normal, kept.ID+": "+kept.Reason, kept.Command)
	}
	if p.Section("Saved for recovery"); s.Recoveries > 0 {
		p.Item(page.Normal, text.Size(s.RecoveryBytes)+" from "+text.Count(s.Recoveries, "removal")+", each kept for 30 days.", ours("restore"))
	}
}
