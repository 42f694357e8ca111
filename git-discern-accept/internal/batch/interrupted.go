package batch

import (
	"context"
	"path/filepath"
	"slices"

	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Interrupted returns the journal of a landing that was killed, or nil.
func (l *Lander) Interrupted() *landing.Journal {
	if journal, live := landing.UnderWay(l.State.Project); !live {
		return journal
	}
	return nil
}

// Recover finishes or clears a landing that was killed, if there is one. It gives the turn up again,
// so that nobody must wait while the user is asked.
func (l *Lander) Recover(ctx context.Context) error {
	j := l.Interrupted()
	if j == nil {
		return nil
	}
	defer l.EndTurn()
	return l.takeTurn(ctx, j.Names())
}

// FindAfterRecovery is Recover, and returns the task that the user means by name. That is nil if the
// interrupted landing was all that they asked for: its task may be gone by now.
func (l *Lander) FindAfterRecovery(ctx context.Context, name string) (*project.Checkout, error) {
	checkout, findErr := submission.Find(l.State, name)
	j := l.Interrupted()
	if j == nil {
		return &checkout, findErr
	}
	if err := l.Recover(ctx); err != nil {
		return nil, err
	}
	isAsked := func(member landing.Member) bool { return member.GitDir == checkout.GitDir }
	finished := len(l.Outcome.Landed) > 0 && slices.ContainsFunc(j.Tasks(), isAsked)
	if finished || findErr != nil && canMean(name, j) {
		return nil, nil
	}
	return &checkout, findErr
}

// RestOfInterrupted is the advice for the tasks of a killed run that are still ready to land. Its yes has
// ended with it, so no other run takes them on unasked.
func (l *Lander) RestOfInterrupted() []result.Hint {
	if l.killed == nil {
		return nil
	}
	// If the queue cannot be read, status says so.
	q, _ := l.State.Queue()
	rest := slices.DeleteFunc(q.Entries, func(e landing.Entry) bool {
		isSame := func(task landing.BatchTask) bool { return task.GitDir == e.Checkout.GitDir }
		return e.Reason != "" || !slices.ContainsFunc(l.killed.Tasks, isSame)
	})
	if len(rest) == 0 {
		return nil
	}
	hint := result.Hint{ID: "land", Text: rest[0].Effort + " is still queued.", Command: rest[0].Command()}
	if len(rest) > 1 {
		hint.Text = text.Count(len(rest), "task") + " of the interrupted landing are still queued."
		hint.Command = "git discern accept --all"
	}
	if strategy := l.killed.Strategy; strategy != "" {
		hint.Command += " " + text.Command("--strategy="+strategy)
	}
	return []result.Hint{hint}
}

// canMean reports whether a name can be that of a task of the journal, now that its worktree is gone.
func canMean(name string, j *landing.Journal) bool {
	return name == "" || slices.ContainsFunc(j.Tasks(), func(member landing.Member) bool {
		names := task.Names{ID: member.Effort, Branch: member.Branch, Title: member.Title}
		return len(task.Match(name, []task.Names{names})) > 0 || filepath.Base(name) == member.Effort
	})
}
