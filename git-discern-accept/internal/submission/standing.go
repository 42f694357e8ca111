package submission

import (
	"slices"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/lib/adoption"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

// RequireWork refuses a commit that has landed already.
func RequireWork(s *repository.State, checkout project.Checkout, head string) error {
	landed, err := s.HasLanded(head)
	if err != nil || !landed {
		return err
	}
	id := IDOf(s.Project, checkout)
	failure := result.Errorf(result.PreconditionFailed, "%s has nothing to land: %s has all of its commits",
		id, s.Trunk.Name)
	if checkout.Main {
		return failure.Hint("If the work is over, go back to the trunk.", checkout.GitCommand("switch", s.Trunk.Name))
	}
	return failure.Hint("If the task is over, remove it.", repository.DropCommand(id))
}

// RequireProof refuses an offer whose Proof something has spoken against. It calls no git.
func (o Offer) RequireProof(s *repository.State) error {
	if o.Checkout.Main && o.Branch == adoption.Branch && !adoption.Probed(o.Checkout, o.Head) {
		return result.Errorf(result.SetupUnfinished, "nothing has proven that this setup runs in a worktree").
			Hint("Prove it.", s.DiscernIn(o.Checkout, "setup", "done"))
	}
	if disproof := o.Disproof(o.Checkout); disproof != "" {
		return result.Errorf(result.PreconditionFailed, "%s cannot land. %s", o.EffortID, disproof).
			Hint("Run the gate.", s.DiscernIn(o.Checkout, "done"))
	}
	return nil
}

// RequireStanding refuses an offer that has been withdrawn, replaced or disproven since it was read.
// The checkouts must be a fresh list. It calls no git.
func (o Offer) RequireStanding(s *repository.State, checkouts []project.Checkout) error {
	i := slices.IndexFunc(checkouts, func(c project.Checkout) bool { return c.GitDir == o.Checkout.GitDir })
	if i < 0 {
		return result.Errorf(result.PreconditionFailed, "%s was removed meanwhile, so it did not land", o.EffortID).
			Hint("See which removed tasks can be brought back.", "git discern worktree restore")
	}
	now := checkouts[i]
	stored, err := landing.ReadSubmission(now)
	switch {
	case err != nil:
		return result.Errorf(result.ReadFailed, "the submission of %s cannot be read: %w", o.EffortID, err).
			Hint("Submit it again.", s.DiscernIn(now, "accept", "queue"))
	case stored == nil || stored.Head != o.Head || !slices.Equal(stored.Proof.Unmet(), o.Proof.Unmet()):
		return result.Errorf(result.PreconditionFailed,
			"the submission of %s was changed or withdrawn meanwhile, so it did not land", o.EffortID).
			Hint("See the queue as it is now.", "git discern status")
	}
	return Offer{now, stored}.RequireProof(s)
}

// Setback is a failure to land that is the task's own fault.
type Setback struct {
	// Cause is one sentence for the queue.
	Cause string
	// Remedy is the command that continues. Empty means to update the task, and prove and submit it again.
	Remedy     string
	Log        string
	TestedWith []string
	Conflicts  []string
	Failure    *result.Error
}

func (b *Setback) Error() string { return b.Failure.Message }

func (b *Setback) Unwrap() error { return b.Failure }

// SetBack notes in the queue why the submission waits, unless it has been replaced meanwhile.
func (o Offer) SetBack(b *Setback) error {
	stored, _ := landing.ReadSubmission(o.Checkout)
	if stored == nil || stored.Head != o.Head {
		return nil
	}
	stored.Setback, stored.Remedy, stored.Log, stored.TestedWith = b.Cause, b.Remedy, b.Log, b.TestedWith
	return stored.Write(o.Checkout)
}

// MendCommand brings the trunk into the task and runs the gate there.
func (o Offer) MendCommand(s *repository.State) string {
	return s.DiscernIn(o.Checkout, "update") + " && " + s.DiscernIn(o.Checkout, "done")
}
