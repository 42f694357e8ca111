// Package locks keeps runs of this verb out of each other's way.
package locks

import (
	"context"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// Set takes the locks of one run. In a dry run it takes none.
type Set struct {
	project *project.Project
	runner  plan.Runner
	// holder is what other runs call this one, when they find a lock taken.
	holder    string
	worktrees map[string]*lock.Lock
}

// New returns a set that holds nothing yet.
func New(p *project.Project, runner plan.Runner, holder string) *Set {
	return &Set{project: p, runner: runner, holder: holder, worktrees: map[string]*lock.Lock{}}
}

// Worktree locks the worktree that git calls name until ReleaseWorktrees, and fails if another run has it.
func (s *Set) Worktree(ctx context.Context, name string) error {
	if s.runner.DryRun() || s.worktrees[name] != nil {
		return nil
	}
	held, err := lock.Take(ctx, task.BusyLock(s.project, name), s.holder, func(holder string) error {
		return result.Errorf(result.PreconditionFailed, "%s is in use by a running %s", name, holder).
			Hint("Try again when that has ended. To see how far it is:", "git discern status")
	})
	s.worktrees[name] = held
	return err
}

// ReleaseWorktrees gives up every lock that Worktree took.
func (s *Set) ReleaseWorktrees() {
	for _, held := range s.worktrees {
		held.Release()
	}
}

// Registry keeps runs from reading each other's half-written entries in git's list
// of worktrees. It is held for that alone, never for a checkout or a command.
func (s *Set) Registry(ctx context.Context) (*lock.Lock, error) {
	return s.Wait(ctx, "registry", "waiting for another worktree to be added or removed")
}

// Wait takes the repository's lock of that name. If it has to wait, it shows the message, if there is one.
func (s *Set) Wait(ctx context.Context, name, message string) (*lock.Lock, error) {
	if s.runner.DryRun() {
		return nil, nil
	}
	return lock.Take(ctx, s.project.LockPath(name), s.holder, func(string) error {
		if message != "" {
			s.runner.Progress(message)
		}
		return nil
	})
}
