package task

import (
	"git-discern/lib/lock"
	"git-discern/lib/project"
)

// BusyLock is the lock of whoever sets up, updates or removes the worktree that git calls name.
func BusyLock(p *project.Project, name string) string {
	return p.LockPath("checkout-" + name)
}

// IsBusy reports whether a living process has that lock.
func IsBusy(p *project.Project, name string) bool { return lock.Held(BusyLock(p, name)) }
