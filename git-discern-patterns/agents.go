package main

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/lib/logbook"
)

type knownAgent struct{ id, label, clientName string }

// catalogue is applied on reading, so that a name added here attributes old lines too.
var catalogue = []knownAgent{
	{"amp", "Amp", ""},
	{"antigravity", "Antigravity", ""},
	{"augment-cli", "Augment CLI", ""},
	{"claude", "Claude Code", ""},
	{"codex", "Codex", "codex-mcp-client"},
	{"copilot", "GitHub Copilot", "github-copilot-cli"},
	{"cowork", "Claude Cowork", ""},
	{"cursor", "Cursor", "cursor-vscode"},
	{"devin", "Devin", ""},
	{"gemini", "Gemini", "gemini-cli"},
	{"kiro-cli", "Kiro CLI", ""},
	{"opencode", "OpenCode", ""},
	{"pi", "Pi", ""},
	{"replit", "Replit", ""},
	{"v0", "v0", ""},
}

const customAgent = "custom"

var agentsByClientName = func() map[string]string {
	agents := map[string]string{}
	for _, agent := range catalogue {
		for _, name := range []string{agent.id, agent.label, agent.clientName} {
			agents[clientSlug(name)] = agent.id
		}
	}
	delete(agents, "")
	return agents
}()

func clientSlug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '_' }), "-")
}

func agentLabel(id string) string {
	if i := slices.IndexFunc(catalogue, func(agent knownAgent) bool { return agent.id == id }); i >= 0 {
		return catalogue[i].label
	}
	if id == customAgent {
		return "Custom agent"
	}
	return id
}

// clientAgent is the agent that an MCP client's name or title stands for, if any.
func clientAgent(client *logbook.Client) string {
	if client == nil {
		return ""
	}
	return cmp.Or(agentsByClientName[clientSlug(client.Name)], agentsByClientName[clientSlug(client.Title)])
}

// agentOf is the one agent that a driver's signals name. Signals that disagree name nobody.
func agentOf(driver *logbook.Driver) string {
	declared := clientAgent(driver.Client)
	agent := declared
	for _, signal := range driver.AgentSignals {
		if signal.Ambient() || declared != "" && signal.Source == "mcp-client" {
			continue
		}
		if agent != "" && agent != signal.Agent {
			return ""
		}
		agent = signal.Agent
	}
	return agent
}

// soleAgent is the agent behind some runs, unless they name two.
func soleAgent(runs []*event) (sole string) {
	for _, run := range runs {
		if sole == "" {
			sole = run.agent
		} else if run.agent != "" && run.agent != sole {
			return ""
		}
	}
	return sole
}

// A cohort is one agent's runs. A small one is counted but never listed, and one
// alone is never compared.
const (
	cohortRuns       = 5
	cohortPercent    = 10
	cohortsToCompare = 2
)

// cohorts names the agents whose runs clear the minimums, most runs first.
func cohorts(runsOf map[string]int) []string {
	attributed := 0
	for _, runs := range runsOf {
		attributed += runs
	}
	return where(mostFirst(runsOf), func(agent string) bool {
		return runsOf[agent] >= cohortRuns && 100*runsOf[agent] >= cohortPercent*attributed
	})
}

func mostFirst(counts map[string]int) []string {
	names := sortedKeys(counts)
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return names
}

func runsByAgent(runs []*event) map[string]int {
	runsOf := map[string]int{}
	for _, run := range runs {
		if run.agent != "" {
			runsOf[run.agent]++
		}
	}
	return runsOf
}
