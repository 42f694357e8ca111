package main

// The commands in this file write what coding agents read.

import (
	"os"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/agents"
	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func setUpAgents(call *verb.Call, names []string, remove bool) (verb.Report, error) {
	p, err := openCheckout(call)
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	planner := agents.Add
	if remove {
		planner = agents.Remove
	}
	plan, err := planner(p, names)
	if err != nil {
		return verb.Report{}, err
	}
	actions := agentActions(call, plan, p.Here.Path)
	if call.DryRun() {
		return view.AgentsPreview(plan, actions, remove), nil
	}
	private, err := plan.Uncommitted()
	if err != nil {
		return verb.Report{}, err
	}
	if err := plan.Run(func() error { return call.Execute(ctx, actions) }); err != nil {
		return verb.Report{}, err
	}
	toCommit, ignored := plan.ToCommit()
	// A removal may have put a file back as it is committed.
	if still, err := plan.Uncommitted(); err == nil {
		private = git.Shared(private, still)
	}
	if private = git.Shared(toCommit, private); len(private) > 0 {
		toCommit = slices.DeleteFunc(toCommit, func(path string) bool { return slices.Contains(private, path) })
		call.Warn("what was in " + strings.Join(private, ", ") + " before is not committed, and may hold a token. " +
			"Read that, and commit it yourself if it holds none")
	}
	if len(ignored) > 0 && !remove {
		call.Warn("git ignores " + strings.Join(ignored, ", ") + ", so no task will have that")
	}
	return view.Agents(plan, remove, p, toCommit), nil
}

func refresh(call *verb.Call) (verb.Report, error) {
	p, err := openCheckout(call)
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	plan, err := agents.Refresh(p)
	if err != nil {
		return verb.Report{}, err
	}
	actions, data := agentActions(call, plan, p.Here.Path), view.RefreshData{Changed: plan.Paths()}
	if call.DryRun() {
		preview := verb.Preview("Refresh", actions, text.Count(len(plan.Changes), "file")+" would change.")
		preview.Data = data
		return preview, nil
	}
	return view.Refreshed(data), plan.Run(func() error { return call.Execute(ctx, actions) })
}

// agentActions also gives the plan's warnings.
func agentActions(call *verb.Call, plan *agents.Plan, root string) (actions []verb.Action) {
	for _, warning := range plan.Warnings {
		call.Warn(warning)
	}
	if plan.Exclude != "" {
		actions = append(actions, verb.Action{Kind: "git", Label: "ignore", Note: plan.Exclude, Do: plan.WriteExclude})
	}
	for _, change := range plan.InWritingOrder() {
		apply := func() error { return change.Apply(root) }
		action := verb.Action{Kind: "git", Label: "write", Note: change.Path, Do: apply}
		if change.Deletes {
			action.Label = "delete"
		}
		actions = append(actions, action)
	}
	if folder := plan.NewFolder; folder != "" {
		actions = append(actions, verb.Action{
			Kind: "git", Label: "folder", Note: folder, Advisory: true,
			Do: func() error { return os.MkdirAll(folder, 0o777) },
		})
	}
	return actions
}
