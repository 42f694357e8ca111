package main

import (
	"context"
	"maps"
	"os"
	"time"
)

const (
	// tick is how often the signs are compared. That takes a few system calls, and no git.
	tick = 200 * time.Millisecond
	// A sweep looks although no sign has changed, since an edit that is undone by hand leaves none.
	// It comes no sooner than leastSweep, and so seldom that looking takes 1/sweepShare of the time.
	leastSweep = 15 * time.Second
	sweepShare = 300
)

// watch calls look until that is done or the deadline has passed. Look names the files whose change
// is a reason to call it again.
func watch(ctx context.Context, deadline time.Time, look func() (signs []string, done bool, _ error)) error {
	var signs []string
	for {
		// Taken before the look, so that nothing can happen unseen between the two.
		before, begun := stamps(signs), time.Now()
		var done bool
		var err error
		signs, done, err = look()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if done || err != nil || !begun.Before(deadline) {
			return err
		}
		pause := min(time.Until(deadline), max(leastSweep, sweepShare*time.Since(begun)))
		sleepUntilChanged(ctx, signs, before, pause)
	}
}

func sleepUntilChanged(ctx context.Context, signs []string, before map[string]time.Time, longest time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !maps.EqualFunc(stamps(signs), before, time.Time.Equal) {
			return
		}
	}
}

// stamps has the time of each file, or the zero time if it is missing.
func stamps(paths []string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, path := range paths {
		times[path] = time.Time{}
		if info, err := os.Stat(path); err == nil {
			times[path] = info.ModTime()
		}
	}
	return times
}
