package syncing

import (
	"context"
	"encoding/json"

	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// PrunePlan is what the worktree verb would clear, only to be shown. It is empty if that verb is not installed.
func (s *Sync) PrunePlan(ctx context.Context) (actions []verb.Action, _ error) {
	if !verb.Installed("worktree") {
		return nil, nil
	}
	answer, err := s.Runner.Spawn(ctx, s.Fleet.Project.Home(), "worktree", "prune", "--dry-run")
	for _, step := range answer.Get(`plan.steps.#(disposition=="run")#`).Array() {
		actions = append(actions, verb.Action{
			Kind: step.Get("kind").Str, Label: step.Get("label").Str, Note: step.Get("note").Str,
			// An action without a function would be shown as skipped.
			Do: func() error { return nil },
		})
	}
	return actions, err
}

// Prune returns the ids of the tasks that it removed, on a failure too.
func (s *Sync) Prune(ctx context.Context) (ids []string, _ error) {
	answer, err := s.Runner.Spawn(ctx, s.Fleet.Project.Home(), "worktree", "prune", "--yes")
	for _, id := range answer.Get("data.removed.#.id").Array() {
		ids = append(ids, id.Str)
	}
	return ids, err
}

// Row is a task after the sync. Status alone classifies it.
type Row struct {
	ID     string `json:"id"`
	Branch string `json:"branch"`
	Path   string `json:"path"`
	// State and Action are empty if status is not installed.
	State       string              `json:"state,omitempty"`
	NeedsUpdate bool                `json:"needs_update,omitempty"`
	PullRequest *pullrequest.Record `json:"pull_request,omitempty"`
	Action      *result.Action      `json:"action,omitempty"`
}

// Rows are in the order of status, which puts first what needs attention.
func (s *Sync) Rows(ctx context.Context) ([]Row, error) {
	rows := []Row{}
	records := map[string]*pullrequest.Record{}
	for _, t := range s.tasks {
		records[t.Checkout.Path] = t.Record
		if t.Checkout.Linked() && !verb.Installed("status") {
			rows = append(rows, Row{ID: t.ID, Branch: t.Branch, Path: t.Checkout.Path, PullRequest: t.Record})
		}
	}
	if !verb.Installed("status") || len(s.tasks) == 0 {
		return rows, nil
	}
	answer, err := s.Runner.Spawn(ctx, s.Fleet.Project.Home(), "status", "--all", "--verbose")
	for _, entry := range answer.Get("data.fleet").Array() {
		path := entry.Get("path").Str
		if _, isTask := records[path]; !isTask {
			continue
		}
		row := Row{
			ID: entry.Get("task.id").Str, Branch: entry.Get("branch").Str, Path: path,
			State: entry.Get("state").Str, PullRequest: records[path],
		}
		if action := entry.Get("action"); action.Exists() {
			if err := json.Unmarshal([]byte(action.Raw), &row.Action); err != nil {
				return nil, err
			}
			row.NeedsUpdate = updateActions[row.Action.ID]
		}
		rows = append(rows, row)
	}
	return rows, err
}

// updateActions are the ids of the advice by which status says that a task must catch up.
var updateActions = map[string]bool{
	"update": true, "update-parent": true, "update-remote": true, "resolve-trunk-conflict": true,
}
