package improvement

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/agents"
	"git-discern/git-discern-setup/internal/proposal"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/agent"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// Facts are all that a score is made from.
type Facts struct {
	Config *config.Config
	// Proposed is the config that the repository's own files suggest.
	Proposed *config.Config
	// SetupNext is empty if setup has nothing left to do.
	SetupNext result.Hint
	// ConfigHome is the checkout whose discern.toml this one borrows, and otherwise empty.
	ConfigHome string
	// Briefed is true if the project keeps our section in its AGENTS.md.
	Briefed                      bool
	AgentsSetUp, AgentsInstalled []string
	// Todos is counted only if the project has no standard.
	Todos   int
	History History
}

// History is what the logbook says of the whole project. It is not scored.
type History struct {
	Findings []finding.Finding `json:"findings"`
	// Unavailable says why the findings are unknown.
	Unavailable string `json:"unavailable,omitempty"`
}

// Observe runs none of the project's commands. spawnedBy marks the run of patterns as a part of this one.
func Observe(p *project.Project, spawnedBy string) (Facts, error) {
	observed, err := state.Observe(p)
	if err != nil {
		return Facts{}, err
	}
	facts := Facts{
		Config: p.Config, SetupNext: observed.Progress.Next,
		Briefed: adoption.IsManaged(p.Here.Path, p.Config), AgentsInstalled: agents.Installed(agent.Names),
	}
	if home := filepath.Dir(p.Config.Path); p.Config.Path != "" && home != p.Here.Path {
		facts.ConfigHome = home
	}
	// Its warnings are about a file that is not going to be written.
	found, err := proposal.For(p, func(string) {})
	if err != nil {
		return Facts{}, err
	}
	if facts.Proposed, err = config.Parse(config.FileName, found.File()); err != nil {
		return Facts{}, err
	}
	if facts.AgentsSetUp, err = agents.Recorded(p); err != nil {
		return Facts{}, err
	}
	if len(p.Config.Standards) == 0 {
		if facts.Todos, err = countTodos(p.Git); err != nil {
			return Facts{}, err
		}
	}
	if facts.History.Findings, err = projectFindings(p, spawnedBy); err != nil {
		facts.History.Unavailable = err.Error()
	}
	return facts, nil
}

// todoSearch prints a line for each line with a TODO. The config is left out, since the search itself is to go there.
var todoSearch = []string{"grep", "-I", "-w", "TODO", "--", ":!" + config.FileName}

func countTodos(checkout git.Client) (int, error) {
	lines, err := checkout.Read(todoSearch...)
	if git.AnsweredNo(err) {
		return 0, nil
	}
	return strings.Count(lines, "\n"), err
}

func projectFindings(p *project.Project, spawnedBy string) ([]finding.Finding, error) {
	findings := []finding.Finding{}
	if !p.Config.Logs() {
		return findings, nil
	}
	sibling := verb.Sibling{Verb: "patterns", Dir: p.Here.Path, Env: []string{spawnedBy}}
	answer, err := sibling.Run(context.Background())
	if err != nil {
		return findings, err
	}
	if !answer.Get("ok").Bool() {
		return findings, errors.New(answer.Get("message").Str)
	}
	err = json.Unmarshal([]byte(answer.Get("data.findings").Raw), &findings)
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Scope != "project" || f.Tone != finding.Attention
	}), err
}
