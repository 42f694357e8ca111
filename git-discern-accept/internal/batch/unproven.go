package batch

import (
	"context"
	"time"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// LandUnproven lands a repair alone, with an exception in place of Proof. The owner's yes holds only on
// the commit of the trunk that they were shown.
func (l *Lander) LandUnproven(
	ctx context.Context, checkout project.Checkout, repair emergency.Repair, strategy string,
) error {
	if err := l.takeTurn(ctx, repair.Effort); err != nil {
		return err
	}
	if l.State.Tip() != repair.From {
		return trunkmove.ErrMoved
	}
	unproven := &landing.Submission{EffortID: repair.Effort, Branch: checkout.Branch, Head: repair.Head}
	offer := submission.Offer{Checkout: checkout, Submission: unproven}
	entry := candidate.Member{Offer: offer, From: repair.From}.Entry()
	j := journal.New(l.State.Project, l.State.Trunk.Name, []landing.Member{entry})
	return l.conclude(ctx, j, l.moveUnproven(ctx, j, offer, repair.Exception(time.Now()), strategy))
}

func (l *Lander) moveUnproven(
	ctx context.Context, j *journal.Journal, offer submission.Offer, exception landing.Exception, strategy string,
) error {
	if err := j.Enter(landing.Checking); err != nil {
		return err
	}
	builder, err := candidate.NewBuilder(l.State, l.Runner, strategy)
	if err != nil {
		return err
	}
	member, err := builder.AddUnproven(ctx, offer)
	temporary.DropAll(ctx, l.State.Project, l.Runner)
	if err != nil {
		return err
	}
	// A later pass settles the exception if it contains this commit, so it must be the one that the trunk gets.
	exception.Head = member.Commit
	entry := member.Entry()
	entry.Note.Exception, entry.Note.Acceptance.Consent = &exception, logbook.Consent{Source: landing.Conversation}
	j.SetTasks([]landing.Member{entry})
	action := l.landAction(ctx, j, candidate.Candidate{Base: j.From, Members: []candidate.Member{member}})
	action.Note += ", unproven"
	return l.Runner.Execute(ctx, []verb.Action{action})
}
