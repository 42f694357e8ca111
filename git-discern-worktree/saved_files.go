package main

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// returnAction moves a removal's work back into the worktree, and closes its record.
func (s *setup) returnAction() []verb.Action {
	saved := s.returning
	if saved == nil {
		return nil
	}
	note := cmp.Or(strings.Join(saved.Holds(files.Size(saved.Folder(s.project))), ", "), "none were saved")
	return []verb.Action{{Kind: "env", Label: "files", Note: note, Do: func() error {
		s.returning = nil
		ctx := context.WithoutCancel(s.ctx)
		older, err := saved.BringBack(ctx, s.project, s.checkout)
		if err != nil {
			return result.Errorf(result.ApplyFailed, "the saved files could not all be brought back: %w", err).
				Hint("They stay in "+saved.Folder(s.project, "files")+". When the cause is mended, go on.",
					ours("setup", s.identity.ID))
		}
		if len(older) > 0 {
			s.Warn("the branch has changed these since they were saved, and the saved ones are now in place: " +
				text.List(older, 6))
		}
		// The record stays for 30 days more, since it may keep commits and displaced files that nothing else does.
		saved.Restored, saved.RemovedAt = true, time.Now().UTC()
		if err := saved.Write(s.project); err != nil {
			return err
		}
		return saved.Unpark(s.project)
	}}}
}

// setUpAgain runs the setup of a task that comes back. Its work returns even if a step fails, so nothing is undone.
func (s *setup) setUpAgain(actions []verb.Action) error {
	saved := s.returning
	setupErr := s.Execute(s.ctx, actions)
	if err := s.Execute(context.WithoutCancel(s.ctx), s.returnAction()); err != nil {
		return err
	}
	if setupErr == nil || !saved.Restored {
		return setupErr
	}
	failure := verb.Explain(setupErr)
	failure.Hints = nil
	return failure.Hint("The task's work is back. When the cause is mended, finish its setup.",
		ours("setup", s.identity.ID))
}
