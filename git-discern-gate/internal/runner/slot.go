package runner

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// slotVariable tells a gate that a test starts not to wait for a slot: it would wait for its own parent.
const slotVariable = "DISCERN_TEST_SLOT"

// inSlot runs jobs in one of the test slots that all checkouts share.
func (r *Run) inSlot(ctx context.Context, jobs Jobs, run func(*Job)) error {
	slots := r.checkout.Config.Gate.ConcurrentTestRuns
	if len(jobs) == 0 || slots == 0 || os.Getenv(slotVariable) == "1" {
		sideBySide(jobs, run)
		return nil
	}
	started := time.Now()
	slot, err := r.takeSlot(ctx, slots, jobs)
	r.result.WaitedMS = new(time.Since(started).Milliseconds())
	if slot == nil {
		for _, j := range jobs {
			r.update(j, func() { j.State, j.Note = result.StepCancelled, "" })
		}
		return checkout.WriteError(err)
	}
	defer slot.Release()
	sideBySide(jobs, run)
	return nil
}

// takeSlot waits for a free slot, and meanwhile notes on the jobs who holds them. It returns nil if ctx ends first.
func (r *Run) takeSlot(ctx context.Context, slots int, jobs Jobs) (*lock.Lock, error) {
	lastNote := ""
	for {
		var holders []string
		for n := range slots {
			path := filepath.Join(r.checkout.StateDir(), "test-slots", strconv.Itoa(n+1))
			if slot, err := lock.Try(path, r.checkout.Name()); slot != nil || err != nil {
				return slot, err
			}
			// A taker has the lock for a moment before it leaves its name.
			if holder := lock.Holder(path); holder != "" {
				holders = append(holders, holder)
			}
		}
		if note := "waiting for a test slot, held by " + text.List(holders, 3); len(holders) > 0 && note != lastNote {
			lastNote = note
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
