// Package watch takes a new snapshot whenever a repository changes, at little cost while it does not.
//
// Commits and our own records show in the times of a few folders, which are compared several
// times a second. An edit shows only in its file, and a slower sweep looks for those. Neither
// decides anything: they say which checkouts git must be asked about again.
package watch

import (
	"context"
	"slices"
	"time"

	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/request"
	"git-discern/git-discern-status/internal/snapshot"
)

const (
	tick = 250 * time.Millisecond
	// A run that is killed changes no file, and neither does work that grows stale. So there
	// is a look this often while something runs, and this often in any case.
	whileRunning = 2 * time.Second
	whileIdle    = time.Minute
)

// Watcher follows one repository. It is not safe for concurrent use.
type Watcher struct {
	Asked request.Request
	// Closely gives the path of the checkout whose edits should be noticed soonest. Until it has, that is the focus.
	Closely <-chan string

	closePath string
	signs     stamps
	changes   memory
	// One sweep has only the checkout at closePath, and the other has all.
	closeSweep, wideSweep sweep
	// The next look comes no sooner than notBefore, and no later than notAfter.
	notBefore, notAfter time.Time
}

// Look takes a snapshot. It asks git for the uncommitted work of only those checkouts that show a sign of change.
func (w *Watcher) Look(ctx context.Context, open observe.Opener) (*snapshot.Snapshot, error) {
	begun := time.Now()
	s, err := w.look(ctx, open)
	if err != nil {
		// A failure, such as that of a half-saved config, may soon be over.
		w.signs, w.changes.known, w.notAfter = nil, nil, time.Now().Add(whileRunning)
		return nil, err
	}
	if s.Focus != nil && w.closePath == "" {
		w.closePath = s.Focus.Path
	}
	// A large fleet that keeps changing must leave the machine to those who change it.
	w.notBefore = time.Now().Add(min(time.Since(begun), whileRunning))
	w.notAfter = time.Now().Add(whileIdle)
	if isBusy(s) {
		w.notAfter = time.Now().Add(whileRunning)
	}
	return s, nil
}

func (w *Watcher) look(ctx context.Context, open observe.Opener) (*snapshot.Snapshot, error) {
	p, err := open()
	if err != nil {
		return nil, err
	}
	// The stamps come first, so that nothing can happen unseen between them and the look.
	w.signs = stamp(signsOfRepository(p))
	w.changes.beginLook()
	return observe.LookWith(ctx, p, w.Asked, w.changes.recall)
}

func isBusy(s *snapshot.Snapshot) bool {
	isAtWork := func(c *snapshot.Checkout) bool { return c.Activity.Running != nil || c.Records.BusyWith != "" }
	return s.Landings.Batch != nil || slices.ContainsFunc(s.Shown(), isAtWork)
}

// Wait returns when there is reason for another look, or with the cause of ctx's end.
func (w *Watcher) Wait(ctx context.Context) error {
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case w.closePath = <-w.Closely:
		case <-ticks:
		}
		if time.Now().Before(w.notBefore) {
			continue
		}
		if time.Now().After(w.notAfter) || w.signs.changed() || w.changes.showsSign() || w.findsEdit() {
			return nil
		}
	}
}

func (w *Watcher) findsEdit() bool {
	return w.closeSweep.advance(w.changes.known, func() []string { return []string{w.closePath} }) ||
		w.wideSweep.advance(w.changes.known, w.changes.paths)
}
