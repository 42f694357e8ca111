// Package runner carries out a plan: it starts each job in its turn, keeps the user and the run's
// record up to date, and returns what became of every job. What a pass means is its caller's business.
package runner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Caller is what a run needs from the command that starts it.
type Caller struct {
	// Progress and Warn each write a line on stderr.
	Progress, Warn func(string)
	// Live allows lines to be redrawn, if stderr is a terminal, and Color allows colour in them.
	Live, Color bool
	// SpawnedBy is the environment entry that marks a job's own runs of git discern as part of this one.
	SpawnedBy string
}

// Hooks let the caller look at the checkout between jobs. Any of them may be nil.
type Hooks struct {
	// AfterFixer is called when a fix job has passed. An error ends the run.
	AfterFixer func(label string) error
	// BeforeBuilds is called when the fix jobs have all passed.
	BeforeBuilds func()
	// BeforeChecks is called when the fix and build jobs have all passed. An error ends the run.
	BeforeChecks func() error
	// OnFailure is called as soon as a job has failed, before anyone else can learn of it.
	OnFailure func(label string)
}

// Run is a plan that is being carried out. Call Start, Execute and End, in that order.
type Run struct {
	checkout    *checkout.State
	failFast    bool
	hooks       Hooks
	caller      Caller
	environment environment
	record      *operation.Run

	// mutex guards the board, and the result while any job runs.
	mutex  sync.Mutex
	board  *board
	result Result
	// changed asks for the record to be saved.
	changed chan struct{}
}

// Start ends what a killed run left in the checkout, and opens this run's record.
// The caller holds the checkout's lock.
func Start(s *checkout.State, p plan.Plan, hooks Hooks, caller Caller) (*Run, error) {
	env, err := newEnvironment(s, caller.SpawnedBy)
	if err != nil {
		return nil, err
	}
	if env.inherited.Warning != "" {
		caller.Warn(env.inherited.Warning)
	}
	operation.EndLeftovers(s.Project, s.Here, caller.Progress)
	r := &Run{
		checkout: s, failFast: p.FailFast, hooks: hooks, caller: caller, environment: env,
		changed: make(chan struct{}, 1),
	}
	for _, planned := range p.Jobs {
		usual, _ := s.Recent.TypicalJob(planned.Label)
		j := newJob(planned)
		j.usualS = usual.Seconds()
		r.result.Jobs = append(r.result.Jobs, j)
	}
	r.board = newBoard(caller, r.result.Jobs)
	if r.record, err = operation.Start(s.Project, p.Name, r.result.Jobs.Records()); err != nil {
		return nil, checkout.WriteError(err)
	}
	r.result.Handle = r.record.Handle
	return r, nil
}

// Execute runs the jobs. The error is nil only if every one passed; the result is there either way.
func (r *Run) Execute(ctx context.Context) (*Result, error) {
	for _, reused := range r.result.Jobs.inState(result.StepOK) {
		r.board.show(reused)
	}
	var err error
	finished := make(chan struct{})
	verb.Together(
		func() {
			defer close(finished)
			err = r.runGroups(ctx)
			for _, j := range r.result.Jobs.where(func(j *Job) bool { return !j.ended() }) {
				r.update(j, func() { j.State, j.Note = result.StepSkipped, "" })
			}
		},
		func() { r.publish(finished) },
	)
	r.board.close()
	// A job may have left processes in the background.
	operation.EndJobs(r.result.Jobs.Records())
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err == nil && len(r.result.Failed()) > 0:
		err = r.failure()
		// This may be why a command was not found.
		if dropped := r.environment.inherited.Dropped; dropped != "" {
			r.caller.Warn(dropped)
		}
	}
	return &r.result, err
}

// End closes the record with the command's answer: err, or if that is nil the message.
// It returns the error that the user is to see.
func (r *Run) End(ctx context.Context, message string, err error) error {
	r.record.Jobs = r.result.Jobs.Records()
	if err == nil {
		r.record.End(message, nil)
		return nil
	}
	if ctx.Err() != nil {
		// Ctrl-C reaches our own git calls too, whose failure is then no news.
		err = result.Errorf(result.Interrupted, "interrupted, so there is no verdict").
			Hint("See how far it got.", "git discern progress "+r.record.Handle)
	}
	r.record.End("", verb.Explain(err))
	return err
}

// update changes a job, shows that on the board, and asks for the record to be saved.
func (r *Run) update(j *Job, change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	r.board.show(j)
	r.askToSave()
}

func (r *Run) askToSave() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// publish animates the board and saves the record until the jobs have finished.
// It runs apart from the jobs, which must not wait for the disk.
func (r *Run) publish(finished <-chan struct{}) {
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
			r.record.Jobs, r.record.Latest = r.result.Jobs.Records(), summarize(r.result.Jobs)
			r.mutex.Unlock()
			// Progress is a courtesy. The verdict does not rest on it.
			_ = r.record.Save()
		}
	}
}

// summarize is one sentence on a run under way.
func summarize(jobs Jobs) string {
	var parts []string
	if failed := jobs.inState(result.StepFailed); len(failed) > 0 {
		parts = append(parts, text.List(failed.labels(), 3)+" failed")
	}
	if running := jobs.inState(operation.JobRunning); len(running) > 0 {
		parts = append(parts, "running "+text.List(running.labels(), 3))
	}
	if waiting := jobs.inState(operation.JobWaiting); len(waiting) > 0 {
		parts = append(parts, waiting[0].Note)
	}
	passed := fmt.Sprintf("%d of %d passed", len(jobs.inState(result.StepOK)), len(jobs))
	return strings.Join(append(parts, passed), "; ")
}
