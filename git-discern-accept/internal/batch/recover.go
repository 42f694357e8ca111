package batch

import (
	"cmp"
	"context"

	"git-discern/git-discern-accept/internal/aftermath"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/verb"
)

// recover finishes or clears a landing that was killed, if there is one. Either way it reads the trunk afresh.
func (l *Lander) recover(ctx context.Context) error {
	j, err := journal.Read(l.State.Project)
	if err == nil && j != nil {
		err = l.finish(ctx, j)
	}
	if err != nil {
		return err
	}
	return l.State.ReadTrunk()
}

func (l *Lander) finish(ctx context.Context, j *journal.Journal) error {
	l.Log.Recovering()
	// The tasks that the dead run had yet to decide are in the queue, and no longer being landed.
	l.killed, j.Batch = j.Batch, nil
	if err := l.move(j).Resume(ctx); err != nil {
		return err
	}
	if j.Phase == landing.Landed {
		return l.tidy(ctx, j)
	}
	temporary.DropAll(ctx, l.State.Project, l.Runner)
	return j.Close()
}

func (l *Lander) move(j *journal.Journal) trunkmove.Move {
	return trunkmove.Move{State: l.State, Runner: l.Runner, Journal: j}
}

// conclude follows a try at moving the trunk, which ended with cause. The journal stays only if work is left.
func (l *Lander) conclude(ctx context.Context, j *journal.Journal, cause error) error {
	switch j.Phase {
	case landing.Landed:
		return l.tidy(ctx, j)
	case landing.Moving:
		return verb.Explain(cause).Hint(
			"The trunk has not moved, but some of its files may have. When the cause is mended, finish the landing.",
			j.FinishCommand())
	}
	closeErr := j.Close()
	return cmp.Or(cause, closeErr)
}

func (l *Lander) aftermath(j *journal.Journal) aftermath.Aftermath {
	after := aftermath.Aftermath{State: l.State, Runner: l.Runner, Journal: j}
	for _, task := range l.tasks {
		if task.Manner.StopProcesses {
			after.StopProcesses = append(after.StopProcesses, task.EffortID)
		}
	}
	return after
}

func (l *Lander) tidy(ctx context.Context, j *journal.Journal) error {
	after := l.aftermath(j)
	for _, ticket := range waiting.List(l.State.Project) {
		for _, posted := range ticket.Tasks {
			if task := l.find(posted.GitDir); task == nil || !task.named {
				after.Spared = append(after.Spared, posted.GitDir)
			}
		}
	}
	all, err := after.Run(ctx, l.Log)
	for _, landed := range all {
		l.noteLanded(landed)
	}
	return err
}

// adopt takes over a task that another run has landed, and removes its worktree if that is still there.
func (l *Lander) adopt(ctx context.Context, task *entry, landed outcome.Landed) {
	if task.reported && !landed.WorktreeRemoved {
		if err := l.aftermath(nil).Remove(ctx, task.Checkout.GitDir, &landed); err != nil {
			l.Runner.Warn("the worktree of " + task.EffortID + " stays: " + err.Error())
		}
	}
	l.noteLanded(landed)
}
