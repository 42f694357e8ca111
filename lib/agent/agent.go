// Package agent names the coding agents that we know, and what they may do without asking.
// Setup writes that into their settings, and worktree passes it when it starts one.
package agent

import "slices"

// The names of the agents. Each but Cursor's is also the name of its program.
const (
	Claude  = "claude"
	Codex   = "codex"
	Gemini  = "gemini"
	Cursor  = "cursor"
	Copilot = "copilot"
)

// Names lists the agents that we know.
var Names = []string{Claude, Codex, Gemini, Cursor, Copilot}

// Canonical gives our name for an agent that a discern.toml may spell in another way.
func Canonical(name string) string {
	if name == "claude_code" {
		return Claude
	}
	return name
}

// Known reports whether a name is one of Names, in any spelling.
func Known(name string) bool { return slices.Contains(Names, Canonical(name)) }

// Program is the executable of a known agent.
func Program(name string) string {
	if name == Cursor {
		return "cursor-agent"
	}
	return name
}

// Commands are the beginnings of the shell commands that take a task from an edit to its submission.
// Start and update are left to the MCP tools, which have neither --trust nor --all.
var Commands = []string{
	"git add", "git commit",
	"git discern status", "git discern prepare", "git discern test", "git discern done", "git discern accept queue",
}

// CodexRules is the file of a checkout that lets Codex run Commands.
const CodexRules = ".codex/rules/discern.rules"
