package main

import (
	"context"

	"git-discern/git-discern-worktree/internal/distance"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/update"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type updateOptions struct {
	request update.Request
	task    string
	all     bool
}

func (c declarations) declareUpdate() {
	var opts updateOptions
	command := c.effect(c.Command("update",
		"Merge a task's remote branch into it, then its parent or the trunk, and run its ensure commands again."),
		opts.update)
	optionalTask(command, &opts.task)
	command.Flag("all", "Update every task that is clean, parents first.").BoolVar(&opts.all)
	command.Flag("rebase", "Rebase onto the parent or the trunk, in place of a merge.").BoolVar(&opts.request.Rebase)
	command.Flag("from", "Merge only this commit or task.").PlaceHolder("REF").StringVar(&opts.request.From)
	command.Flag("onto", "Build on this task or the trunk from now on, and rebase the task's own commits there.").
		PlaceHolder("REF").StringVar(&opts.request.Onto)
	command.Flag("fetch", "Fetch first.").BoolVar(&opts.request.Fetch)
}

func (opts *updateOptions) update(ctx context.Context, w wiring) (verb.Report, error) {
	request := opts.request
	updater := update.Updater{Project: w.project, Runner: w.call, Source: w.source(), Provisioner: w.provisioner()}
	switch {
	case request.From != "" && request.Onto != "":
		return verb.Report{}, result.Errorf(result.InvalidArguments, "--from and --onto cannot be combined")
	case opts.all && opts.task+request.From+request.Onto != "":
		return verb.Report{}, result.Errorf(result.InvalidArguments, "--all takes no task, --from or --onto")
	case opts.all:
		return updateAll(ctx, w, updater, request)
	}
	checkout, err := w.lockTask(ctx, opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	undo, err := update.UndoSteps(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	if len(undo) > 0 && w.call.DryRun() {
		const detail = "An interrupted update comes first, and then the merge."
		return view.Preview("Update "+task.ID(w.project, checkout), undo, detail), nil
	}
	if err := plan.Run(ctx, w.call, undo...); err != nil {
		return verb.Report{}, err
	}
	request.Checkout = checkout
	planned, err := updater.Plan(ctx, request)
	if err != nil {
		return verb.Report{}, err
	}
	r := &planned.Result
	w.call.Facts.Update = &logbook.Update{Behind: r.Behind, Files: r.Files, Overlap: len(r.Overlap)}
	if w.call.DryRun() {
		return view.UpdatePreview(planned), nil
	}
	hints, err := updater.Run(ctx, planned)
	if planned.Attempted {
		w.call.Facts.AddMerge(r.ID, "update", checkout.Head, r.Commit, r.Conflicts)
	}
	if err != nil {
		return verb.Report{}, err
	}
	return view.Updated(*r, w.call.Steps, hints), nil
}

func updateAll(ctx context.Context, w wiring, updater update.Updater, request update.Request) (verb.Report, error) {
	rows, err := updater.All(ctx, request, w.locks)
	if err != nil {
		return verb.Report{}, err
	}
	report := view.UpdatedAll(rows, w.call.Steps, w.call.DryRun())
	if w.call.DryRun() {
		return report, nil
	}
	for _, row := range rows {
		if r := row.Update; r != nil && (r.Changes() || len(r.Conflicts) > 0) {
			w.call.Facts.AddMerge(row.ID, "update", row.OldHead, r.Commit, r.Conflicts)
		}
	}
	if failure := view.Unfinished(rows, report); failure != nil {
		w.call.Show(report)
		return verb.Report{}, failure
	}
	return report, nil
}

func (c declarations) declareTrunk() {
	var path string
	command := c.handle(c.Command("trunk", "Show how far a checkout and the local trunk are behind the remote trunk."),
		func(call *verb.Call) (verb.Report, error) { return trunkDistance(call, path) })
	command.Arg("path", "A path in the checkout to ask about. The default is this one.").StringVar(&path)
}

func trunkDistance(call *verb.Call, path string) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open(path)
	if err != nil {
		return verb.Report{}, err
	}
	if path != "" {
		if caller, err := project.Open(""); err == nil && caller.CommonDir != p.CommonDir {
			return verb.Report{}, result.Errorf(result.UnknownTarget, "%s is in another repository", path).
				Hint("Ask there.", text.Command("git", "-C", p.Git.Dir, "discern", "worktree", "trunk"))
		}
	}
	measured, err := distance.Measure(p)
	if err != nil {
		return verb.Report{}, err
	}
	return view.Distance(measured), nil
}
