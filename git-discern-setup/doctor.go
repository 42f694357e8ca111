package main

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// The statuses of a check.
const (
	ok   = "ok"
	warn = "warn"
	fail = "fail"
)

// check is one finding. A subject with several problems has one for each.
type check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// State tells apart, for programs, the ways in which some subjects can stand.
	State  string `json:"state,omitempty"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Command, if there is one, carries the fix out or leads to it.
	Command string `json:"command,omitempty"`
}

func healthy(format string, args ...any) []check {
	return []check{{Status: ok, Detail: fmt.Sprintf(format, args...)}}
}

func problem(status, detail, fix, command string) []check {
	return []check{{Status: status, Detail: detail, Fix: fix, Command: command}}
}

// unreadable is for a subject that could not be looked at, which is not the same as healthy.
func unreadable(status string, err error) []check {
	failure := verb.Explain(err)
	return problem(status, strings.ReplaceAll(failure.Message, "\n", "; "), failure.Hints[0].Text, failure.Hints[0].Command)
}

// unless gives the problems, or if there are none what is well.
func unless(problems, well []check) []check {
	if len(problems) > 0 {
		return problems
	}
	return well
}

func inState(state string, checks []check) []check {
	checks[0].State = state
	return checks
}

type subject struct {
	name    string
	examine func() []check
}

// examination looks at a project. It runs none of the project's commands, and writes nothing.
type examination struct {
	*project.Project
	call *verb.Call
}

const phaseCheck = "setup"

// examine checks only the installation if there is no project.
func examine(call *verb.Call, p *project.Project) []check {
	subjects := []subject{{"git", checkGit}, {"verbs", checkVerbs}}
	if e := (examination{p, call}); p != nil {
		subjects = append(subjects, []subject{
			{"config", e.configFile}, {"ignored-keys", e.ignoredKeys}, {phaseCheck, e.phase}, {"jobs", e.jobs}, {"commands", e.commands}, {"env-files", e.envFiles},
			{"agents", e.agents}, {"committer", e.committer}, {"hook", e.hook}, {"logbook", e.logbook}, {"hook", e.sharedHooks}, {"trunk", e.trunkDistance}, {"leftovers", e.leftovers},
		}...)
	}
	var all []check
	for _, s := range subjects {
		all = append(all, named(s.name, s.examine())...)
	}
	return all
}

func named(name string, checks []check) []check {
	for i := range checks {
		checks[i].Name = name
	}
	return checks
}

type doctorData struct {
	Checks []check `json:"checks"`
}

func doctor(call *verb.Call) (verb.Report, error) {
	p, err := call.Open("")
	checks := examine(call, p)
	if err != nil {
		name := "repository"
		if slug := verb.Explain(err).Slug; slug == result.InvalidTOML || slug == result.InvalidConfig {
			name = "config"
		}
		checks = append(checks, named(name, unreadable(fail, err))...)
	}
	failure := failureOf(checks)
	report := verb.Report{Data: doctorData{checks}, Message: "No problems."}
	if hints := fixes(checks); failure != nil {
		// The fixes follow as the failure's hints.
		report.Message = text.Count(len(hints), "problem") + "."
	} else if len(hints) > 0 {
		report.Message, report.Hints = "No failures, and "+text.Count(len(hints), "warning")+".", hints
	}
	report.Render = func(p *page.Page) {
		p.Title("Doctor: " + strings.ToLower(strings.TrimSuffix(report.Message, ".")))
		var fields []page.Field
		for _, found := range checks {
			tone := map[string]page.Tone{warn: page.Warn, fail: page.Bad}[found.Status]
			fields = append(fields, page.Field{Label: fmt.Sprintf("%-4s %s", found.Status, found.Name), Value: found.Detail, Tone: tone})
		}
		p.Fields(fields...)
		p.Hints("To fix", report.Hints)
	}
	if failure == nil {
		return report, nil
	}
	call.Show(report)
	failure.Data = report.Data
	return verb.Report{}, failure
}

// fixes has those of failures first.
func fixes(checks []check) (hints []result.Hint) {
	for _, status := range []string{fail, warn} {
		for _, found := range checks {
			if found.Status == status {
				hints = append(hints, result.Hint{ID: "doctor-" + found.Name, Text: found.Name + ": " + found.Fix, Command: found.Command})
			}
		}
	}
	return hints
}

// failureOf is nil unless a check failed.
func failureOf(checks []check) *result.Error {
	var details []string
	for _, found := range slices.DeleteFunc(slices.Clone(checks), func(found check) bool { return found.Status != fail }) {
		details = append(details, found.Detail)
	}
	if details == nil {
		return nil
	}
	return &result.Error{Slug: result.PreconditionFailed, Message: strings.Join(details, "\n"), Hints: fixes(checks)}
}
