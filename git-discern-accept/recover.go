package main

import (
	"path/filepath"
	"slices"

	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// interrupted returns the journal of a landing that was killed, or nil.
func (r *run) interrupted() *landing.Journal {
	if journal, live := landing.UnderWay(r.state.Project); !live {
		return journal
	}
	return nil
}

// findAfterRecovery finishes or clears an interrupted landing, if there is one, and returns the task that the
// user means. That is nil if the interrupted landing was all that they asked for: its task may be gone by now.
func (r *run) findAfterRecovery() (*project.Checkout, error) {
	checkout, findErr := submission.Find(r.state, r.opts.task())
	j := r.interrupted()
	if j == nil {
		return &checkout, findErr
	}
	if err := r.lander.TakeTurn(r.ctx, j.Names()); err != nil {
		return nil, err
	}
	isAsked := func(member landing.Member) bool { return member.GitDir == checkout.GitDir }
	finished := len(r.lander.Outcome.Landed) > 0 && slices.ContainsFunc(j.Tasks(), isAsked)
	if finished || findErr != nil && r.means(j) {
		return nil, nil
	}
	// Nobody must wait while the user is asked.
	r.lander.EndTurn()
	return &checkout, findErr
}

// means reports whether the user can have meant a task of the journal, now that its worktree is gone.
func (r *run) means(j *landing.Journal) bool {
	name := r.opts.task()
	return name == "" || slices.ContainsFunc(j.Tasks(), func(member landing.Member) bool {
		names := task.Names{ID: member.Effort, Branch: member.Branch, Title: member.Title}
		return len(task.Match(name, []task.Names{names})) > 0 || filepath.Base(name) == member.Effort
	})
}

// previewRecovery stops there, since what follows depends on where the trunk ends up.
func (r *run) previewRecovery(j *landing.Journal) (verb.Report, error) {
	what := "finish"
	if j.Phase == landing.Checking {
		what = "clear"
	}
	resume := verb.Action{Kind: "git", Label: "resume", Note: what + " the interrupted landing of " + j.Names()}
	resume.Do = func() error { return r.lander.TakeTurn(r.ctx, j.Names()) }
	return r.preview("Accept", []verb.Action{resume}, "An interrupted landing comes first.")
}
