package provision

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// savedWorkSteps move a removal's work back into the worktree, and close its record.
func (s *Setup) savedWorkSteps() []plan.Step {
	saved := s.Worktree.Saved
	if saved == nil || s.triedSaved {
		return nil
	}
	note := cmp.Or(strings.Join(saved.Holds(files.Size(saved.Folder(s.project))), ", "), "none were saved")
	return []plan.Step{{Kind: "env", Label: "files", Note: note, Effect: bringBack{s}}}
}

type bringBack struct{ setup *Setup }

func (b bringBack) Apply(ctx context.Context) error {
	s, saved := b.setup, b.setup.Worktree.Saved
	s.triedSaved = true
	older, err := saved.BringBack(context.WithoutCancel(ctx), s.project, s.Worktree.Checkout)
	if err != nil {
		return result.Errorf(result.ApplyFailed, "the saved files could not all be brought back: %w", err).
			Hint("They stay in "+saved.Folder(s.project, "files")+". When the cause is mended, go on.",
				cmdline.Worktree("setup", s.Worktree.Identity.ID))
	}
	if len(older) > 0 {
		s.runner.Warn("the branch has changed these since they were saved, and the saved ones are now in place: " +
			text.List(older, 6))
	}
	if saved.Autostash != "" {
		s.runner.Warn("a merge or rebase had set edits aside, and they are not in the files. To get them back, " +
			"first resolve any conflicts. Run: " + s.Worktree.Checkout.GitCommand("stash", "apply", saved.Autostash))
	}
	// The record stays for 30 days more, since it may keep commits and displaced files that nothing else does.
	saved.Restored, saved.RemovedAt = true, time.Now().UTC()
	if err := saved.Write(s.project); err != nil {
		return err
	}
	return saved.Unpark(s.project)
}

// RunWithSavedWork runs the steps for a task that is resumed or restored. Its work comes back even if one fails.
func (s *Setup) RunWithSavedWork(ctx context.Context, steps []plan.Step) error {
	setupErr := plan.Run(ctx, s.runner, steps...)
	if err := plan.Run(context.WithoutCancel(ctx), s.runner, s.savedWorkSteps()...); err != nil {
		return err
	}
	if setupErr == nil || !s.Worktree.Saved.Restored {
		return setupErr
	}
	failure := verb.Explain(setupErr)
	failure.Hints = nil
	return failure.Hint("The task's work is back. When the cause is mended, finish its setup.",
		cmdline.Worktree("setup", s.Worktree.Identity.ID))
}
