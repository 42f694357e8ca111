package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
	var last queue
	for {
		var q queue
		for n := range r.checkout.Config.Gate.ConcurrentTestRuns {
			path := filepath.Join(r.checkout.StateDir(), "test-slots", strconv.Itoa(n+1))
			if held, err := lock.Try(path, s.signature(time.Now())); held != nil || err != nil {
				return held, err
			}
			q.add(lock.Holder(path), time.Now())
		}
		// A taker has the lock for a moment before it leaves its name.
		if len(q.holders) > 0 && q.String() != last.String() {
			s.note(q.String(), !slices.Equal(q.holders, last.holders))
			last = q
		}
		select {
		case <-ctx.Done():
			return nil, nil
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// note tells why the jobs wait. Unless that is news it adds no line to a log, since an estimate counts down.
func (s *slot) note(why string, isNews bool) {
	r := s.run
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, j := range s.jobs {
		j.State, j.Note = operation.JobWaiting, why
		if isNews {
			r.board.show(j)
		}
	}
	r.askToSave()
}

// signature is what a holder leaves in the lock: its name, and if the logbook knows
// how long each of its jobs usually takes, a second line with when it expects to be done.
func (s *slot) signature(now time.Time) string {
	name := s.run.checkout.Name()
	// Jobs come after those that they need, and so each of those has its end by then.
	endS, lastS := map[*Job]float64{}, 0.0
	for _, j := range s.jobs {
		if j.usualS == 0 {
			return name
		}
		for _, needed := range s.jobs.neededBy(j) {
			endS[j] = max(endS[j], endS[needed])
		}
		endS[j] += j.usualS
		lastS = max(lastS, endS[j])
	}
	return name + "\n" + now.Add(time.Duration(lastS*float64(time.Second))).UTC().Format(time.RFC3339Nano)
}

// queue is what a run waits for.
type queue struct {
	holders []string
	// left is the time until the first of them expects to be done. It is 0 if none says, or all are late.
	left time.Duration
}

func (q *queue) add(signature string, now time.Time) {
	name, expected, _ := strings.Cut(signature, "\n")
	if name == "" {
		return
	}
	q.holders = append(q.holders, name)
	if end, err := time.Parse(time.RFC3339Nano, expected); err == nil && end.After(now) {
		if left := end.Sub(now); q.left == 0 || left < q.left {
			q.left = left
		}
	}
}

func (q queue) String() string {
	words := "waiting for a test slot, held by " + text.List(q.holders, 3)
	if q.left == 0 {
		return words
	}
	if q.left > time.Minute {
		return words + " for about " + text.Duration(q.left.Round(time.Minute)) + " more"
	}
	return words + " for about " + text.Duration(q.left.Truncate(time.Second)+time.Second) + " more"
}
