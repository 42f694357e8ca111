package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// slotVariable tells a gate that a test started that the slot is already held.
const slotVariable = "DISCERN_TEST_SLOT"

// inSlot runs jobs in one of the test slots that all checkouts share.
func (r *runner) inSlot(ctx context.Context, jobs []*job, perform func(*job)) error {
	if len(jobs) > 0 && r.capped() {
		started := time.Now()
		slot, err := r.takeSlot(ctx, jobs)
		r.call.Facts.WaitedMS = new(time.Since(started).Milliseconds())
		if slot == nil {
			for _, j := range jobs {
				r.update(j, func() { j.State, j.Note = result.StepCancelled, "" })
			}
			return unwritable(err)
		}
		defer slot.Release()
	}
	sideBySide(jobs, perform)
	return nil
}

func (w *workspace) capped() bool {
	return w.Config.Gate.ConcurrentTestRuns > 0 && os.Getenv(slotVariable) != "1"
}

// takeSlot returns nil if ctx ends first.
func (r *runner) takeSlot(ctx context.Context, jobs []*job) (*lock.Lock, error) {
	for told := ""; ; {
		var holders []string
		for n := range r.Config.Gate.ConcurrentTestRuns {
			path := filepath.Join(r.StateDir(), "test-slots", strconv.Itoa(n+1))
			if slot, err := lock.Try(path, r.name()); slot != nil || err != nil {
				return slot, err
			}
			// A taker has the lock for a moment before it leaves its name.
			if holder := lock.Holder(path); holder != "" {
				holders = append(holders, holder)
			}
		}
		if note := "waiting for a test slot, held by " + text.List(holders, 3); len(holders) > 0 && note != told {
			told = note
			for _, j := range jobs {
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
