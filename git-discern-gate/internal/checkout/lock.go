package checkout

import (
	"context"
	"errors"
	"os"

	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Lock keeps out another run, which would spoil this one's files, and any command that would
// update or remove the worktree. Those that it turns away are told the holder's name.
func (s *State) Lock(ctx context.Context, holder string) (*lock.Lock, error) {
	held, err := lock.Take(ctx, task.BusyLock(s.Project, s.Here.Name()), holder, s.busyRefusal)
	if _, gone := os.Stat(s.Here.GitDir); gone != nil {
		held.Release()
		return nil, result.Errorf(result.PreconditionFailed, "this worktree has just been removed").
			Hint("See which are left.", "git --git-dir="+text.Quote(s.CommonDir)+" worktree list")
	}
	return held, WriteError(err)
}

func (s *State) busyRefusal(holder string) error {
	refusal := result.Errorf(result.PreconditionFailed, "this checkout is in use by a running %s", holder)
	if run := operation.Latest(s.Project, s.Here); run != nil && run.State == operation.Running {
		return refusal.Hint("Wait for it to end, and see how it is doing.", "git discern progress "+run.Handle)
	}
	if verb.Installed("status") {
		return refusal.Hint("Wait for it to end, and see where that leaves the task.", "git discern status")
	}
	return refusal.Hint("Wait for it to end, then run the command again.", "")
}

// WriteError explains a failure to write one of the gate's records or locks, unless it is explained already.
func WriteError(err error) error {
	if _, explained := errors.AsType[*result.Error](err); err == nil || explained {
		return err
	}
	// The hint comes from the cause: it shows the path in question, or the disk if that is full.
	return result.Errorf(result.WriteDenied, "cannot keep the gate's records: %w", err)
}
