package main

import (
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type refreshData struct {
	Changed []string `json:"changed"`
}

func (r *run) refresh() (verb.Report, error) {
	ctx := r.Begin()
	if err := r.requireCheckout(); err != nil {
		return verb.Report{}, err
	}
	plan, err := adoption.PlanRefresh(r.project.Here.Path, r.project.Config)
	if err != nil {
		return verb.Report{}, err
	}
	data := refreshData{plan.Paths()}
	var actions []verb.Action
	// The version goes first: once the block is current, no later run would record it.
	for _, edit := range slices.Backward(plan) {
		actions = append(actions, verb.Action{Kind: "git", Label: "write", Note: edit.Path, Do: func() error { return r.write(edit.Path, edit.New) }})
	}
	message, hints := adoption.AgentsFile+" is up to date", []result.Hint(nil)
	if r.DryRun() {
		preview := verb.Preview("Refresh", actions, text.Count(len(actions), "file")+" would change.")
		preview.Data = data
		return preview, nil
	}
	if len(actions) > 0 {
		message = "Refreshed " + strings.Join(data.Changed, " and ")
		hints = []result.Hint{{ID: "commit-refresh", Text: "Review and commit that, so that every worktree has it.", Command: "git status"}}
	}
	return titled(message, data, hints), r.Execute(ctx, actions)
}
