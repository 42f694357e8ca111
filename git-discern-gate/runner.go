package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"git-discern/lib/identity"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// runner carries out a plan, and keeps the user and the run's record up to date.
type runner struct {
	*workspace
	jobs     []*job
	identity identity.Identity
	env      []string
	record   *operation.Run

	// afterFixer may fail the fixer that has just passed.
	afterFixer func(*job) error
	// onFailure is called as soon as a job has failed.
	onFailure func()
	// beforeChecks may stop the run once fixing and building are over.
	beforeChecks func() error

	// mutex guards the board, and the jobs while any of them runs.
	mutex   sync.Mutex
	board   *board
	changed chan struct{}
}

// conduct opens a run's record, hands the runner to work, and closes the record
// with work's answer. The caller has the checkout's turn.
func (w *workspace) conduct(ctx context.Context, jobs []*job, work func(*runner) (verb.Report, error)) (verb.Report, error) {
	id, err := w.Identity()
	if err != nil {
		return verb.Report{}, err
	}
	operation.EndLeftovers(w.Project, w.Here, w.call.Progress)
	for _, j := range jobs {
		usual, _ := w.recent.TypicalJob(j.Label)
		j.usualS = usual.Seconds()
	}
	r := &runner{workspace: w, jobs: jobs, identity: id, board: newBoard(w.call, jobs), changed: make(chan struct{}, 1)}
	r.env = append(project.EnvironAs(id, w.Config.Worktree.ResourceNames()), "CI=1", w.call.SpawnedBy())
	if r.record, err = operation.Start(w.Project, w.call.Command, r.states()); err != nil {
		return verb.Report{}, unwritable(err)
	}

	report, err := work(r)
	if err != nil && ctx.Err() != nil {
		// Ctrl-C reaches our own git calls too, whose failure is then no news.
		err = result.Errorf(result.Interrupted, "interrupted, so there is no verdict").Hint("See how far it got.", "git discern progress "+r.record.Handle)
	}
	for _, j := range jobs {
		w.call.Steps = append(w.call.Steps, j.step())
	}
	r.record.Jobs = r.states()
	if err != nil {
		r.record.End("", verb.Explain(err))
		return report, err
	}
	r.record.End(report.Message, nil)
	return report, nil
}

// run returns nil only if every job passed.
func (r *runner) run(ctx context.Context) (err error) {
	finished := make(chan struct{})
	verb.Together(
		func() {
			defer close(finished)
			err = r.runGroups(ctx)
			for _, j := range inState(r.jobs, operation.JobPending) {
				r.update(j, func() { j.State = result.StepSkipped })
			}
		},
		func() { r.publish(finished) },
	)
	r.board.close()
	operation.EndJobs(r.states())
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	case r.red():
		return r.failure()
	}
	return nil
}

func (r *runner) red() bool { return len(inState(r.jobs, result.StepFailed)) > 0 }

var errSiblingFailed = errors.New("another job failed")

// runGroups stops after a group with a failure, since the next one builds on it.
func (r *runner) runGroups(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	perform := func(j *job) {
		if r.perform(ctx, j); j.State == result.StepFailed && r.Config.Gate.FailFast {
			cancel(errSiblingFailed)
		}
	}
	stopped := func() bool { return ctx.Err() != nil || r.red() }
	group := func(name string) []*job { return where(r.jobs, func(j *job) bool { return j.group() == name }) }

	for _, fixer := range group(fixGroup) {
		if ctx.Err() != nil {
			return nil
		}
		if perform(fixer); !stopped() && r.afterFixer != nil {
			if err := r.afterFixer(fixer); err != nil {
				return err
			}
		}
	}
	if stopped() {
		return nil
	}
	if sideBySide(group(buildGroup), perform); stopped() {
		return nil
	}
	if r.beforeChecks != nil {
		if err := r.beforeChecks(); err != nil {
			return err
		}
	}
	var slotErr error
	checks := group(checkGroup)
	verb.Together(
		func() { sideBySide(where(checks, func(j *job) bool { return !j.needsSlot() }), perform) },
		func() { slotErr = r.inSlot(ctx, where(checks, (*job).needsSlot), perform) },
	)
	return slotErr
}

func sideBySide(jobs []*job, perform func(*job)) {
	verb.Each(len(jobs), len(jobs), func(i int) { perform(jobs[i]) })
}

// update changes a job, and tells everyone who is watching.
func (r *runner) update(j *job, change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	r.board.note(j)
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// publish saves the record apart from the jobs, which must not wait for the disk.
func (r *runner) publish(finished <-chan struct{}) {
	ticker := time.NewTicker(framePeriod)
	defer ticker.Stop()
	for {
		select {
		case <-finished:
			return
		case <-ticker.C:
			r.mutex.Lock()
			r.board.draw("")
			r.mutex.Unlock()
		case <-r.changed:
			r.mutex.Lock()
			r.record.Jobs, r.record.Latest = r.states(), latest(r.jobs)
			r.mutex.Unlock()
			// Progress is a courtesy. The verdict does not rest on it.
			_ = r.record.Save()
		}
	}
}

func (r *runner) states() []operation.Job {
	states := []operation.Job{}
	for _, j := range r.jobs {
		states = append(states, j.Job)
	}
	return states
}

// latest is one sentence on a run under way.
func latest(jobs []*job) string {
	var parts []string
	if failed := inState(jobs, result.StepFailed); len(failed) > 0 {
		parts = append(parts, text.List(labels(failed), 3)+" failed")
	}
	if running := inState(jobs, operation.JobRunning); len(running) > 0 {
		parts = append(parts, "running "+text.List(labels(running), 3))
	}
	if waiting := inState(jobs, operation.JobWaiting); len(waiting) > 0 {
		parts = append(parts, waiting[0].Note)
	}
	passed := fmt.Sprintf("%d of %d passed", len(inState(jobs, result.StepOK)), len(jobs))
	return strings.Join(append(parts, passed), "; ")
}
