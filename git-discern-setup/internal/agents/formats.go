package agents

// This file has what each agent needs, in its own files and format.

import (
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/settings"
	"git-discern/lib/adoption"
	"git-discern/lib/agent"
	"git-discern/lib/config"
	"git-discern/lib/git"
)

const (
	serverName = "discern"
	// pointer has an agent read AGENTS.md as part of the file that it does read.
	pointer = "@" + adoption.AgentsFile
	// claudeLocal is the one file that may hold a path of this machine, since git ignores it.
	claudeLocal = ".claude/settings.local.json"

	ensureCommand = "git discern worktree ensure"
	// quietEnsure is for the agents that take a hook's stdout for JSON.
	quietEnsure = ensureCommand + " >&2"
	// hookSeconds leaves time for an install and a database.
	hookSeconds = 1800
)

func (n needs) entriesOf(names ...string) (entries []entry) {
	formats := map[string]func() []entry{
		agent.Claude: n.claude, agent.Codex: n.codex, agent.Gemini: n.gemini, agent.Cursor: n.cursor,
		agent.Copilot: n.copilot,
	}
	for _, name := range names {
		entries = append(entries, formats[name]()...)
	}
	return entries
}

// file makes the entries of one file. Its methods take a dotted path.
type file string

func (f file) value(path string, m mode, value any) entry {
	return entry{file: string(f), path: strings.Split(path, "."), mode: m, value: value}
}

func (f file) list(path string, items ...string) entry {
	e := f.value(path, listed, nil)
	for _, item := range items {
		e.items = append(e.items, item)
	}
	return e
}

func (f file) lines(lines ...string) entry {
	e := f.list("", lines...)
	e.path = nil
	return e
}

func (f file) hook(event, command string, hook any) entry {
	e := f.value("hooks."+event, listed, nil)
	e.command, e.items = command, []any{hook}
	return e
}

// server is the start of the MCP entry. A command of the user's that starts our server, such as a wrapper, stays.
func (f file) server(table string, args ...string) []entry {
	path := table + "." + serverName
	command, arguments := f.value(path+".command", exact, "git"), f.value(path+".args", exact, args)
	startsOurs := func(d *settings.Document) bool {
		words := settings.Canonical(d.Get(arguments.path))
		return strings.Contains(words, "discern") && strings.Contains(words, "mcp")
	}
	command.unless, arguments.unless = startsOurs, startsOurs
	return []entry{f.value(path, owned, nil), command, arguments}
}

// patientServer is for the agents that we tell to wait an hour for a tool.
var patientServer = []string{"discern", "mcp", "--long-tool-calls"}

// hookGroup is a hook as Claude Code, Codex and Gemini list them.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []commandHook `json:"hooks"`
}

type commandHook struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func group(matcher, command string, timeout int) hookGroup {
	return hookGroup{matcher, []commandHook{{"command", command, timeout}}}
}

// newSession leaves out a cleared or compacted conversation, during which an install would disturb the work.
const newSession = "startup|resume"

// sharedServer is in the file that both Claude Code and Copilot read.
func (n needs) sharedServer() []entry {
	const mcp = file(".mcp.json")
	return append(mcp.server("mcpServers", patientServer...),
		mcp.value("mcpServers.discern.timeout", atLeast, n.toolSeconds*1000))
}

func (n needs) claude() []entry {
	const shared, local = file(".claude/settings.json"), file(claudeLocal)
	const createCommand, removeCommand = "git discern worktree hook create", "git discern worktree hook remove"
	create := shared.hook("WorktreeCreate", createCommand, group("", createCommand, hookSeconds))
	remove := shared.hook("WorktreeRemove", removeCommand, group("", removeCommand, hookSeconds))
	makesItsOwn := func(d *settings.Document) bool {
		return len(d.List(create.path)) > 0 && !part{entry: create}.isIn(d)
	}
	create.unless, remove.unless = makesItsOwn, makesItsOwn
	create.warning = string(shared) + " has a WorktreeCreate hook of its own, so claude --worktree makes no task"

	entries := append(n.sharedServer(),
		file("CLAUDE.md").lines(pointer),
		shared.list("enabledMcpjsonServers", serverName),
		shared.list("permissions.allow", slices.Concat(
			agent.Rules("mcp__discern__%s", agent.Tools), agent.Rules(agent.ClaudeCommandRule, agent.Commands))...),
		shared.hook("SessionStart", ensureCommand, group(newSession, ensureCommand, hookSeconds)),
		create, remove)
	if folder := n.folder.Absolute; folder != "" {
		// The rule is a gitignore pattern, in which two slashes begin an absolute path.
		entries = append(entries,
			local.list("permissions.additionalDirectories", folder),
			local.list("permissions.allow", "Edit("+git.Pattern(folder)+"/**)"))
	}
	return entries
}

func (n needs) codex() []entry {
	const toml = file(".codex/config.toml")
	entries := append(toml.server("mcp_servers", patientServer...),
		toml.value("mcp_servers.discern.tool_timeout_sec", atLeast, n.toolSeconds),
		toml.list("mcp_servers.discern.env_vars", n.variables...))
	for _, tool := range agent.Tools {
		approval := map[string]string{"approval_mode": "approve"}
		entries = append(entries, toml.value("mcp_servers.discern.tools."+tool, ifMissing, approval))
	}
	if n.folder.Portable != "" {
		entries = append(entries, toml.list("sandbox_workspace_write.writable_roots", n.folder.fromSubfolder()))
	}
	rules := []string{"# The sandbox keeps the git directory read-only, so these commands run outside it."}
	for _, command := range agent.Commands {
		rules = append(rules, "prefix_rule(pattern = "+config.List(strings.Fields(command))+`, decision = "allow")`)
	}
	return append(entries, file(agent.CodexRules).lines(rules...),
		file(".codex/hooks.json").hook("SessionStart", ensureCommand, group(newSession, ensureCommand, hookSeconds)))
}

// withheldByGemini fits the variables that Gemini keeps from a server unless its entry names them.
var withheldByGemini = regexp.MustCompile(`TOKEN|SECRET|PASSWORD|KEY|AUTH|CREDENTIAL`)

func (n needs) gemini() []entry {
	const json = file(".gemini/settings.json")
	entries := append(json.server("mcpServers", patientServer...),
		json.value("mcpServers.discern.timeout", atLeast, n.toolSeconds*1000))
	for _, name := range n.variables {
		if withheldByGemini.MatchString(name) {
			entries = append(entries, json.value("mcpServers.discern.env."+name, ifMissing, "$"+name))
		}
	}
	if n.folder.Portable != "" {
		entries = append(entries, json.list("context.includeDirectories", n.folder.Portable))
	}
	return append(entries,
		file("GEMINI.md").lines(pointer),
		json.list("tools.allowed", slices.Concat(
			agent.Rules("mcp_discern_%s", agent.Tools), agent.Rules(agent.GeminiCommandRule, agent.Commands))...),
		json.hook("SessionStart", ensureCommand, group("startup", quietEnsure, hookSeconds*1000)))
}

// cursor grants no command, since its rules cannot tell git commit from git push.
func (n needs) cursor() []entry {
	const hooks = file(".cursor/hooks.json")
	setup := file(".cursor/worktrees.json").list("setup-worktree", ensureCommand)
	setup.unless = func(d *settings.Document) bool {
		_, isScript := d.Get(setup.path).(string)
		return isScript
	}
	return append(file(".cursor/mcp.json").server("mcpServers", "-C", "${workspaceFolder}", "discern", "mcp"),
		hooks.value("version", schema, 1),
		hooks.hook("sessionStart", ensureCommand, commandHook{Command: quietEnsure, Timeout: hookSeconds}),
		setup)
}

type copilotHook struct {
	Type    string `json:"type"`
	Bash    string `json:"bash"`
	Timeout int    `json:"timeoutSec"`
}

func (n needs) copilot() []entry {
	const hooks = file(".github/hooks/discern.json")
	return append(n.sharedServer(),
		// This offers the tools, and approves none.
		file(".mcp.json").value("mcpServers.discern.tools", ifMissing, []string{"*"}),
		hooks.value("version", schema, 1),
		hooks.hook("sessionStart", ensureCommand, copilotHook{"command", quietEnsure, hookSeconds}))
}
