package update

// This file has what an update does about commits that are not trusted.

import (
	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/dev"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// requireNoServerForForeign is for a trusted task. A dev server reloads what a merge writes,
// and would so run someone else's code beside the task's secrets.
func (u Updater) requireNoServerForForeign(p *Plan) error {
	request, id := p.request, p.Result.ID
	if len(dev.Running(request.Checkout)) == 0 {
		return nil
	}
	for _, m := range p.moves {
		if !m.Changes() || !m.mayBeForeign {
			continue
		}
		foreign, err := trust.IsForeign(u.Project, m.Commit)
		if err != nil {
			return err
		}
		if !foreign {
			continue
		}
		again := append([]string{"git", "discern", "update", id}, request.flags()...)
		if request.From != "" {
			again = append(again, "--from="+request.From)
		}
		return result.Errorf(result.PreconditionFailed,
			"%s has commits that are not trusted, and a dev server of %s would load them", m.From, id).
			Hint("Stop it first.", text.Command("git", "discern", "dev", "stop", id)+" && "+text.Command(again...))
	}
	return nil
}

// revokeIfForeign takes the task's trust back if the move brings someone else's commit, and says so.
func (u Updater) revokeIfForeign(p *Plan, m *move) error {
	checkout := p.request.Checkout
	before, _ := task.ReadMetadata(checkout)
	if err := trust.RevokeIfForeign(u.Project, checkout, m.Commit); err != nil {
		return err
	}
	if after, _ := task.ReadMetadata(checkout); after.Untrusted && !before.Untrusted {
		u.Runner.Warn(m.From + " has commits that are not trusted, so neither is " + p.Result.ID +
			" from now on. Its env files stay, so read those commits before you run anything there. " +
			"Then the owner can trust it again. Run: " + cmdline.Worktree("setup", p.Result.ID, "--trust"))
	}
	return nil
}
