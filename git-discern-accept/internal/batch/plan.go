package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/trial"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Plan is what Land would do if the gate passed.
type Plan struct {
	// Actions are to be shown, and not carried out.
	Actions []verb.Action
	// Refusals are those that can be foreseen.
	Refusals []error
}

// Plan changes nothing, and runs no hook.
func (l *Lander) Plan(ctx context.Context, order Order) (Plan, error) {
	var plan Plan
	requests, err := l.withFollowers(ctx, order)
	if err != nil {
		return plan, err
	}
	message := order.Manner.Message
	builder, err := candidate.NewBuilder(l.State, l.Runner, order.Manner.Strategy)
	if err != nil {
		return plan, err
	}
	room, refusal := trunkmove.ReadRoom(l.State)
	if refusal != nil {
		plan.Refusals, room = append(plan.Refusals, refusal), trunkmove.Room{}
	}
	c := candidate.Candidate{Base: l.State.Tip()}
	for _, request := range requests {
		member, err := builder.Try(ctx, request.Offer, message)
		message = ""
		if _, unfit := errors.AsType[*submission.Setback](err); err != nil && !unfit {
			return plan, err
		}
		if err == nil {
			err = room.Require(member.Changes)
		}
		if err != nil {
			plan.Refusals = append(plan.Refusals, err)
		}
		if err != nil && len(requests) > 1 || member.How == "" {
			continue
		}
		// No commit was made, so the task's own stands in for it.
		member.Commit = member.Head
		if len(c.Members) > 0 && !request.IsBuiltOn(c.Last().EffortID) {
			member.How, member.Doubt = builder.Strategy(), "on the "+builder.Strategy()
		}
		c.Members = append(c.Members, member)
	}
	clashes, err := builder.Clashes(c)
	if err != nil {
		return plan, err
	}
	c.Members = slices.DeleteFunc(c.Members, func(member candidate.Member) bool {
		files := clashes[member.EffortID]
		if len(files) > 0 {
			plan.Refusals = append(plan.Refusals,
				fmt.Errorf("%s conflicts with a task before it in %s", member.EffortID, text.List(files, 20)))
		}
		return len(files) > 0
	})
	if len(c.Members) > 0 {
		plan.Actions, err = l.actionsFor(ctx, c)
	}
	return plan, err
}

// withFollowers leaves them out if the order has a strategy of its own, since they then land in a later round.
func (l *Lander) withFollowers(ctx context.Context, order Order) ([]consent.Request, error) {
	requests := order.Requests
	if !order.Followers || order.Manner.Strategy != "" {
		return requests, nil
	}
	queue, err := consent.ReadQueue(ctx, l.State, waiting.Manner{})
	for _, follower := range queue.Granted {
		if !slices.ContainsFunc(requests, func(r consent.Request) bool { return r.EffortID == follower.EffortID }) {
			requests = append(requests, follower)
		}
	}
	return requests, err
}

func (l *Lander) actionsFor(ctx context.Context, c candidate.Candidate) (actions []verb.Action, _ error) {
	var members []landing.Member
	for i, member := range c.Members {
		members = append(members, member.Entry())
		if member.How != history.FastForward {
			actions = append(actions, combineAction(l.State.Trunk.Name, c.Prefix(i), member))
		}
	}
	if c.ProvenBy() == nil {
		if err := verb.RequireInstalled("worktree", "gate"); err != nil {
			return nil, err
		}
		actions = append(actions, trial.Action(gateNote(c), func() error { return nil }))
	}
	j := journal.New(l.State.Project, l.State.Trunk.Name, members)
	after, err := l.aftermath(j).Plan(ctx)
	return append(append(actions, l.landAction(ctx, j, c)), after...), err
}
