// Package doctor checks the installation and a project, and says how to fix each problem.
// It runs none of the project's commands, and writes nothing.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// The statuses of a check.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// The names of the checks that `setup done` treats apart.
const (
	SetupCheck    = "setup"
	CommandsCheck = "commands"
)

// Check is one finding. A subject with several problems has one for each.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// State tells apart, for programs, the ways in which some subjects can stand.
	State  string `json:"state,omitempty"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Command, if there is one, carries the fix out or leads to it.
	Command string `json:"command,omitempty"`
}

// checks are the findings about one subject.
type checks []Check

func healthy(format string, args ...any) checks {
	return checks{{Status: OK, Detail: fmt.Sprintf(format, args...)}}
}

func problem(status, detail, fix, command string) checks {
	return checks{{Status: status, Detail: detail, Fix: fix, Command: command}}
}

// fromError makes a problem of an error and its advice. A subject that cannot be read is not healthy.
func fromError(status string, err error) checks {
	failure := verb.Explain(err)
	advice := failure.Hints[0]
	return problem(status, strings.ReplaceAll(failure.Message, "\n", "; "), advice.Text, advice.Command)
}

func (c *checks) add(status, detail, fix, command string) {
	*c = append(*c, problem(status, detail, fix, command)...)
}

// orHealthy stands a healthy check in for an empty list of problems.
func (c checks) orHealthy(format string, args ...any) checks {
	if len(c) > 0 {
		return c
	}
	return healthy(format, args...)
}

func (c checks) inState(state string) checks {
	c[0].State = state
	return c
}

func (c checks) named(name string) checks {
	for i := range c {
		c[i].Name = name
	}
	return c
}

type examination struct {
	*project.Project
	spawnedBy string
}

func examineInstallation() checks {
	return append(checkGit().named("git"), checkVerbs().named("verbs")...)
}

// Examine runs every check. spawnedBy is the environment entry that marks another verb's run as part of this one.
func Examine(p *project.Project, spawnedBy string) []Check {
	e, all := examination{p, spawnedBy}, examineInstallation()
	for _, subject := range []struct {
		name    string
		examine func() checks
	}{
		{"config", e.configFile},
		{"ignored-keys", e.ignoredKeys},
		{SetupCheck, e.phase},
		{"jobs", e.jobs},
		{CommandsCheck, e.commands},
		{"reuse", e.reuse},
		{"installs", e.installTables},
		{"dev", e.devServers},
		{"env-files", e.envFiles},
		{"agents", e.agents},
		{"agent-settings", e.agentSettings},
		{"committer", e.committer},
		{"hook", e.ownHook},
		// This comes before the checks that run another verb, which adds a line to the logbook.
		{"logbook", e.logbook},
		{"hook", e.sharedHooks},
		{"trunk", e.trunkDistance},
		{"proof-notes", e.proofNotes},
		{"leftovers", e.leftovers},
	} {
		all = append(all, subject.examine().named(subject.name)...)
	}
	return all
}

// ExamineWithoutProject checks the installation, and adds why the project could not be opened.
func ExamineWithoutProject(cause error) []Check {
	name := "repository"
	if slug := verb.Explain(cause).Slug; slug == result.InvalidTOML || slug == result.InvalidConfig {
		name = "config"
	}
	return append(examineInstallation(), fromError(Fail, cause).named(name)...)
}

// askWorktreeVerb runs one of that verb's commands that only look, and returns its data.
func (e examination) askWorktreeVerb(args ...string) (gjson.Result, error) {
	sibling := verb.Sibling{Verb: "worktree", Args: args, Dir: e.Git.Dir, Env: []string{e.spawnedBy}}
	answer, err := sibling.Run(context.Background())
	if err != nil || answer.Get("ok").Bool() {
		return answer.Get("data"), err
	}
	return gjson.Result{}, result.Errorf(result.ReadFailed, "%s", answer.Get("message").Str).
		Hint("See what is wrong.", "git discern worktree "+strings.Join(args, " "))
}

// Fixes lists the advice of the failures, and then that of the warnings.
func Fixes(all []Check) (hints []result.Hint) {
	for _, status := range []string{Fail, Warn} {
		for _, check := range all {
			if check.Status == status {
				advice := check.Name + ": " + check.Fix
				hints = append(hints, result.Hint{ID: "doctor-" + check.Name, Text: advice, Command: check.Command})
			}
		}
	}
	return hints
}

// Failure is nil unless a check failed.
func Failure(all []Check) *result.Error {
	var details []string
	for _, check := range all {
		if check.Status == Fail {
			details = append(details, check.Detail)
		}
	}
	if details == nil {
		return nil
	}
	return &result.Error{Slug: result.PreconditionFailed, Message: strings.Join(details, "\n"), Hints: Fixes(all)}
}
