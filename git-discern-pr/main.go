// Command git-discern-pr publishes tasks as pull requests, checks out other people's, and syncs with the forge.
package main

import (
	"context"
	"errors"
	"os"

	"git-discern/git-discern-pr/internal/checkout"
	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/publish"
	"git-discern/git-discern-pr/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

type options struct {
	yes bool

	task    string
	publish publish.Request

	pullRequest      string
	trust, printPath bool
}

func main() {
	app := verb.New("pr", "Publish tasks as pull requests, check out other people's, and keep up with the forge.")
	app.ShortForms("sync")
	var opts options

	command := verb.WithDryRun(app.Command("sync",
		"Fetch, ask the forge about every task, fast-forward the trunk, and offer to prune what has landed."))
	command.Flag("yes", "Prune without asking.").Short('y').BoolVar(&opts.yes)

	command = app.Command("publish", "Push a task's proven commit, and open or update its pull request.")
	verb.WithDryRun(command)
	command.Arg("task", "The default is the one you stand in.").StringVar(&opts.task)
	command.Flag("draft", "Make the pull request a draft.").BoolVar(&opts.publish.Draft)
	command.Flag("ready", "Mark a draft as ready for review.").BoolVar(&opts.publish.Ready)
	command.Flag("auto-merge", "Have the forge merge it as soon as its rules allow.").BoolVar(&opts.publish.AutoMerge)
	command.Flag("unproven", "Publish a commit that has no Proof.").BoolVar(&opts.publish.Unproven)
	command.Flag("base", "Propose it for this branch, not for the parent or the trunk.").
		PlaceHolder("BRANCH").StringVar(&opts.publish.Base)

	command = verb.WithDryRun(app.Command("checkout", "Make a task from a pull request, or bring its new commits."))
	command.Arg("pull-request", "Its number or URL.").Required().StringVar(&opts.pullRequest)
	command.Flag("trust", "Run its setup, and give it the inherited env keys.").BoolVar(&opts.trust)
	command.Flag("print-path", "Print only the worktree's path on stdout.").BoolVar(&opts.printPath)

	app.Example("Begin the day.", "git discern sync")
	app.Example("Prove this task, and ask for review.", "git discern done && git discern pr publish")
	app.Example("Read someone else's work, and run none of it.", "git discern pr checkout 42")
	os.Exit(app.Run(os.Args[1:], opts.handle))
}

func (opts *options) handle(call *verb.Call) (verb.Report, error) {
	here, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	f, err := fleet.Observe(here)
	if err != nil {
		return verb.Report{}, err
	}
	switch call.Command {
	case "publish":
		return opts.runPublish(ctx, call, here, f)
	case "checkout":
		return opts.runCheckout(ctx, call, f)
	}
	return opts.runSync(ctx, call, here, f)
}

func (opts *options) runPublish(
	ctx context.Context, call *verb.Call, here *project.Project, f *fleet.Fleet,
) (verb.Report, error) {
	if opts.publish.Draft && (opts.publish.Ready || opts.publish.AutoMerge) {
		return verb.Report{}, result.Errorf(result.InvalidArguments,
			"--draft goes with neither --ready nor --auto-merge")
	}
	named, err := task.Find(here, opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	call.Facts.About(named.Branch, named.Head)
	plan, err := publish.New(ctx, f, call, f.Task(named), opts.publish)
	if err != nil {
		return verb.Report{}, err
	}
	if plan.Failure != nil && (call.DryRun() || plan.ForgeError() == nil) {
		call.Warn(plan.Failure.Message)
	}
	if call.DryRun() {
		return verb.Preview("Publish "+plan.Task.ID, plan.Actions(ctx)), nil
	}
	if err = call.Execute(ctx, plan.Actions(ctx)); err == nil {
		err = plan.ForgeError()
	}
	if failure, ok := errors.AsType[*result.Error](err); ok && failure.Slug == publish.ForgeFailed {
		failure.Data = view.PublishDataOf(plan)
	}
	if err != nil {
		return verb.Report{}, err
	}
	return view.Published(plan), nil
}

func (opts *options) runCheckout(ctx context.Context, call *verb.Call, f *fleet.Fleet) (verb.Report, error) {
	reference, err := checkout.ParseReference(opts.pullRequest)
	if err != nil {
		return verb.Report{}, err
	}
	plan, err := checkout.New(ctx, f, call, checkout.Request{Reference: reference, Trust: opts.trust})
	if err != nil {
		return verb.Report{}, err
	}
	call.Facts.Target = plan.Branch
	actions, err := plan.Run(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	if call.DryRun() {
		return verb.Preview("Check out "+plan.Pull.Ref+" of "+plan.Remote, actions), nil
	}
	return view.CheckedOut(plan, opts.printPath), nil
}
