package main

import (
	"context"
	"os"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/syncing"
	"git-discern/git-discern-pr/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func (opts *options) runSync(
	ctx context.Context, call *verb.Call, here *project.Project, f *fleet.Fleet,
) (verb.Report, error) {
	dir, _ := os.Getwd()
	dir = project.Resolve(dir)
	sync := syncing.Sync{Fleet: f, Runner: call}
	actions, err := sync.Learn(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	// The user may stand in a task that has landed, and prune spares a folder that a process of ours is in.
	here.StepOut()
	pruning, err := sync.PrunePlan(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	if call.DryRun() {
		const caveat = "A dry run uses no network, so all after the fetch goes by the last one."
		return verb.Preview("Sync", append(actions, pruning...), caveat), nil
	}
	data := view.SyncData{Trunk: sync.Trunk, ForgeFailure: sync.Failure, Pruned: []string{}, Prunable: len(pruning) > 0}
	if data.Prunable && (opts.yes || askToPrune(ctx, call, pruning)) {
		pruned, err := sync.Prune(ctx)
		if err != nil {
			return verb.Report{}, err
		}
		data.Pruned, data.Prunable = append(data.Pruned, pruned...), false
	}
	if data.Tasks, err = sync.Rows(ctx); err != nil {
		return verb.Report{}, err
	}
	return view.Synced(data, dir, here.Stranded()), nil
}

func askToPrune(ctx context.Context, call *verb.Call, steps []verb.Action) bool {
	if !call.Interactive() {
		return false
	}
	call.Show(verb.Proposal("Prune", steps))
	return call.Confirm(ctx, "Go ahead?", "No", "Yes")
}
