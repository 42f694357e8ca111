package main

import (
	"context"
	"fmt"

	"git-discern/git-discern-patterns/internal/archive"
	"git-discern/git-discern-patterns/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

func listArchives(p *project.Project) (verb.Report, error) {
	archives, err := archive.List(p.StateDir())
	if err != nil {
		return verb.Report{}, err
	}
	return view.Archives(archives, archive.UnfinishedHints(p.StateDir())), nil
}

// emptyLogbook plans a seal or a reset, asks a person, and applies it.
func emptyLogbook(call *verb.Call, op archive.Operation, stateDir string) (verb.Report, error) {
	if !call.DryRun() && !call.Interactive() {
		return verb.Report{}, result.Errorf(result.ConfirmationRequired, "%s must be confirmed at a terminal", op).
			Hint("Run it yourself: not in CI, and with no pipe, --json, --markdown or --plain.", "").
			Hint("A preview works anywhere.", op.Command()+" --dry-run")
	}
	plan, err := archive.NewPlan(op, stateDir)
	if err != nil {
		return verb.Report{}, err
	}
	if call.DryRun() {
		return view.DryRun(plan), nil
	}
	if plan.NothingToDo() {
		return view.Message(fmt.Sprintf("The active logbook is empty, so there is nothing to %s.", op)), nil
	}
	if err := plan.RequireIdle(); err != nil {
		return verb.Report{}, err
	}

	call.Show(view.Review(plan))
	// Begin catches signals, so that none stops the work halfway. It logs nothing, as this run has no recorder.
	ctx := call.Begin()
	prompt := view.PromptFor(op)
	if !call.Confirm(ctx, prompt.Question, prompt.No, prompt.Yes) {
		return view.Message("Kept. Nothing was changed."), context.Cause(ctx)
	}
	outcome, err := plan.Apply()
	for _, folder := range outcome.KeptFolders {
		call.Warn("files that are not part of the logbook were left in " + folder)
	}
	if err != nil {
		return verb.Report{}, err
	}
	return view.Applied(op, outcome), nil
}
