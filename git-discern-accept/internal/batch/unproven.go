package batch

import (
	"context"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/verb"
)

// Emergency is a repair that the owner has said yes to.
type Emergency struct {
	submission.Offer
	// From is the trunk's commit at that time. The yes holds on no other.
	From      string
	Exception landing.Exception
	Strategy  string
}

// LandUnproven lands the repair alone, with the exception in place of Proof.
func (l *Lander) LandUnproven(ctx context.Context, e Emergency) error {
	if err := l.TakeTurn(ctx, e.EffortID); err != nil {
		return err
	}
	if l.State.Tip() != e.From {
		return trunkmove.ErrMoved
	}
	entry := candidate.Member{Offer: e.Offer, From: e.From}.Entry()
	j := journal.New(l.State.Project, l.State.Trunk.Name, []landing.Member{entry})
	return l.conclude(ctx, j, l.moveUnproven(ctx, j, e))
}

func (l *Lander) moveUnproven(ctx context.Context, j *journal.Journal, e Emergency) error {
	if err := j.Enter(landing.Checking); err != nil {
		return err
	}
	builder, err := candidate.NewBuilder(l.State, l.Runner, e.Strategy)
	if err != nil {
		return err
	}
	member, err := builder.AddUnproven(ctx, e.Offer)
	temporary.DropAll(ctx, l.State.Project, l.Runner)
	if err != nil {
		return err
	}
	// A later pass settles the exception if it contains this commit, so it must be the one that the trunk gets.
	e.Exception.Head = member.Commit
	entry := member.Entry()
	entry.Note.Exception, entry.Note.Acceptance.Consent = &e.Exception, logbook.Consent{Source: landing.Conversation}
	j.SetTasks([]landing.Member{entry})
	action := l.landAction(ctx, j, candidate.Candidate{Base: j.From, Members: []candidate.Member{member}})
	action.Note += ", unproven"
	return l.Runner.Execute(ctx, []verb.Action{action})
}
