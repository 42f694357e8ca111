package syncing

import (
	"context"

	"git-discern/git-discern-pr/internal/advance"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// TrunkResult is what became of the local trunk.
type TrunkResult struct {
	Name string `json:"name"`
	// Outcome is "current", "advanced", "ahead", "diverged", "left" or "absent".
	Outcome string `json:"outcome"`
	// Commits counts those of the remote trunk that the local one lacked.
	Commits int `json:"commits"`
	// Reason says why a trunk that is behind was left there.
	Reason string        `json:"reason,omitempty"`
	Hints  []result.Hint `json:"-"`
}

const holder = "sync"

func (s *Sync) advanceTrunk(ctx context.Context, perform func(...verb.Action) error) error {
	f, t := s.Fleet, s.Fleet.Trunk
	if failure := t.Missing(f.Project, f.Refs); failure != nil && !s.Runner.DryRun() {
		return failure
	}
	s.Trunk = TrunkResult{Name: t.Name, Outcome: "current"}
	if t.Local.ID == "" || t.Remote.ID == "" {
		s.Trunk.Outcome = "absent"
		return nil
	}
	if t.Local.ID == t.Remote.ID {
		return nil
	}
	lacked, err := f.Project.Git.Commits(t.Remote.ID, "^"+t.Local.ID)
	if err != nil {
		return err
	}
	checkouts, err := f.Project.Checkouts()
	if err != nil {
		return err
	}
	switch s.Trunk.Commits = len(lacked); {
	case len(lacked) == 0:
		s.Trunk.Outcome = "ahead"
		return nil
	case !f.Contains(t.Remote.ID, t.Local.ID):
		s.Trunk.Outcome = "diverged"
		s.Trunk.Hints = []result.Hint{{
			ID:      "trunk-diverged",
			Text:    t.Name + " has commits that " + git.ShortName(t.Remote.Name) + " lacks. See them.",
			Command: text.Command("git", "log", "--oneline", t.Remote.Name+".."+t.Local.Name),
		}}
		return nil
	}
	return s.fastForward(ctx, project.Holder(checkouts, t.Name), perform)
}

// fastForward takes what stands in its way for a reason to leave the trunk, and not for a failure of the sync.
func (s *Sync) fastForward(ctx context.Context, checkout *project.Checkout, perform func(...verb.Action) error) error {
	t := s.Fleet.Trunk
	move := advance.Move{Branch: t.Name, From: t.Local.ID, To: t.Remote.ID, Reason: "sync: fast-forward"}
	action := verb.Action{Kind: "git", Label: "fast-forward", Advisory: true}
	release, err := s.lockTrunk(checkout)
	defer release()
	var interrupted *advance.Move
	if err == nil && checkout != nil {
		if interrupted, err = advance.Interrupted(*checkout); err == nil && interrupted == nil {
			err = move.Check(*checkout)
		}
	}
	if err != nil {
		action.Note = s.leaveTrunk(err).Error()
		return perform(action)
	}
	action.Note = t.Name + " by " + text.Count(s.Trunk.Commits, "commit")
	action.Do = func() error {
		if err := s.moveTrunk(ctx, checkout, move, interrupted); err != nil {
			return s.leaveTrunk(err)
		}
		s.Trunk.Outcome = "advanced"
		return nil
	}
	return perform(action)
}

func (s *Sync) leaveTrunk(err error) error {
	failure := verb.Explain(err)
	s.Trunk.Outcome, s.Trunk.Reason, s.Trunk.Hints = "left", failure.Message, failure.Hints
	return failure
}

func (s *Sync) moveTrunk(
	ctx context.Context, checkout *project.Checkout, move advance.Move, interrupted *advance.Move,
) error {
	if checkout == nil {
		update := git.RefUpdate{Name: git.Heads + move.Branch, New: move.To, Old: move.From}
		return s.Fleet.Project.Git.UpdateRefs(ctx, move.Reason, update)
	}
	if interrupted != nil {
		if err := interrupted.Resume(ctx, *checkout); err != nil || interrupted.To == move.To {
			return err
		}
		move.From = interrupted.To
		if err := move.Check(*checkout); err != nil {
			return err
		}
	}
	return move.Apply(ctx, *checkout)
}

// lockTrunk keeps a landing from moving the trunk meanwhile, and a gate from having its files change.
func (s *Sync) lockTrunk(checkout *project.Checkout) (release func(), _ error) {
	p := s.Fleet.Project
	var held []*lock.Lock
	release = func() {
		for _, taken := range held {
			taken.Release()
		}
	}
	if journal, _ := landing.UnderWay(p); journal != nil {
		return release, result.Errorf(result.PreconditionFailed, "a landing is unfinished").
			Hint("See how far it is.", "git discern status")
	}
	if s.Runner.DryRun() {
		return release, nil
	}
	paths := []string{landing.LockPath(p)}
	if checkout != nil {
		paths = append(paths, task.BusyLock(p, checkout.Name()))
	}
	for _, path := range paths {
		taken, err := lock.Take(context.Background(), path, holder, func(other string) error {
			return result.Errorf(result.PreconditionFailed, "it is in use by %s", other).
				Hint("Sync again when that has ended.", "git discern sync")
		})
		if err != nil {
			return release, err
		}
		held = append(held, taken)
	}
	return release, nil
}
