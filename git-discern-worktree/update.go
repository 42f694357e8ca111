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
	task, from string
	fetch      bool
}

func (c declarations) declareUpdate() {
	var opts updateOptions
	command := c.effect(c.Command("update", "Merge the trunk into a task, and run its ensure commands again."),
		opts.update)
	optionalTask(command, &opts.task)
	command.Flag("from", "Merge this commit or task, not the trunk.").PlaceHolder("REF").StringVar(&opts.from)
	command.Flag("fetch", "Fetch first.").BoolVar(&opts.fetch)
}

func (opts *updateOptions) update(ctx context.Context, w wiring) (verb.Report, error) {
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
	updater := update.Updater{Project: w.project, Runner: w.call, Source: w.source(), Provisioner: w.provisioner()}
	planned, err := updater.Plan(ctx, update.Request{Checkout: checkout, From: opts.from, Fetch: opts.fetch})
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
