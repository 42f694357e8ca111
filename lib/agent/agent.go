// Package agent names the coding agents that we know, and what they may do without asking.
// Setup writes that into their settings, and worktree passes it when it starts one.
package agent

import (
	"fmt"
	"slices"
)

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

// Tools are the MCP tools that an agent may call without asking. discern_accept must never be
// among them: the agent's question before that call is the only proof that the owner said yes.
var Tools = []string{
	"discern_status", "discern_identity", "discern_start", "discern_update", "discern_diff", "discern_dev",
	"discern_prepare", "discern_test", "discern_impact", "discern_done", "discern_progress", "discern_await",
}

// Rules puts each command or tool into the format of an agent's permission rule, such as "Bash(%s *)".
func Rules(format string, names []string) (rules []string) {
	for _, name := range names {
		rules = append(rules, fmt.Sprintf(format, name))
	}
	return rules
}

// The formats of the rules that are both written to settings and passed as arguments.
const (
	ClaudeCommandRule = "Bash(%s *)"
	GeminiCommandRule = "run_shell_command(%s)"
)

// CodexRules is the file of a checkout that lets Codex run Commands.
const CodexRules = ".codex/rules/discern.rules"
