package main

import (
	"context"

	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

type setupOptions struct {
	task, retry, markComplete string
	landed, installs          bool
	trust, reinstall          bool
}

const trustHelp = "Use the branch's own commands and env keys from now on, although someone else may have written them."

func (c declarations) declareSetup() {
	var opts setupOptions
	command := c.effect(c.Command("setup", "Finish or refresh a worktree's setup. It adopts one that plain git made."),
		opts.setup)
	optionalTask(command, &opts.task)
	command.Flag("retry-step", "Run this interrupted step again.").PlaceHolder("ID").StringVar(&opts.retry)
	command.Flag("mark-step-complete", "Take this unfinished step as done.").
		PlaceHolder("ID").StringVar(&opts.markComplete)
	command.Flag("trust", trustHelp).BoolVar(&opts.trust)
	command.Flag("reinstall", "Run each install's command, and replace the outputs that the store has.").
		BoolVar(&opts.reinstall)
	command.Flag("confirmed", "Accepted for scripts that pass it.").Hidden().Bool()

	command = c.effect(c.Command("ensure",
		"Setup for the start of a session: safe anywhere, and it replays no failed step."), opts.ensure)
	optionalTask(command, &opts.task)
	command.Flag("landed", "For accept: run only the installs and [repository].ensure, in the trunk's checkout.").
		Hidden().BoolVar(&opts.landed)
	command.Flag("installs", "For the gate: run only the installs and the ensure commands, in this checkout.").
		Hidden().BoolVar(&opts.installs)

	command = c.effect(c.Command("teardown", "Destroy a worktree's resources, and keep the worktree."), opts.teardown)
	optionalTask(command, &opts.task)
}

func (opts *setupOptions) setup(ctx context.Context, w wiring) (verb.Report, error) {
	return opts.refresh(ctx, w, provision.Options{Retry: opts.retry, MarkComplete: opts.markComplete})
}

func (opts *setupOptions) ensure(ctx context.Context, w wiring) (verb.Report, error) {
	switch {
	case opts.landed:
		return ensureLanded(ctx, w)
	case opts.installs:
		return ensureInstalls(ctx, w)
	case w.project.Here.Main && opts.task == "":
		return view.NoSetupNeeded(), nil
	}
	return opts.refresh(ctx, w, provision.Options{Automatic: true})
}

func ensureLanded(ctx context.Context, w wiring) (verb.Report, error) {
	setup, err := w.provisioner().OpenAs(w.project.Here, false)
	if err != nil {
		return verb.Report{}, err
	}
	return w.perform(ctx, "Ensure "+setup.Worktree.Identity.ID, setup.RepositoryEnsureSteps(), func() verb.Report {
		return view.Sentence(setup.Outcome, "The ensure commands passed.")
	})
}

func ensureInstalls(ctx context.Context, w wiring) (verb.Report, error) {
	if err := w.locks.Worktree(ctx, w.project.Here.Name()); err != nil {
		return verb.Report{}, err
	}
	setup, err := w.provisioner().Open(w.project.Here)
	if err != nil {
		return verb.Report{}, err
	}
	return w.perform(ctx, "Install in "+setup.Worktree.Identity.ID, setup.InstallSteps(), func() verb.Report {
		return view.Sentence(setup.Outcome, "The installs are up to date.")
	})
}

func (opts *setupOptions) refresh(ctx context.Context, w wiring, options provision.Options) (verb.Report, error) {
	checkout, err := w.lockTask(ctx, opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	provisioner := w.provisioner()
	if opts.reinstall {
		provisioner.InstallMode = install.Renew
	}
	refresh, err := provisioner.PlanRefresh(provision.Request{
		Checkout: checkout, Trust: opts.trust, Saved: w.finder().RestoredInto(checkout), Options: options,
	})
	if err != nil {
		return verb.Report{}, err
	}
	return runRefresh(ctx, w, refresh)
}

func runRefresh(ctx context.Context, w wiring, refresh provision.Refresh) (verb.Report, error) {
	if w.call.DryRun() {
		return view.Preview("Set up "+refresh.Setup.Worktree.Identity.ID, refresh.Steps), nil
	}
	if err := refresh.Run(ctx); err != nil {
		return verb.Report{}, err
	}
	return view.SetUp(refresh.Setup, w.call.Steps), nil
}

func (opts *setupOptions) teardown(ctx context.Context, w wiring) (verb.Report, error) {
	checkout, err := w.findTask(opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	if err := w.locks.Worktree(ctx, checkout.Name()); err != nil {
		return verb.Report{}, err
	}
	steps, err := w.resources().DestroySteps(checkout, false)
	if err != nil {
		return verb.Report{}, err
	}
	id := task.ID(w.project, checkout)
	return w.perform(ctx, "Tear down "+id, steps, func() verb.Report {
		kept, _ := resources.OwnedBy(w.project, checkout.Name())
		return view.TornDown(id, checkout.Path, len(steps), len(kept))
	})
}
