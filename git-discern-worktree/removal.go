package main

import (
	"context"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/drop"
	"git-discern/git-discern-worktree/internal/home"
	"git-discern/git-discern-worktree/internal/prune"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c declarations) declareRemoval() {
	const taskHelp = "The task. A dot is the one you stand in."
	parking, dropping := drop.Request{By: recovery.ByPark}, drop.Request{By: recovery.ByDrop}
	var stopProcesses bool
	removing := func(request *drop.Request) handler {
		return func(ctx context.Context, w wiring) (verb.Report, error) {
			return remove(ctx, w, *request, stopProcesses)
		}
	}
	command := c.Command("park", "Remove a task's worktree and keep its branch, to resume with start --from.")
	c.effect(command, removing(&parking))
	command.Arg("task", taskHelp).Required().StringVar(&parking.Name)
	command.Flag("force", "Also with uncommitted work. It comes back when the task is resumed.").
		Short('f').BoolVar(&parking.Force)
	declareStopProcesses(command, &stopProcesses)

	command = c.Command("drop", "Remove a task's worktree, and its branch if start made it.")
	c.effect(command, removing(&dropping))
	command.Arg("task", taskHelp).Required().StringVar(&dropping.Name)
	command.Flag("force", "Also with work that has not landed. It is saved for restore.").
		Short('f').BoolVar(&dropping.Force)
	declareStopProcesses(command, &stopProcesses)
	c.declareHome()
}

func (c declarations) declareHome() {
	var lost string
	var earlier []string
	command := c.Command("home", "For discern-cd: print the main checkout that a deleted folder belonged to.").Hidden()
	command.Arg("folder", "The deleted folder.").Required().StringVar(&lost)
	command.Arg("earlier", "Where the shell was before.").StringsVar(&earlier)
	c.handle(command, func(*verb.Call) (verb.Report, error) {
		path, err := home.Find(lost, earlier)
		return view.Path("", path), err
	})
}

func declareStopProcesses(command *kingpin.CmdClause, stop *bool) {
	command.Flag("stop-processes", "End every program that stands in the folder, except shells at a terminal.").
		BoolVar(stop)
}

func (w wiring) dropPlanner() drop.Planner {
	return drop.Planner{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Remover: w.remover(),
		FindTask: w.findTask,
	}
}

func remove(ctx context.Context, w wiring, request drop.Request, stopProcesses bool) (verb.Report, error) {
	planner := w.dropPlanner()
	planner.Remover.StopProcesses = stopProcesses
	planned, err := planner.Plan(ctx, request)
	if err != nil {
		return verb.Report{}, err
	}
	return performRemoval(ctx, w, planned)
}

func performRemoval(ctx context.Context, w wiring, planned drop.Plan) (verb.Report, error) {
	return w.perform(ctx, planned.Title, planned.Steps, func() verb.Report {
		return view.Removed(w.project, planned.Target, w.call.Steps)
	})
}

type pruneOptions struct{ yes, contained, stopProcesses bool }

func (c declarations) declarePrune() {
	var opts pruneOptions
	command := c.effect(c.Command("prune", "Remove the tasks that have landed, and what earlier runs left behind."),
		opts.prune)
	command.Flag("yes", "Do not ask.").Short('y').BoolVar(&opts.yes)
	command.Flag("contained", "Also park each clean, idle task whose commits another branch holds.").
		BoolVar(&opts.contained)
	declareStopProcesses(command, &opts.stopProcesses)
}

// command is this prune with one more flag, ready to paste.
func (opts *pruneOptions) command(flag string) string {
	words := []string{"prune"}
	if opts.contained {
		words = append(words, "--contained")
	}
	if opts.stopProcesses {
		words = append(words, "--stop-processes")
	}
	return cmdline.Worktree(append(words, flag)...)
}

func (opts *pruneOptions) prune(ctx context.Context, w wiring) (verb.Report, error) {
	pruner := prune.Pruner{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Resources: w.resources(),
		Remover: w.remover(), Contained: opts.contained,
	}
	pruner.Remover.StopProcesses = opts.stopProcesses
	found, err := pruner.Plan(ctx)
	switch {
	case err != nil:
		return verb.Report{}, err
	case w.call.DryRun():
		return view.PrunePreview(found), nil
	case len(found.Jobs) == 0:
		return view.Pruned("Nothing to prune", found.Result, nil), nil
	case !opts.yes && !w.call.Interactive():
		return verb.Report{}, result.Errorf(result.ConfirmationRequired,
			"prune has %s to clear, and no terminal to ask at", text.Count(len(found.Jobs), "thing")).
			Hint("See what they are.", opts.command("--dry-run")).
			Hint("Then go ahead.", opts.command("--yes"))
	case !opts.yes:
		w.call.Show(view.PruneProposal(found))
		if !w.call.Confirm(ctx, "Go ahead?", "No", "Yes") {
			return view.Sentence(found.Result, "Nothing was changed."), context.Cause(ctx)
		}
		// The question may have stood for long.
		if err := pruner.Remover.Relist(); err != nil {
			return verb.Report{}, err
		}
	}
	if err := pruner.Run(ctx, found); err != nil {
		return verb.Report{}, err
	}
	return view.Pruned("Pruned "+text.Count(len(found.Result.Removed), "task"), found.Result, w.project.Stranded()), nil
}

func (c declarations) declareRestore() {
	var name string
	command := verb.WithDryRun(c.Command("restore", "List what removals saved, or bring one task back whole."))
	command.Arg("task", "The task, or the name of one of its removals. Without it, a list.").StringVar(&name)
	c.handle(command, func(call *verb.Call) (verb.Report, error) {
		if name == "" {
			return look(call, listRestorable)
		}
		return act(call, func(ctx context.Context, w wiring) (verb.Report, error) { return runRestore(ctx, w, name) })
	})
}

func listRestorable(_ context.Context, w wiring) (verb.Report, error) {
	return view.Restorable(w.restorer().List()), nil
}

func runRestore(ctx context.Context, w wiring, name string) (verb.Report, error) {
	restored, err := w.restorer().Restore(ctx, name)
	switch {
	case err != nil:
		return verb.Report{}, err
	case w.call.DryRun():
		return view.Preview("Restore "+restored.ID, restored.Steps), nil
	}
	return view.Restored(restored, w.call.Steps), nil
}
