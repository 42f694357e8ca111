package batch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// entry is a task that the run has taken on.
type entry struct {
	consent.Request
	// named is true for the one task that the user asked for.
	named bool
	// reported is false for a task that is landed only on behalf of a waiting run.
	reported bool
	// ticket is set if the task's consent is that of a waiting run.
	ticket *waiting.Ticket

	// state is one of landing's states of a task in a batch. One of the other two is set once it is decided.
	state    string
	landed   *outcome.Landed
	unlanded *outcome.Unlanded
}

// enlist passes over a task that the run has already.
func (l *Lander) enlist(task *entry) {
	if l.find(task.Checkout.GitDir) == nil {
		task.state = landing.TaskWaiting
		l.tasks = append(l.tasks, task)
	}
}

func (l *Lander) find(gitDir string) *entry {
	if i := slices.IndexFunc(l.tasks, func(task *entry) bool { return task.Checkout.GitDir == gitDir }); i >= 0 {
		return l.tasks[i]
	}
	return nil
}

func (l *Lander) pending() []*entry {
	return slices.DeleteFunc(slices.Clone(l.tasks), func(task *entry) bool {
		return task.landed != nil || task.unlanded != nil
	})
}

// noteLanded also takes a task of a landing that was killed, which the run may not have taken on.
func (l *Lander) noteLanded(landed outcome.Landed) {
	i := slices.IndexFunc(l.tasks, func(task *entry) bool {
		return task.EffortID == landed.Effort && task.Head == landed.Head
	})
	if i >= 0 {
		l.tasks[i].state, l.tasks[i].landed = landing.TaskLanded, &landed
	}
	if i < 0 || l.tasks[i].reported {
		l.Outcome.Landed = append(l.Outcome.Landed, landed)
	}
}

// noteLandedMeanwhile is for a task that another run landed, without a word to this one.
func (l *Lander) noteLandedMeanwhile(ctx context.Context, task *entry) {
	landed := outcome.Landed{Effort: task.EffortID, Branch: task.Branch, Head: task.Head, Commit: task.Head}
	for _, completed := range slices.Backward(landing.RecentlyCompleted(l.State.Project)) {
		if completed.Effort == task.EffortID {
			landed.Commit = completed.Head
		}
	}
	l.adopt(ctx, task, landed)
}

// refuse sets a task back if err is a setback, and otherwise leaves its place in the queue as it is.
func (l *Lander) refuse(task *entry, err error) {
	failure := verb.Explain(err)
	problem, _, _ := strings.Cut(failure.Message, "\n")
	unlanded := outcome.Unlanded{
		Effort: task.EffortID, Branch: task.Branch, Head: task.Head,
		Error: failure.Slug, Reason: problem + ".", Failure: failure,
	}
	for _, hint := range failure.Hints {
		unlanded.Remedy = cmp.Or(hint.Command, unlanded.Remedy)
	}
	setback, atFault := errors.AsType[*submission.Setback](err)
	if atFault {
		if err := task.SetBack(setback); err != nil {
			l.Runner.Warn(err.Error())
		}
		update := text.Command("git", "discern", "update", task.EffortID)
		unlanded.Reason, unlanded.Log = setback.Cause, setback.Log
		unlanded.Remedy = cmp.Or(setback.Remedy, update+" && "+landing.Entry{Effort: task.EffortID}.Resubmission())
		unlanded.TestedWith, unlanded.Conflicts = setback.TestedWith, setback.Conflicts
	}
	l.noteUnlanded(task, unlanded, atFault)
}

// leaveUntried is for a task that the run stopped short of.
func (l *Lander) leaveUntried(task *entry) {
	l.noteUnlanded(task, outcome.Unlanded{
		Effort: task.EffortID, Branch: task.Branch, Head: task.Head,
		Reason: "The run stopped before it could land.", Remedy: task.Command(),
	}, false)
}

// Leave adds to the outcome the submissions that the run did not take on: for want of a yes, or because they wait.
func (l *Lander) Leave(unapproved []consent.Request, held []landing.Entry) {
	left := &l.Outcome.Left
	for _, request := range unapproved {
		// A waiting run may have brought the yes.
		if l.find(request.Checkout.GitDir) == nil {
			*left = append(*left, outcome.Unlanded{
				Effort: request.EffortID, Branch: request.Branch, Head: request.Head,
				Error: consent.SlugAwaitingConsent, Reason: "It needs the owner's consent.", Remedy: request.Command(),
			})
		}
	}
	for _, entry := range held {
		if l.find(entry.Checkout.GitDir) == nil {
			*left = append(*left, outcome.Unlanded{
				Effort: entry.Effort, Branch: entry.Branch, Head: entry.Head,
				Reason: entry.Cause, Remedy: entry.Remedy, Log: entry.Log, TestedWith: entry.TestedWith,
			})
		}
	}
}

func (l *Lander) noteUnlanded(task *entry, unlanded outcome.Unlanded, atFault bool) {
	list := &l.Outcome.Left
	task.state, task.unlanded = landing.TaskLeft, &unlanded
	if atFault {
		task.state, list = landing.TaskSetBack, &l.Outcome.SetBack
	}
	if task.reported {
		*list = append(*list, unlanded)
	}
}

// progress is the batch as status and progress show it.
func (l *Lander) progress() *landing.Batch {
	batch := &landing.Batch{StartedAt: l.began, Strategy: l.strategy, GateRuns: l.Outcome.GateRuns}
	for _, task := range l.tasks {
		batch.Tasks = append(batch.Tasks,
			landing.BatchTask{Effort: task.EffortID, GitDir: task.Checkout.GitDir, State: task.state})
	}
	return batch
}
