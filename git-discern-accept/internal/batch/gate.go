package batch

import (
	"context"
	"errors"
	"slices"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/trial"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// gate runs the trials that the search of a round asks for, and keeps their verdicts.
type gate struct {
	ctx   context.Context
	round *round
	// passes are by prefix, and red is the verdict of the last trial that failed.
	passes map[int]*proof.Record
	red    *trial.Red
}

// Passes is for bisect.
func (g *gate) Passes(prefix int) (bool, error) {
	c := g.round.candidate.Prefix(prefix)
	passed, red, err := g.try(c, nil, gateNote(c))
	if red != nil {
		g.red = red
	}
	g.passes[prefix] = passed
	return passed != nil, err
}

// PassesSameChecks is for bisect. A scope's gate runs only where the scope has changed, so
// a pass of the shorter prefix may say nothing about the gate that failed.
func (g *gate) PassesSameChecks(prefix int) (bool, error) {
	failed, rules := g.red, g.round.builder.Rules
	if pass := g.passes[prefix]; pass != nil {
		isMissed := func(scope string) bool { return !slices.Contains(pass.Labels(), proof.ScopeLabel+scope) }
		if !slices.ContainsFunc(failed.Scopes, isMissed) {
			return true, nil
		}
	} else if rules == nil || !rules.HasChecks() || failed.Cause.Slug == result.AwaitingDeclaration {
		// The trunk has no check that could fail, and no question is asked of it.
		return true, nil
	}
	note := "without " + g.round.candidate.Members[prefix].EffortID + ", to see whose fault it is"
	_, red, err := g.try(g.round.candidate.Prefix(prefix), failed.Scopes, note)
	if red == nil || red.Cause.Slug != failed.Cause.Slug && red.Cause.Slug != result.GateFailed {
		return true, err
	}
	g.red = red
	return false, nil
}

// try returns a pass, a verdict against the candidate, or an error.
func (g *gate) try(c candidate.Candidate, scopes []string, note string) (passed *proof.Record, _ *trial.Red, _ error) {
	r, l := g.round, g.round.lander
	answers, err := r.builder.Answers(c)
	if err != nil {
		return nil, nil, err
	}
	t := trial.Trial{State: l.State, Runner: l.Runner, Candidate: c, Answers: answers, Scopes: scopes}
	// The cause of a failure may lie outside the commits. An earlier pass would then put the blame on a task.
	t.Rerun = g.red != nil
	if passed = t.FromPasses(g.ctx); passed != nil {
		return passed, nil, l.Runner.Execute(g.ctx, []verb.Action{trial.ReusedAction(note)})
	}
	l.Outcome.GateRuns++
	g.mark(c, landing.TaskTesting)
	defer g.mark(c, landing.TaskWaiting)
	// The journal has been written once, and that is all that recovery needs.
	t.Began = func(scratch project.Checkout) { _ = r.publish(scratch.GitDir) }
	var red *trial.Red
	err = l.Runner.Execute(g.ctx, []verb.Action{trial.Action(note, func() (err error) {
		_ = r.publish("")
		passed, err = t.Run(g.ctx)
		red, _ = errors.AsType[*trial.Red](err)
		return err
	})})
	if red == nil || g.ctx.Err() != nil {
		return passed, nil, err
	}
	if len(l.tasks) > 1 {
		l.Runner.Progress(red.Summary())
	}
	return nil, red, nil
}

func (g *gate) mark(c candidate.Candidate, state string) {
	for _, member := range c.Members {
		g.round.lander.find(member.Checkout.GitDir).state = state
	}
}

func gateNote(c candidate.Candidate) string {
	switch last := c.Last(); {
	case len(c.Members) > 1:
		return "on " + text.Count(len(c.Members), "task") + ", up to " + last.EffortID
	case last.Doubt == "":
		return "on " + last.EffortID + " alone"
	default:
		return last.Doubt
	}
}
