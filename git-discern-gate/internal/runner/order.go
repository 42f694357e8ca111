package runner

import (
	"context"
	"errors"

	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

var errSiblingFailed = errors.New("another job failed")

// runGroups stops after a group with a failure, since the next group builds on it.
func (r *Run) runGroups(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	run := func(j *Job) {
		r.runJob(ctx, j)
		if j.State == result.StepFailed && r.failFast {
			cancel(errSiblingFailed)
		}
	}
	stopped := func() bool { return ctx.Err() != nil || len(r.result.Failed()) > 0 }

	for _, fixer := range r.toRun(plan.FixGroup) {
		if ctx.Err() != nil {
			return nil
		}
		run(fixer)
		if stopped() || r.hooks.AfterFixer == nil {
			continue
		}
		if err := r.hooks.AfterFixer(fixer.Label); err != nil {
			return err
		}
	}
	if stopped() {
		return nil
	}
	if r.hooks.BeforeBuilds != nil {
		r.hooks.BeforeBuilds()
	}
	if err := r.sideBySide(ctx, r.toRun(plan.BuildGroup), run); err != nil || stopped() {
		return err
	}
	if r.hooks.BeforeChecks != nil {
		if err := r.hooks.BeforeChecks(); err != nil {
			return err
		}
	}
	return r.sideBySide(ctx, r.toRun(plan.CheckGroup), run)
}

func (r *Run) toRun(group string) Jobs {
	return r.result.Jobs.inGroup(group).inState(operation.JobPending)
}

// sideBySide starts each job once those that it needs have passed. If one of them has not, the job stays pending.
func (r *Run) sideBySide(ctx context.Context, jobs Jobs, run func(*Job)) error {
	slot := r.newSlot(jobs)
	ended := map[*Job]chan struct{}{}
	for _, j := range jobs {
		ended[j] = make(chan struct{})
	}
	verb.Each(len(jobs), len(jobs), func(i int) {
		j := jobs[i]
		defer close(ended[j])
		defer slot.leave(j)
		for _, needed := range r.result.Jobs.neededBy(j) {
			if end, inThisGroup := ended[needed]; inThisGroup {
				<-end
			}
			// A standard that misses its own limit has still printed the numbers that others read.
			hasPrinted := j.readsFrom(needed) && needed.value != nil
			if needed.State != result.StepOK && !hasPrinted {
				return
			}
		}
		if slot.enter(ctx, j) {
			run(j)
		}
	})
	return slot.err
}
