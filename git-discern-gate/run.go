package main

import (
	"context"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/evidence"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/prove"
	"git-discern/git-discern-gate/internal/reuse"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/view"
	"git-discern/lib/checks"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

func done(call *verb.Call, task string, request prove.Request, assumedScopes []string) (verb.Report, error) {
	call.Facts.GateRan = new(false)
	ctx, s, v, err := begin(call, task)
	if err != nil {
		return verb.Report{}, err
	}
	request.Install = func(ctx context.Context) error {
		_, err := call.Spawn(ctx, s.Here.Path, "worktree", "ensure", "--installs")
		return err
	}
	s.AssumedScopes = assumedScopes
	var outcome prove.Outcome
	if call.DryRun() {
		outcome, err = prove.Preview(ctx, s, request, callerOf(call))
	} else {
		outcome, err = prove.Commit(ctx, s, request, callerOf(call))
	}
	logOutcome(call, s, outcome)
	switch {
	case err != nil:
		return verb.Report{}, v.NotProven(s, request, outcome, err)
	case call.DryRun():
		return view.DonePlan(s, request, outcome), nil
	}
	return v.Proven(s, request, outcome), nil
}

// doneFromPasses spares a landing its worktree.
func doneFromPasses(call *verb.Call, commit, records string) (verb.Report, error) {
	if records == "" {
		return verb.Report{}, result.Errorf(result.InvalidArguments, "--commit needs --records")
	}
	// This is no action of the checkout that it happens to start in.
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	s, err := checkout.ObserveCommit(p, commit, records)
	if err != nil {
		return verb.Report{}, err
	}
	if err := checks.Refusal(s.Config); err != nil {
		return verb.Report{}, err
	}
	outcome, err := prove.FromPasses(context.Background(), s, callerOf(call))
	if err != nil {
		return verb.Report{}, err
	}
	logOutcome(call, s, outcome)
	return view.View{}.Proven(s, prove.Request{}, outcome), nil
}

func prepare(call *verb.Call, task string) (verb.Report, error) {
	ctx, s, v, err := begin(call, task)
	if err != nil {
		return verb.Report{}, err
	}
	p := plan.Prepare(s.Config)
	if report, answered := withoutRunning(call, s, v, p, "lint"); answered {
		return report, nil
	}
	ran, err := runJobs(ctx, call, s, p, runner.Hooks{})
	return reportJobs(v, ran, err)
}

func test(call *verb.Call, task string) (verb.Report, error) {
	ctx, s, v, err := begin(call, task)
	if err != nil {
		return verb.Report{}, err
	}
	p := plan.Test(s.Config)
	if report, answered := withoutRunning(call, s, v, p, "test"); answered {
		return report, nil
	}
	captured := evidence.New(evidence.StandaloneTest)
	capture := func() error {
		captured.Capture(s, p, s.ReadIndex)
		return nil
	}
	ran, err := runJobs(ctx, call, s, p, runner.Hooks{BeforeChecks: capture})
	if ran != nil {
		call.Facts.Validation = captured.Conclude(p, ran.Jobs.Records())
	}
	return reportJobs(v, ran, err)
}

// withoutRunning answers a dry run, and a plan that has no job. For that, it advises to add exampleJob.
func withoutRunning(
	call *verb.Call, s *checkout.State, v view.View, p plan.Plan, exampleJob string,
) (_ verb.Report, answered bool) {
	switch {
	case len(p.Jobs) == 0:
		advice, command := s.AddJobAdvice(exampleJob)
		return v.NothingToRun("No job is configured for "+p.Name+".", advice, command), true
	case call.DryRun():
		return view.Plan(p.Name+" in "+s.Name(), p), true
	}
	return verb.Report{}, false
}

// runJobs runs a plan on whatever the checkout holds. The result is nil if the run could not start.
func runJobs(
	ctx context.Context, call *verb.Call, s *checkout.State, p plan.Plan, hooks runner.Hooks,
) (*runner.Result, error) {
	held, err := s.Lock(ctx, p.Name)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	run, err := runner.Start(s, p, hooks, callerOf(call))
	if err != nil {
		return nil, err
	}
	ran, err := run.Execute(ctx)
	logRun(call, ran)
	hideFailed(ctx, call, s, ran)
	return ran, run.End(ctx, view.JobsPassed(ran).Message, err)
}

// hideFailed keeps `done` from reusing a pass that prepare, test or standards has just contradicted.
func hideFailed(ctx context.Context, call *verb.Call, s *checkout.State, ran *runner.Result) {
	if err := reuse.HideFailed(context.WithoutCancel(ctx), s, ran.Failed(), callerOf(call)); err != nil {
		call.Warn("cannot hide the earlier passes of what failed: " + err.Error())
	}
}

func reportJobs(v view.View, ran *runner.Result, err error) (verb.Report, error) {
	switch {
	case ran == nil:
		return verb.Report{}, v.Failure(err, nil)
	case err != nil:
		return verb.Report{}, v.Failure(err, view.NewRunData(ran))
	}
	return view.JobsPassed(ran), nil
}
