package prove

import (
	"cmp"
	"context"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/reuse"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/result"
)

// decideReuse marks the jobs of the forecast's plan that need not run.
func (a *attempt) decideReuse(ctx context.Context, looking bool) (err error) {
	s, f := a.checkout, a.outcome.Forecast
	opts := reuse.Options{Trunk: f.Rules.Trunk, Rerun: a.request.Rerun, Looking: looking, Caller: a.caller}
	if s.HasFiles() {
		opts.Index = &a.baseline.Index
	}
	if a.reuse, err = reuse.Decide(ctx, s, f.Plan, opts); err != nil {
		return err
	}
	// Without a checkout these end the attempt, and the one in a worktree that follows gives them.
	if s.HasFiles() {
		for _, warning := range a.reuse.Warnings {
			a.caller.Warn(warning)
		}
	}
	f.Plan.Jobs = a.reuse.Jobs()
	return nil
}

// storePasses is for a run during which the checkout stayed clean.
func (a *attempt) storePasses(ctx context.Context) {
	// In a sparse checkout a check may pass for want of the files that it would fail on.
	if a.request.CI || a.baseline.Index.Partial {
		return
	}
	warnings, err := a.reuse.Store(ctx, a.outcome.Run)
	for _, warning := range warnings {
		a.caller.Warn(warning)
	}
	a.warnIf(err, "cannot keep the passes for reuse")
}

const slugNeedsCheckout result.Slug = "needs_checkout"

func needsCheckout(why string) error {
	return result.Errorf(slugNeedsCheckout, "the gate needs a checkout of this commit: %s", why)
}

// FromPasses proves a commit that is checked out nowhere, if every one of its checks has passed before.
// It runs no command of the project's. An error is therefore no verdict on the commit.
func FromPasses(ctx context.Context, s *checkout.State, caller runner.Caller) (Outcome, error) {
	a := &attempt{checkout: s, caller: caller}
	err := a.proveFromPasses(ctx)
	return a.outcome, err
}

func (a *attempt) proveFromPasses(ctx context.Context) (err error) {
	if err := requireProvable(a.checkout, a.request); err != nil {
		return err
	}
	if a.outcome.Forecast, err = forecast.Read(a.checkout); err != nil {
		return err
	}
	if err := a.outcome.Forecast.Rules.RefuseLoosening(); err != nil {
		return err
	}
	if err := a.decideReuse(ctx, false); err != nil {
		return err
	}
	if check := a.reuse.FirstToRun(); check != nil {
		return needsCheckout(check.Job.Label + " has to run, since " + cmp.Or(check.Why, "these inputs have no pass"))
	}
	if err := a.review(ctx); err != nil {
		return err
	}
	if err := a.storeAnswers(); err != nil {
		return err
	}
	a.reuse.KeepUsed()
	a.outcome.Run = runner.WithoutRunning(a.outcome.Forecast.Plan)
	return a.recordProof()
}
