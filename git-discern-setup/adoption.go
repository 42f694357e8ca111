package main

// The commands in this file commit in the main checkout, or switch it.

import (
	"context"

	"git-discern/git-discern-setup/internal/adopt"
	"git-discern/git-discern-setup/internal/coverage"
	"git-discern/git-discern-setup/internal/doctor"
	"git-discern/git-discern-setup/internal/proposal"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/adoption"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type command func(context.Context, *verb.Call, *adopt.Checkout, options) (verb.Report, error)

// inMainCheckout runs a command while it holds the setup lock.
func inMainCheckout(call *verb.Call, opts options, run command) (verb.Report, error) {
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	if err := adopt.RequireMain(p); err != nil {
		return verb.Report{}, err
	}
	if !call.DryRun() {
		held, err := lock.Take(ctx, p.LockPath("setup"), call.Command, func(holder string) error {
			return result.Errorf(result.PreconditionFailed, "setup %s is running", holder).
				Hint("When that has ended, see what is left to do.", state.SetupCommand())
		})
		if err != nil {
			return verb.Report{}, err
		}
		defer held.Release()
	}
	checkout, err := adopt.Open(p, adopt.Tools{
		Warn: call.Warn, Spawn: call.Spawn, NoVerify: opts.noVerify,
		Examine: func(p *project.Project) []doctor.Check { return doctor.Examine(p, call.SpawnedBy()) },
	})
	if err != nil {
		return verb.Report{}, err
	}
	return run(ctx, call, checkout, opts)
}

// actionsOf gives a plan the form in which it is shown or run.
func actionsOf(ctx context.Context, steps []adopt.Step, do func(context.Context, adopt.Step) error) []verb.Action {
	var actions []verb.Action
	for _, step := range steps {
		action := verb.Action{Kind: step.Kind, Label: step.Label, Note: step.Note, Advisory: step.Advisory}
		if !step.Skipped {
			action.Do = func() error { return do(ctx, step) }
		}
		actions = append(actions, action)
	}
	return actions
}

func begin(ctx context.Context, call *verb.Call, checkout *adopt.Checkout, opts options) (verb.Report, error) {
	if err := checkout.RequireReadyToBegin(); err != nil {
		return verb.Report{}, err
	}
	found, err := proposal.For(checkout.Project, call.Warn)
	if err != nil {
		return verb.Report{}, err
	}
	plan, err := checkout.PlanBegin(found.File())
	if err != nil {
		return verb.Report{}, err
	}
	data := view.Proposed(found, plan.Config)
	data.Branch = adoption.Branch
	actions := actionsOf(ctx, plan.Steps, plan.Do)
	switch {
	case len(actions) == 0:
		return view.Titled("Setup has already begun", data, checkout.Next()), nil
	case call.DryRun():
		return view.BeginPreview(data, actions), nil
	case !opts.yes:
		if err := askToBegin(ctx, call, data); err != nil {
			return verb.Report{}, err
		}
	}
	if err := call.Execute(ctx, actions); err != nil {
		return verb.Report{}, plan.Undo(err)
	}
	if err := checkout.Reload(); err != nil {
		return verb.Report{}, err
	}
	return view.Begun(data, checkout.State), nil
}

func askToBegin(ctx context.Context, call *verb.Call, data view.BeginData) error {
	if call.Interactive() {
		call.Show(view.BeginQuestion(data))
		if call.Confirm(ctx, "Begin setup there?", "No", "Yes") {
			return nil
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	const problem = "nothing was changed: setup switches the main checkout to a new branch, which takes a yes"
	return result.Errorf(result.ConfirmationRequired, problem).
		Hint("See what it would do.", state.SetupCommand("begin", "--dry-run")).
		Hint("If the owner agrees:", state.SetupCommand("begin", "--yes"))
}

func done(ctx context.Context, call *verb.Call, checkout *adopt.Checkout, opts options) (verb.Report, error) {
	plan, err := checkout.PlanDone(opts.unproven)
	if err != nil {
		return verb.Report{}, err
	}
	covered := coverage.Of(checkout.Project.Config)
	outcome := func() view.DoneData {
		return view.DoneData{Head: plan.Head, Proven: plan.Proven, Lacked: plan.Lacked, Coverage: covered}
	}
	actions := actionsOf(ctx, plan.Steps, plan.Do)
	switch {
	case call.DryRun():
		return verb.Preview("Finish setup", actions, "Coverage: "+covered.String()+"."), nil
	case checkout.Progress.Proven:
		return view.Done("Setup is proven, and nothing has changed since", outcome(), checkout.State), nil
	}
	if err := adoption.ForgetProbe(checkout.Project.Here); err != nil {
		return verb.Report{}, err
	}
	if err := call.Execute(ctx, actions); err != nil {
		stage := failedStep(call.Steps)
		failure := plan.Undo(ctx, stage, err)
		data := outcome()
		data.FailedStage, call.Facts.FailedStage = stage, stage
		failure.Data = data
		return verb.Report{}, failure
	}
	if err := checkout.Reload(); err != nil {
		return verb.Report{}, err
	}
	data := outcome()
	data.Completion = checkout.Completion()
	if opts.unproven {
		return view.Done("Setup is marked complete, without proof", data, checkout.State), nil
	}
	return view.Done("Setup is proven", data, checkout.State), nil
}

// failedStep is empty if a signal came between two steps.
func failedStep(steps []result.Step) string {
	for _, step := range steps {
		if step.Outcome == result.StepFailed || step.Outcome == result.StepCancelled {
			return step.Label
		}
	}
	return ""
}

func accept(ctx context.Context, call *verb.Call, checkout *adopt.Checkout, _ options) (verb.Report, error) {
	plan, err := checkout.PlanAccept(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	actions := actionsOf(ctx, plan.Steps, plan.Do)
	switch {
	case len(actions) == 0:
		return view.Titled("Setup has already landed", nil, checkout.Next()), nil
	case call.DryRun():
		return verb.Preview("Land the setup", actions), nil
	}
	if err := call.Execute(ctx, actions); err != nil {
		return verb.Report{}, plan.Abandon(err)
	}
	tip, err := checkout.Project.Git.Head()
	if err != nil {
		return verb.Report{}, err
	}
	data := view.AcceptData{Trunk: checkout.Trunk.Name, Head: checkout.Branch.ID, Commit: tip}
	return view.Accepted(data, checkout.Project.Config), nil
}
