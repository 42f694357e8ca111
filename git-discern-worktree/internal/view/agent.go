package view

import (
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/verb"
)

// AgentData is the result of a dry run of `worktree agent`.
type AgentData struct {
	ID        string   `json:"id"`
	Path      string   `json:"path"`
	Agent     string   `json:"agent"`
	Argv      []string `json:"argv"`
	Continues bool     `json:"continues"`
}

// AgentPreview shows the command that would start an agent.
func AgentPreview(step plan.Step, data AgentData) verb.Report {
	preview := Preview("Open "+data.Agent+" in "+data.Path, []plan.Step{step})
	preview.Data = data
	return preview
}

// KeptForLanding reports a task that an agent is done with, and whose removal would take it off the queue.
func KeptForLanding(id, path string) verb.Report {
	return Sentence(taskData{id, path}, "Kept "+id+", which is submitted. Its landing removes the worktree.")
}
