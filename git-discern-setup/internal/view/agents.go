package view

import (
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/agents"
	"git-discern/git-discern-setup/internal/commits"
	"git-discern/lib/agent"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type agentsData struct {
	Agents  []string `json:"agents"`
	Changed []string `json:"changed"`
	// Diff is set by a dry run.
	Diff string `json:"diff,omitempty"`
}

func describeAgents(plan *agents.Plan) agentsData {
	return agentsData{Agents: append([]string{}, plan.Agents...), Changed: plan.Paths()}
}

// AgentsPreview is the dry run of `setup agents`, with the change to each file.
func AgentsPreview(plan *agents.Plan, actions []verb.Action, remove bool) verb.Report {
	data := describeAgents(plan)
	for _, change := range plan.Changes {
		data.Diff += diffOf(change.Edit)
	}
	title := "Set up agents"
	if remove {
		title = "Remove the settings of agents"
	}
	preview := verb.Preview(title, actions, text.Count(len(plan.Changes), "file")+" would change.")
	preview.Data = data
	return withDiff(preview, data.Diff)
}

// Agents reports a run of `setup agents`. toCommit are the changed files that belong in a commit.
func Agents(plan *agents.Plan, remove bool, p *project.Project, toCommit []string) verb.Report {
	data, names := describeAgents(plan), strings.Join(plan.Agents, ", ")
	title, subject := "Set up "+names, "Set up coding agents"
	switch {
	case remove && len(data.Changed) == 0:
		return Titled("There are no settings to remove", data, nil)
	case remove:
		title, subject = "Removed the settings of "+names, "Remove the settings of coding agents"
	case len(data.Changed) == 0:
		title = "The settings of " + names + " are up to date"
	}
	var hints []result.Hint
	if len(toCommit) > 0 {
		hints = append(hints, commits.Advice(p, "commit-agents", subject, toCommit...))
	}
	if !remove {
		hints = append(hints, startAdvice(plan.Agents))
	}
	return Titled(title, data, hints)
}

// startAdvice has no command if none of the agents is installed. The settings may be for a colleague's.
func startAdvice(wanted []string) result.Hint {
	names := agents.Installed(wanted)
	if len(names) == 0 {
		return result.Hint{ID: "install-agent", Text: agent.Program(wanted[0]) + " is not on PATH here. " +
			"Once it is installed, start's option --agent opens it in a new task."}
	}
	advice := "Start a task with an agent in it. The first time, the agent asks whether you trust the folder"
	if slices.Contains(names, agent.Codex) {
		advice += ", and Codex whether you trust the hook"
	}
	return result.Hint{ID: "start-agent", Text: advice + ".", Command: "git discern start --agent " + names[0]}
}
