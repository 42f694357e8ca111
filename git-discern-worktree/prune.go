package main

import (
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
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
	remover removal.Remover
	jobs    [][]verb.Action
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
			return verb.Report{}, result.Errorf(result.ConfirmationRequired,
				"prune has %s to clear, and no terminal to ask at", text.Count(len(s.jobs), "thing")).
				Hint("See what they are.", ours("prune", "--dry-run")).Hint("Then go ahead.", ours("prune", "--yes"))
		}
		r.Show(s.withRest(verb.Proposal("Prune", slices.Concat(s.jobs...))))
		if !r.Confirm(r.ctx, "Go ahead?", "No", "Yes") {
			return say(s.pruneData, "Nothing was changed."), context.Cause(r.ctx)
		}
		// The question may have stood for long.
		var err error
		if s.remover, err = r.remover(); err != nil {
			return verb.Report{}, err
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
			failure.Hints = append(failure.Hints, next.Hints...)
			failure.Diagnostics = append(failure.Diagnostics, next.Diagnostics...)
		}
	}
	if failure != nil {
		failure.Data, failure.Hints = s.pruneData, append(failure.Hints, r.project.Stranded()...)
		return verb.Report{}, failure
	}
	s.measureRecoveries()
	return s.report("Pruned "+text.Count(len(s.Removed), "task"), r.project.Stranded()), nil
}

func (s *sweep) survey() (err error) {
	if s.remover, err = s.run.remover(); err != nil {
		return err
	}
	checkouts := s.remover.Checkouts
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
		case task.HalfAdded(checkout):
			s.jobs = append(s.jobs, []verb.Action{s.discardHalfAdded(checkout)})
		case task.IsTemporary(checkout):
			s.judgeTemporary(checkout)
		case checkout.Head != "" && checkout.Branch != t.Name && len(t.Tips()) > 0:
			if err := s.judge(checkout, t); err != nil {
				s.keep(task.ID(s.project, checkout), "it cannot be judged: "+err.Error(),
					verb.Explain(err).Hints[0].Command)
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

func (s *sweep) judgeTemporary(checkout project.Checkout) {
	if metadata, _ := task.ReadMetadata(checkout); lock.Held(metadata.OwnerLock) {
		return
	}
	if failure := s.remover.ObstacleToDiscard(checkout); failure != nil {
		s.keep(checkout.Name(), "its run has ended, but "+failure.Message, failure.Hints[0].Command)
		return
	}
	s.jobs = append(s.jobs, []verb.Action{s.discardAction(checkout)})
}

// judge plans the removal of a worktree that is ours, clean, and whose work has landed.
func (s *sweep) judge(checkout project.Checkout, t trunk.Trunk) error {
	id := task.ID(s.project, checkout)
	if commits, err := landed.Missing(s.ctx, s.project, checkout.Head, t); err != nil || commits > 0 {
		return err
	}
	metadata, _ := task.ReadMetadata(checkout)
	started, err := landed.HasStarted(checkout, metadata)
	switch {
	case err != nil:
		return err
	case !started:
		s.keep(id, "it has not started", "")
		return nil
	case !task.IsReady(checkout):
		s.keep(id, "it has landed, but is not ours to remove", ours("drop", id))
		return nil
	case !checkout.Linked() && !checkout.Locked:
		advice := s.project.LinkAdvice(checkout)
		s.keep(id, "it has landed, but is not where git left it. "+advice.Text, advice.Command)
		return nil
	}
	target := s.inspect(checkout, recovery.ByPrune)
	if work := target.UnsavedWork(); work != nil {
		s.keep(id, "its commits have landed, but "+work.Message, checkout.GitCommand("status"))
		return nil
	}
	if failure := s.remover.Obstacle(target); failure != nil {
		s.keep(id, "it has landed, but "+failure.Message, failure.Hints[0].Command)
		return nil
	}
	steps, err := s.planRemoval(s.ctx, &s.remover, target, func(saved *recovery.Record) {
		s.Removed = append(s.Removed, s.describe(saved))
	})
	if err != nil {
		return err
	}
	// The survey may have been long ago, and resources cannot be brought back.
	check := verb.Action{Kind: "git", Label: "check", Note: id + " is still landed and clean", Do: func() error {
		if err := s.occupy(checkout.Name()); err != nil {
			return err
		}
		if err := requireLinked(s.project, checkout); err != nil {
			return err
		}
		return s.remover.LookAgain(target)
	}}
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
		p.Item(page.Normal, text.Size(s.RecoveryBytes)+" from "+text.Count(s.Recoveries, "removal")+
			", each kept for 30 days.", ours("restore"))
	}
}
