package checkout

import (
	"cmp"
	"context"

	"git-discern/git-discern-pr/internal/advance"
	"git-discern/lib/dev"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// follow brings the task the commits that it lacks.
func (p *Plan) follow(ctx context.Context, perform func(...verb.Action) error) error {
	interrupted, err := advance.Interrupted(p.Task.Checkout)
	if err != nil {
		return err
	}
	if interrupted != nil {
		resume := func() error { return interrupted.Resume(ctx, p.Task.Checkout) }
		note := "the move to " + git.ShortID(interrupted.To)
		err := perform(verb.Action{Kind: "git", Label: "finish", Note: note, Do: p.quarantining(ctx, resume)})
		if err != nil || p.runner.DryRun() {
			return err
		}
		p.Outcome = cmp.Or(p.Outcome, Advanced)
	}
	outcome, err := p.decide()
	if err != nil {
		return err
	}
	if p.Outcome == "" {
		p.Outcome = outcome
	}
	if outcome != Unchanged {
		action, err := p.actionFor(ctx, outcome)
		if err != nil {
			return err
		}
		if err := perform(action); err != nil {
			return err
		}
	}
	if p.runner.DryRun() {
		return nil
	}
	return p.note()
}

func (p *Plan) decide() (Outcome, error) {
	f, t, head := p.fleet, p.Task, p.Pull.Commit
	brought, err := p.lastBrought()
	switch {
	case err != nil:
		return "", err
	case t.Head == head:
		return Unchanged, nil
	case f.Contains(head, t.Head):
		return Advanced, nil
	case t.Head == brought:
		return Rewritten, nil
	case f.Contains(t.Head, head) && (brought == "" || f.Contains(head, brought)):
		return Unchanged, nil
	case brought == "" || f.Contains(head, brought):
		return Merged, nil
	}
	// A merge would bring back what the author has taken out.
	keep := t.Checkout.GitCommand("branch", t.Branch+"-at-"+git.ShortID(t.Head))
	reset := t.Checkout.GitCommand("reset", "--keep", git.ShortID(brought))
	return "", result.Errorf(result.Conflict, "pull request #%d was rewritten, and %s has commits of its own",
		p.Pull.Number, t.ID).
		Hint("Keep yours on another branch, and take the new version.", keep+" && "+reset+" && "+p.Command())
}

// lastBrought is the pull request's head as the task last got it. Where there is no record,
// or a kill came before it was written, the branch's reflog tells.
func (p *Plan) lastBrought() (string, error) {
	moves, err := p.fleet.Project.Git.Commits("-1", "--walk-reflogs", "--fixed-strings",
		"--grep-reflog="+p.reflogMessage(), git.Heads+p.Branch)
	recorded := p.Task.Follows.Commit
	if len(moves) == 0 || recorded != "" && moves[0] != p.Task.Head {
		return recorded, err
	}
	return moves[0], err
}

func (p *Plan) actionFor(ctx context.Context, outcome Outcome) (verb.Action, error) {
	t := p.Task
	if servers := dev.Running(t.Checkout); len(servers) > 0 && !p.request.Trust {
		return verb.Action{}, result.Errorf(result.PreconditionFailed,
			"a dev server of %s is running, and would load the new commits before you have read them", t.ID).
			Hint("Stop it first.", text.Command("git", "discern", "dev", "stop", t.ID)+" && "+p.Command())
	}
	if outcome == Merged {
		note := git.ShortID(p.Pull.Commit) + " into " + p.Branch + ", which has commits of its own"
		return verb.Action{Kind: "git", Label: "merge", Note: note, Do: func() error { return p.merge(ctx) }}, nil
	}
	move := advance.Move{Branch: t.Branch, From: t.Head, To: p.Pull.Commit, Reason: p.reflogMessage()}
	if err := move.Check(t.Checkout); err != nil {
		return verb.Action{}, err
	}
	note := p.Branch + " from " + git.ShortID(move.From) + " to " + git.ShortID(move.To)
	apply := func() error { return move.Apply(ctx, t.Checkout) }
	return verb.Action{Kind: "git", Label: "move", Note: note, Do: p.quarantining(ctx, apply)}, nil
}

// merge lets go of the checkout's lock before update takes it.
func (p *Plan) merge(ctx context.Context) error {
	if err := p.quarantining(ctx, func() error { return nil })(); err != nil {
		return err
	}
	args := []string{"update", "--from=" + p.Pull.Commit, p.Task.Checkout.Path}
	if _, err := p.runner.Spawn(ctx, p.fleet.Project.Home(), "worktree", args...); err != nil {
		return err
	}
	return p.reread()
}

// quarantining takes back any trust before a stranger's new files reach the checkout, and holds its lock meanwhile.
func (p *Plan) quarantining(ctx context.Context, change func() error) func() error {
	return func() error {
		checkout := p.Task.Checkout
		held, err := lock.Take(ctx, task.BusyLock(p.fleet.Project, checkout.Name()), "pr checkout", p.refuseBusy)
		if err != nil {
			return err
		}
		defer held.Release()
		metadata, err := task.ReadMetadata(checkout)
		if err != nil {
			return err
		}
		if !metadata.Quarantined && !p.request.Trust {
			p.runner.Warn("the new commits are not trusted, but what an earlier setup put in " + p.Task.ID +
				" is still there, its env files too")
		}
		metadata.Untrusted, metadata.Quarantined = true, true
		if err := metadata.Write(checkout); err != nil {
			return err
		}
		if err := change(); err != nil {
			return err
		}
		return p.reread()
	}
}

func (p *Plan) refuseBusy(holder string) error {
	return result.Errorf(result.PreconditionFailed, "%s is in use by a running %s", p.Task.ID, holder).
		Hint("Try again when that has ended.", p.Command())
}
