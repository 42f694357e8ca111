package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// slotVariable tells a gate that a test starts not to wait for a slot: it would wait for its own parent.
const slotVariable = "DISCERN_TEST_SLOT"

// slot is a run's hold on one of the test slots that all checkouts share. The first
// of its jobs that is ready to start takes it, and the last one to end gives it back.
type slot struct {
	run *Run
	// jobs are those that need the slot, and left counts the ones that have yet to end.
	jobs Jobs
	left atomic.Int32

	take sync.Once
	held *lock.Lock
	err  error
}

func (r *Run) newSlot(jobs Jobs) *slot {
	s := &slot{run: r}
	if r.checkout.Config.Gate.ConcurrentTestRuns > 0 && os.Getenv(slotVariable) != "1" {
		s.jobs = jobs.where(func(j *Job) bool { return j.Planned.NeedsSlot() })
	}
	s.left.Store(int32(len(s.jobs)))
	return s
}

// enter waits until the job may start. It cancels a job for which no slot was to be had.
func (s *slot) enter(ctx context.Context, j *Job) (mayStart bool) {
	if !slices.Contains(s.jobs, j) {
		return true
	}
	s.take.Do(func() {
		started := time.Now()
		held, err := s.wait(ctx)
		s.held, s.err = held, checkout.WriteError(err)
		s.run.result.WaitedMS = new(time.Since(started).Milliseconds())
	})
	if s.held == nil {
		s.run.update(j, func() { j.State, j.Note = result.StepCancelled, "" })
	}
	return s.held != nil
}

// leave is for every job that has ended, or that will never start.
func (s *slot) leave(j *Job) {
	if slices.Contains(s.jobs, j) && s.left.Add(-1) == 0 && s.held != nil {
		s.held.Release()
	}
}

// wait takes a free slot, and meanwhile notes on the jobs who holds them. It returns nil if ctx ends first.
func (s *slot) wait(ctx context.Context) (*lock.Lock, error) {
	r := s.run
	lastNote := ""
	for {
		var holders []string
		for n := range r.checkout.Config.Gate.ConcurrentTestRuns {
			path := filepath.Join(r.checkout.StateDir(), "test-slots", strconv.Itoa(n+1))
			if held, err := lock.Try(path, r.checkout.Name()); held != nil || err != nil {
				return held, err
			}
			// A taker has the lock for a moment before it leaves its name.
			if holder := lock.Holder(path); holder != "" {
				holders = append(holders, holder)
			}
		}
		if note := "waiting for a test slot, held by " + text.List(holders, 3); len(holders) > 0 && note != lastNote {
			lastNote = note
			for _, j := range s.jobs {
				r.update(j, func() { j.State, j.Note = operation.JobWaiting, note })
			}
		}
		select {
		case <-ctx.Done():
			return nil, nil
		case <-time.After(50 * time.Millisecond):
		}
	}
}
