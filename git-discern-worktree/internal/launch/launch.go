// Package launch decides which coding agent to start in a task, and with which arguments.
package launch

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"

	"git-discern/lib/agent"
	"git-discern/lib/config"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// briefToken stands for the task's brief in an agent's prompt arguments.
const briefToken = "@brief@"

// Agent is a command that works on a task.
type Agent config.Agent

var builtIn = map[string]Agent{
	agent.Claude:  {Prompt: []string{"--", briefToken}, Continue: []string{"--continue"}},
	agent.Codex:   {Prompt: []string{"--", briefToken}, Continue: []string{"resume", "--last"}},
	agent.Gemini:  {Prompt: []string{"--prompt-interactive=" + briefToken}, Continue: []string{"--resume", "latest"}},
	agent.Cursor:  {Prompt: []string{"--", briefToken}, Continue: []string{"--continue"}},
	agent.Copilot: {Prompt: []string{"--interactive=" + briefToken}, Continue: []string{"--continue"}},
}

// Find returns the agent of that name. What the config says of a known agent replaces ours, key by key.
func Find(c *config.Config, name string) (Agent, error) {
	name = agent.Canonical(name)
	found, known := builtIn[name]
	if known {
		found.Command = []string{agent.Program(name)}
	} else {
		found.Prompt = []string{briefToken}
	}
	found.Name = name
	for _, configured := range c.Agents {
		if agent.Canonical(configured.Name) != name {
			continue
		}
		if len(configured.Command) > 0 {
			found.Command = configured.Command
		}
		if configured.Prompt != nil {
			found.Prompt = configured.Prompt
		}
		if configured.Continue != nil {
			found.Continue = configured.Continue
		}
	}
	if found.Command == nil {
		return found, unknown(c, name)
	}
	return found, nil
}

func unknown(c *config.Config, name string) error {
	names := slices.Clone(agent.Names)
	for _, configured := range c.Agents {
		if len(configured.Command) > 0 && !agent.Known(configured.Name) {
			names = append(names, configured.Name)
		}
	}
	return result.Errorf(result.InvalidValue, "there is no agent %q", name).
		Hint("Name one of "+strings.Join(names, ", ")+". For another program, commit a table [agents.NAME] "+
			`with command = ["PROGRAM"] in `+config.FileName+".", "")
}

// Default names the agent for a task that has had none: the project's first that is installed,
// or in a project that names none, the only one that is.
func Default(c *config.Config) (string, error) {
	candidates := slices.Clone(c.AgentNames)
	for _, configured := range c.Agents {
		candidates = append(candidates, configured.Name)
	}
	projectChooses := len(candidates) > 0
	if !projectChooses {
		candidates = agent.Names
	}
	var installed []string
	for _, name := range candidates {
		if found, err := Find(c, name); err == nil && found.RequireInstalled() == nil {
			installed = append(installed, found.Name)
		}
	}
	switch {
	case len(installed) == 0:
		return "", result.Errorf(result.PreconditionFailed, "none of these agents is on PATH: %s",
			strings.Join(candidates, ", ")).Hint("Install one, or name another with --agent.", "")
	case len(installed) > 1 && !projectChooses:
		return "", result.Errorf(result.Ambiguous, "the agent could be any of: %s", strings.Join(installed, ", ")).
			Hint("Name one with --agent.", "")
	}
	return installed[0], nil
}

// RequireInstalled looks for the agent's program on PATH. One that is named by a path may be a file of the task.
func (a Agent) RequireInstalled() error {
	program := a.Command[0]
	if _, err := exec.LookPath(program); err == nil || strings.Contains(program, "/") {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "%s is not on PATH", text.Quote(program)).
		Hint("Install it, or name another agent.", "")
}

// Session is one run of an agent.
type Session struct {
	Brief string
	// Continues is true to go on with the agent's last conversation in the task, which has had the brief.
	Continues bool
	// Access lets the agent commit in the task. Extra are the user's own arguments.
	Access, Extra []string
}

// Argv is the command line of a session.
func (a Agent) Argv(s Session) []string {
	if s.Continues {
		return slices.Concat(a.Command, s.Access, a.Continue, s.Extra)
	}
	argv := slices.Concat(a.Command, s.Access, s.Extra)
	if s.Brief == "" {
		return argv
	}
	for _, argument := range a.Prompt {
		if argument == briefToken && a.misreads(s.Brief) {
			argument = " " + argument
		}
		argv = append(argv, strings.ReplaceAll(argument, briefToken, s.Brief))
	}
	return argv
}

// misreads reports a brief that the agent would take for an option or a command, unless a space comes first.
func (a Agent) misreads(brief string) bool {
	if strings.HasPrefix(brief, "-") {
		return !slices.Contains(a.Prompt, "--")
	}
	// Even after the dashes, `claude -- update` is Claude Code's own update.
	return agent.Known(a.Name) && !strings.Contains(brief, " ")
}

// Choose finds the agent that the user asked for, or else the task's last one, or else the default.
func Choose(c *config.Config, asked string, history History) (Agent, error) {
	name := cmp.Or(asked, history.Last())
	if name == "" {
		var err error
		if name, err = Default(c); err != nil {
			return Agent{}, err
		}
	}
	found, err := Find(c, name)
	if err != nil {
		return found, err
	}
	return found, found.RequireInstalled()
}
