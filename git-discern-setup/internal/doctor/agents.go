package doctor

import (
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/agents"
	"git-discern/lib/adoption"
	"git-discern/lib/agent"
	"git-discern/lib/config"
)

// agentSettings checks the agents that the project lists. The check of AGENTS.md is another.
func (e examination) agentSettings() (problems checks) {
	if e.Here.Path == "" {
		return nil
	}
	for _, name := range e.Config.AgentNames {
		isDefined := slices.ContainsFunc(e.Config.Agents, func(a config.Agent) bool { return a.Name == name })
		if !agent.Known(name) && !isDefined {
			problems.add(Warn, "project.agents lists "+name+", which is no known agent and has no table in [agents]",
				"Name any of "+strings.Join(agent.Names, ", ")+", or add that table.", "")
		}
	}
	recorded, err := agents.Recorded(e.Project)
	if err != nil {
		return append(problems, fromError(Warn, err)...)
	}
	listed, _ := agents.Listed(e.Project)
	bare := slices.DeleteFunc(listed, func(name string) bool { return slices.Contains(recorded, name) })
	if len(bare) > 0 {
		problems.add(Warn, "project.agents lists "+strings.Join(bare, ", ")+", for which nothing has been set up",
			"See what that would allow them, and run it without --dry-run if you agree.",
			"git discern setup agents --dry-run "+strings.Join(bare, " "))
	}
	instructions, err := adoption.PlanRefresh(e.Here.Path, e.Config)
	if len(recorded) == 0 || err != nil {
		return problems
	}
	plan, err := agents.Refresh(e.Project)
	if err != nil {
		return append(problems, fromError(Warn, err)...)
	}
	isInstructions := func(path string) bool { return slices.Contains(instructions.Paths(), path) }
	stale := slices.DeleteFunc(plan.Paths(), isInstructions)
	if plan.NewFolder != "" {
		stale = append(stale, plan.NewFolder)
	}
	if len(stale) > 0 {
		problems.add(Warn, "missing or out of date: "+strings.Join(stale, ", "),
			"Write what the agents need, and commit that.", "git discern refresh")
	} else if plan.Exclude != "" {
		problems.add(Warn, "git would commit "+plan.Exclude+", which holds a path of this machine",
			"Have git ignore it.", "git discern refresh")
	}
	for _, warning := range plan.Warnings {
		problems.add(Warn, warning, "If that is not what you want, change it, and then refresh.", "")
	}
	return problems.orHealthy("up to date for %s", strings.Join(recorded, ", "))
}
