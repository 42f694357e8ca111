// Package agent knows the coding agents: which one is behind a run, what it is
// called, and when it has enough runs to be compared with another.
package agent

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// Custom is the id that is recorded when AI_AGENT names an agent that we do not know.
const Custom = "custom"

// clientNames are what its MCP client calls itself, parted by spaces.
type knownAgent struct{ id, label, clientNames string }

// known is applied when the logbook is read, so an agent added here is recognised in old lines too.
var known = []knownAgent{
	{"amp", "Amp", ""},
	{"antigravity", "Antigravity", ""},
	{"augment-cli", "Augment CLI", ""},
	{"claude", "Claude Code", ""},
	{"codex", "Codex", "codex-mcp-client"},
	{"copilot", "GitHub Copilot", "github-copilot-cli"},
	{"cowork", "Claude Cowork", ""},
	{"cursor", "Cursor", "cursor-vscode"},
	{"devin", "Devin", ""},
	{"gemini", "Gemini", "gemini-cli gemini-cli-mcp-client"},
	{"kiro-cli", "Kiro CLI", ""},
	{"opencode", "OpenCode", ""},
	{"pi", "Pi", ""},
	{"replit", "Replit", ""},
	{"v0", "v0", ""},
}

var idByClientName = func() map[string]string {
	ids := map[string]string{}
	for _, agent := range known {
		for _, name := range append(strings.Fields(agent.clientNames), agent.id, agent.label) {
			ids[normalize(name)] = agent.id
		}
	}
	return ids
}()

// normalize makes "Claude Code" and "claude_code" the same name.
func normalize(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '_' })
	return strings.Join(words, "-")
}

// Label is the name under which an agent is shown.
func Label(id string) string {
	if i := slices.IndexFunc(known, func(agent knownAgent) bool { return agent.id == id }); i >= 0 {
		return known[i].label
	}
	if id == Custom {
		return "Custom agent"
	}
	return id
}

// OfClient is the agent that an MCP client's name or title stands for, or empty.
func OfClient(client *logbook.Client) string {
	if client == nil {
		return ""
	}
	return cmp.Or(idByClientName[normalize(client.Name)], idByClientName[normalize(client.Title)])
}

// OfDriver is the agent that a run's environment and MCP client name. It is empty if they disagree.
func OfDriver(driver *logbook.Driver) string {
	declared := OfClient(driver.Client)
	id := declared
	for _, signal := range driver.AgentSignals {
		if signal.Ambient() || declared != "" && signal.Source == "mcp-client" {
			continue
		}
		if id != "" && id != signal.Agent {
			return ""
		}
		id = signal.Agent
	}
	return id
}

// A cohort is the runs of one agent, if it has this many and this share of all attributed runs.
const (
	minCohortRuns    = 5
	minCohortPercent = 10
)

// MinCohorts is how many cohorts it takes for a comparison.
const MinCohorts = 2

// Cohorts names the agents that have enough runs to be listed, with the most runs first.
func Cohorts(runsByAgent map[string]int) []string {
	attributed := 0
	for _, runs := range runsByAgent {
		attributed += runs
	}
	return list.Filter(list.ByCount(runsByAgent), func(id string) bool {
		return runsByAgent[id] >= minCohortRuns && 100*runsByAgent[id] >= minCohortPercent*attributed
	})
}
