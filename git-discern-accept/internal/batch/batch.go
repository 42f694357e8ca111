// Package batch lands any number of tasks in one turn. One task is a batch too.
//
// It works in rounds. Each combines the tasks that are still waiting, has the gate judge the result, moves
// the trunk over those that passed, and sets back the one at fault. Every round decides at least one task.
package batch

import (
	"context"
	"errors"
	"slices"
	"time"

	"git-discern/git-discern-accept/internal/aftermath"
	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/verb"
)

// Log takes what the logbook keeps of a landing.
type Log interface {
	aftermath.Log
	// Merged notes that a task was merged with base, or met conflicts.
	Merged(effort, head, base string, conflicts []string)
	// Recovering notes that the run settles a landing that was killed.
	Recovering()
}

// Lander lands the tasks of one run. Call EndTurn when done with it.
type Lander struct {
	State  *repository.State
	Runner steps.Runner
	Log    Log
	// Outcome grows with each call. It leaves out the tasks that were landed for other runs, which report them.
	Outcome outcome.Outcome

	turn    *lock.Lock
	tasks   []*entry
	began   time.Time
	retried bool
	// strategy is the flag's value, if it was given.
	strategy string
	// killed is the batch of the interrupted landing that this run has settled, if any.
	killed *landing.Batch
}

// Order is what the user has asked for.
type Order struct {
	Requests []consent.Request
	// Manner is that of each request. The followers have none.
	Manner waiting.Manner
	// Named is true if the user asked for one task, and not for the queue. If that one cannot land, no other does.
	Named bool
	// Followers adds the granted submissions that are ready when the turn comes.
	Followers bool
}

// Land fails only if the run as a whole had to stop. What became of each task is in Outcome.
func (l *Lander) Land(ctx context.Context, order Order) error {
	l.began, l.strategy = time.Now().UTC(), order.Manner.Strategy
	for _, request := range order.Requests {
		l.enlist(&entry{Request: request, named: order.Named, reported: true})
	}
	err := l.awaitTurn(ctx, order)
	if err == nil {
		err = l.gather(ctx, order)
	}
	for err == nil && len(l.pending()) > 0 && !l.namedHasFailed() {
		err = l.tryRound(ctx)
	}
	l.answerGuests()
	for _, task := range l.pending() {
		l.leaveUntried(task)
	}
	return err
}

// gather adds the tasks that can share the run's gate.
func (l *Lander) gather(ctx context.Context, order Order) error {
	if order.Followers {
		queue, err := consent.ReadQueue(ctx, l.State, waiting.Manner{})
		if err != nil {
			return err
		}
		for _, request := range queue.Granted {
			l.enlist(&entry{Request: request, reported: true})
		}
	}
	if len(l.pending()) > 0 {
		l.admitGuests(ctx)
	}
	l.tasks = consent.ParentsFirst(l.tasks, func(task *entry) consent.Request { return task.Request })
	return nil
}

// tryRound starts over, once in a run, if someone moves the trunk by hand.
func (l *Lander) tryRound(ctx context.Context) error {
	err := l.playRound(ctx)
	if errors.Is(err, trunkmove.ErrMoved) && !l.retried {
		l.retried = true
		l.Runner.Progress(l.State.Trunk.Name + " has moved; trying again")
		err = nil
	}
	if err != nil {
		return verb.Explain(err)
	}
	if len(l.pending()) == 0 {
		return nil
	}
	return l.State.ReadTrunk()
}

func (l *Lander) namedHasFailed() bool {
	return slices.ContainsFunc(l.tasks, func(task *entry) bool { return task.named && task.unlanded != nil })
}
