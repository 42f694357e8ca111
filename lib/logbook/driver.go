package logbook

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// SpawnedByVariable carries a run's invocation id to the commands that it starts.
const SpawnedByVariable = "DISCERN_SPAWNED_BY"

// Driver is evidence of who ran a verb. It can be absent, inherited or faked, so
// nothing but reports may depend on it.
type Driver struct {
	Session      string   `json:"session"`
	JSON         bool     `json:"json"`
	Markdown     bool     `json:"markdown"`
	TTY          bool     `json:"tty"`
	CI           bool     `json:"ci"`
	SpawnedBy    string   `json:"spawned_by,omitempty"`
	AgentSignals []Signal `json:"agent_signals,omitempty"`
	Client       *Client  `json:"mcp_client,omitempty"`
}

// Client is what an MCP client said of itself.
type Client struct {
	Name    string `json:"name"`
	Title   string `json:"title,omitempty"`
	Version string `json:"version"`
}

// Signal is one sign of a coding agent. Markers are names, never values.
type Signal struct {
	Agent   string   `json:"agent"`
	Source  string   `json:"source"`
	Markers []string `json:"markers"`
}

// Ambient reports a sign that belongs to the machine, and says nothing of one run.
func (s Signal) Ambient() bool { return s.Source == "host-filesystem" }

// InCI reports whether the environment claims to be continuous integration.
func InCI() bool { return os.Getenv("CI") != "" && os.Getenv("CI") != "false" }

// ObserveDriver reads the process's surroundings. The caller adds how it prints.
func ObserveDriver() Driver {
	// Our parent is a new git on every call; the session outlasts it.
	session, _ := unix.Getsid(0)
	driver := Driver{
		Session:      "cli:" + strconv.Itoa(session),
		CI:           InCI(),
		SpawnedBy:    strings.TrimSpace(os.Getenv(SpawnedByVariable)),
		AgentSignals: environmentSignals(os.Getenv),
	}
	const devinMarker = "/opt/.devin"
	if _, err := os.Stat(devinMarker); err == nil {
		driver.AgentSignals = append(driver.AgentSignals, Signal{"devin", "host-filesystem", []string{devinMarker}})
	}
	return driver
}

var agentVariables = []struct{ agent, variables string }{
	{"cursor", "CURSOR_AGENT"},
	{"claude", "CLAUDECODE CLAUDE_CODE"},
	{"replit", "REPL_ID"},
	{"gemini", "GEMINI_CLI"},
	{"codex", "CODEX_SANDBOX CODEX_CI CODEX_THREAD_ID"},
	{"augment-cli", "AUGMENT_AGENT"},
	{"opencode", "OPENCODE_CLIENT OPENCODE"},
	{"amp", "AMP_CURRENT_THREAD_ID"},
	{"copilot", "COPILOT_MODEL COPILOT_ALLOW_ALL COPILOT_GITHUB_TOKEN COPILOT_CLI COPILOT_AGENT"},
	{"antigravity", "ANTIGRAVITY_AGENT"},
	{"pi", "PI_CODING_AGENT"},
	{"kiro-cli", "KIRO_AGENT_PATH"},
}

func environmentSignals(getenv func(string) string) (signals []Signal) {
	add := func(agent, marker string) {
		i := slices.IndexFunc(signals, func(s Signal) bool { return s.Agent == agent })
		if i < 0 {
			i, signals = len(signals), append(signals, Signal{Agent: agent, Source: "process-environment"})
		}
		signals[i].Markers = append(signals[i].Markers, marker)
	}
	for _, known := range agentVariables {
		for variable := range strings.FieldsSeq(known.variables) {
			if getenv(variable) != "" {
				add(known.agent, variable)
			}
		}
	}
	const cowork = "CLAUDE_CODE_IS_COWORK"
	isClaude := func(s Signal) bool { return s.Agent == "claude" }
	if i := slices.IndexFunc(signals, isClaude); i >= 0 && getenv(cowork) != "" {
		signals[i].Agent = "cowork"
		add("cowork", cowork)
	}
	switch declared := getenv("AI_AGENT"); {
	case strings.HasPrefix(declared, "claude-code"):
		add("claude", "AI_AGENT")
	case strings.HasPrefix(declared, "github-copilot") || strings.HasPrefix(declared, "github_copilot"):
		add("copilot", "AI_AGENT")
	case declared == "v0":
		add("v0", "AI_AGENT")
	case declared != "":
		add("custom", "AI_AGENT")
	}
	return signals
}
