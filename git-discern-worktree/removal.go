package main

import (
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/drop"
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
	command := c.Command("park", "Remove a task's worktree and keep its branch, to resume with start --from.")
	c.effect(command, func(ctx context.Context, w wiring) (verb.Report, error) { return remove(ctx, w, parking) })
	command.Arg("task", taskHelp).Required().StringVar(&parking.Name)

	command = c.Command("drop", "Remove a task's worktree, and its branch if start made it.")
	c.effect(command, func(ctx context.Context, w wiring) (verb.Report, error) { return remove(ctx, w, dropping) })
	command.Arg("task", taskHelp).Required().StringVar(&dropping.Name)
	command.Flag("force", "Also with work that has not landed. It is saved for restore.").
		Short('f').BoolVar(&dropping.Force)
}

func remove(ctx context.Context, w wiring, request drop.Request) (verb.Report, error) {
	planner := drop.Planner{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Remover: w.remover(),
		FindTask: w.findTask,
	}
	planned, err := planner.Plan(ctx, request)
	if err != nil {
		return verb.Report{}, err
	}
	return w.perform(ctx, planned.Title, planned.Steps, func() verb.Report {
		return view.Removed(w.project, planned.Target, w.call.Steps)
	})
}

func (c declarations) declarePrune() {
	var yes bool
	command := c.Command("prune", "Remove the tasks that have landed, and what earlier runs left behind.")
	c.effect(command, func(ctx context.Context, w wiring) (verb.Report, error) { return runPrune(ctx, w, yes) })
	command.Flag("yes", "Do not ask.").Short('y').BoolVar(&yes)
}

func runPrune(ctx context.Context, w wiring, yes bool) (verb.Report, error) {
	pruner := prune.Pruner{
		Project: w.project, Runner: w.call, Locks: w.locks, Finder: w.finder(), Resources: w.resources(),
		Remover: w.remover(),
	}
	found, err := pruner.Plan(ctx)
	switch {
	case err != nil:
		return verb.Report{}, err
	case w.call.DryRun():
		return view.PrunePreview(found), nil
	case len(found.Jobs) == 0:
		return view.Pruned("Nothing to prune", found.Result, nil), nil
	case !yes && !w.call.Interactive():
		return verb.Report{}, result.Errorf(result.ConfirmationRequired,
			"prune has %s to clear, and no terminal to ask at", text.Count(len(found.Jobs), "thing")).
			Hint("See what they are.", cmdline.Worktree("prune", "--dry-run")).
			Hint("Then go ahead.", cmdline.Worktree("prune", "--yes"))
	case !yes:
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
