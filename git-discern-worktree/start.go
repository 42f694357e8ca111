package main

import (
	"cmp"
	"context"

	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/launch"
	"git-discern/git-discern-worktree/internal/probe"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/release"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

type startOptions struct {
	request   create.Request
	operand   string
	printPath bool
	agent     string
	// args is the whole command line.
	args []string
}

func (c declarations) declareStart(args []string) {
	opts := startOptions{args: args}
	command := c.effect(c.Command("start", "Make a branch and a ready worktree for a new task."), opts.start)
	command.Arg("name", "The task's title, and the source of its id. The default is a codename.").
		StringVar(&opts.operand)
	command.Flag("name", "The same as NAME.").StringVar(&opts.request.Name)
	command.Flag("title", "The title, if it is not the name.").PlaceHolder("TEXT").StringVar(&opts.request.Title)
	command.Flag("brief", "One line on what the task is for.").PlaceHolder("TEXT").StringVar(&opts.request.Brief)
	command.Flag("from",
		"Begin at this commit, or build on this task. With no NAME, a parked task is resumed.").
		PlaceHolder("REF").StringVar(&opts.request.From)
	command.Flag("branch", "Work on this local or remote branch, under its own name.").
		PlaceHolder("BRANCH").StringVar(&opts.request.Branch)
	command.Flag("fetch", "Fetch first.").BoolVar(&opts.request.Fetch)
	command.Flag("trust", trustHelp).BoolVar(&opts.request.Trust)
	command.Flag("agent", "Then open this coding agent in the task, with the brief as its prompt: "+agentHelp).
		PlaceHolder("NAME").StringVar(&opts.agent)
	command.Flag("print-path", "Print only the worktree's path on stdout.").BoolVar(&opts.printPath)
	command.Flag("quarantine", "For other verbs: BRANCH is a stranger's, so run and inherit nothing until --trust.").
		Hidden().BoolVar(&opts.request.Quarantine)
	command.Flag("temporary", "For other verbs: make no task, but scratch space that lasts while this lock is held.").
		Hidden().StringVar(&opts.request.OwnerLock)
}

func (opts *startOptions) start(ctx context.Context, w wiring) (verb.Report, error) {
	request := opts.request
	if opts.operand != "" && request.Name != "" {
		return verb.Report{}, result.Errorf(result.InvalidArguments, "the name is given twice").
			Hint("Put a name of several words in quotes.", "")
	}
	request.Name = cmp.Or(request.Name, opts.operand)
	if opts.agent != "" {
		return opts.startWithAgent(ctx, w, request)
	}
	d, err := startTask(ctx, w, request)
	switch {
	case err != nil:
		return verb.Report{}, err
	case w.call.DryRun():
		return view.StartPreview(d), nil
	case opts.printPath:
		return startedAsPath(w, d), nil
	}
	return view.Started(d, false, isLive(w, d.Metadata.Parent)), nil
}

func (opts *startOptions) startWithAgent(ctx context.Context, w wiring, request create.Request) (verb.Report, error) {
	if err := requireFreeStdout(w.call, opts.args); err != nil {
		return verb.Report{}, err
	}
	// A mistyped name should not leave a task behind.
	if _, err := launch.Choose(w.project.Config, opts.agent, launch.History{}); err != nil {
		return verb.Report{}, err
	}
	d, err := startTask(ctx, w, request)
	if err != nil {
		return verb.Report{}, err
	}
	if w.call.DryRun() {
		return view.StartPreview(d, "It then opens "+opts.agent+" in the task."), nil
	}
	w.call.Progress("Ready: " + d.Checkout.Path)
	w.locks.ReleaseWorktrees()
	return agentOptions{agent: opts.agent}.launch(w, d.Setup)
}

func startTask(ctx context.Context, w wiring, request create.Request) (*create.Draft, error) {
	request.UndoneAs = recovery.ByFailedStart
	d, err := w.creator().Start(ctx, request)
	if err != nil {
		return nil, err
	}
	w.call.Facts.Target, w.call.Facts.From = d.Checkout.Branch, d.From
	if !w.call.DryRun() {
		// A failure only puts a reminder off until the next start.
		_ = release.NoteFirstSight(w.project)
	}
	return d, nil
}

// startedAsPath reports a new task by its path alone.
func startedAsPath(w wiring, d *create.Draft) verb.Report {
	// The page has no room for hints, and this one must be seen.
	for _, hint := range d.Setup.Outcome.Hints(d.Setup.Worktree.Identity.ID) {
		w.call.Warn(hint.String())
	}
	return view.Started(d, true, isLive(w, d.Metadata.Parent))
}

func isLive(w wiring, parent *task.Parent) bool {
	if parent == nil || parent.Landed {
		return false
	}
	checkouts, _ := w.project.Checkouts()
	return project.Holder(checkouts, parent.Branch) != nil
}

func (c declarations) declareProbe() {
	command := c.Command("probe", "Prove that HEAD passes the gate in a fresh worktree, and remove that again.")
	c.effect(command, runProbe)
}

func runProbe(ctx context.Context, w wiring) (verb.Report, error) {
	prober := probe.Prober{
		Project: w.project, Runner: w.call, Locks: w.locks, Creator: w.creator(), Remover: w.remover(),
		Spawn: w.call.Spawn,
	}
	head := git.ShortID(w.project.Here.Head)
	if w.call.DryRun() {
		steps, err := prober.Plan(ctx)
		if err != nil {
			return verb.Report{}, err
		}
		return view.Preview("Probe "+head, steps), nil
	}
	verdict, err := prober.Run(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	return view.Sentence(verdict, head+" passes the gate in a fresh worktree."), nil
}
