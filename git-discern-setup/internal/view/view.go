// Package view holds the results of the verb's commands, and lays them out for a terminal.
package view

import (
	"encoding/json"
	"strings"

	"git-discern/git-discern-setup/internal/coverage"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// Titled is a report of a title, some fields and the next action.
func Titled(title string, data any, hints []result.Hint, fields ...page.Field) verb.Report {
	return verb.Report{Data: data, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}

type overviewData struct {
	Phase      string `json:"phase"`
	Completion string `json:"setup_completion,omitempty"`
	// Proven is known only until the setup lands.
	Proven      bool               `json:"worktree_proven,omitempty"`
	Coverage    *coverage.Coverage `json:"coverage,omitempty"`
	NextCommand string             `json:"next_command,omitempty"`
}

var phaseTitles = map[string]string{
	adoption.NotStarted: "Setup has not begun",
	adoption.InProgress: "Setup is under way",
	adoption.Done:       "Setup is done",
}

// Overview says how far setup has come.
func Overview(s state.State) verb.Report {
	data := overviewData{
		Phase: s.Progress.Phase, Completion: s.Completion(), NextCommand: s.Progress.Next.Command,
		Proven: s.Progress.Proven && !s.Project.Config.WorktreesOff,
	}
	fields := []page.Field{{Label: "Config", Value: "none; status, start and identity work without one"}}
	if c := s.Project.Config; c.Path != "" {
		data.Coverage = new(coverage.Of(c))
		fields = []page.Field{{Label: "Config", Value: c.Path}, {Label: "Coverage", Value: data.Coverage.String()}}
	}
	return Titled(phaseTitles[data.Phase], data, s.Next(), fields...)
}

// DoneData is the result of `setup done`.
type DoneData struct {
	// Head is the commit that carries the marker.
	Head       string            `json:"head,omitempty"`
	Proven     bool              `json:"worktree_proven"`
	Completion string            `json:"setup_completion,omitempty"`
	Coverage   coverage.Coverage `json:"coverage"`
	// FailedStage is the label of the step that failed.
	FailedStage string `json:"failed_stage,omitempty"`
	// Lacked is passed on from the probe's result.
	Lacked json.RawMessage `json:"lacked,omitempty"`
}

// Done reports a `setup done` that succeeded.
func Done(title string, data DoneData, s state.State) verb.Report {
	probe := page.Field{Label: "Worktree", Value: "not proven", Tone: page.Warn}
	if data.Proven {
		probe = page.Field{Label: "Worktree", Value: "proven at " + git.ShortID(data.Head), Tone: page.Good}
	} else if s.Project.Config.WorktreesOff {
		probe = page.Field{Label: "Worktree", Value: "not tried, since features.worktrees is false"}
	}
	return Titled(title, data, s.Next(), probe, page.Field{Label: "Coverage", Value: data.Coverage.String()})
}

// AcceptData is the result of `setup accept`.
type AcceptData struct {
	Trunk string `json:"trunk"`
	// Head is the setup's last commit, and Commit the trunk's tip.
	Head   string `json:"head"`
	Commit string `json:"commit"`
}

// Accepted reports a setup that has just landed.
func Accepted(data AcceptData, c *config.Config) verb.Report {
	next := result.Hint{ID: "start-task", Text: "Give each new task a worktree of its own.",
		Command: "git discern start"}
	if c.WorktreesOff {
		next = result.Hint{ID: "run-gate", Text: "Commit your work here, and prove it.", Command: "git discern done"}
	}
	return Titled("Landed the setup on "+data.Trunk+", and switched back to it", data, []result.Hint{next})
}

// RefreshData is the result of `refresh`.
type RefreshData struct {
	Changed []string `json:"changed"`
}

// Refreshed reports the files that refresh wrote, if any.
func Refreshed(data RefreshData) verb.Report {
	if len(data.Changed) == 0 {
		return Titled(adoption.AgentsFile+" is up to date", data, nil)
	}
	next := result.Hint{
		ID: "commit-refresh", Text: "Review and commit that, so that every worktree has it.", Command: "git status",
	}
	return Titled("Refreshed "+strings.Join(data.Changed, ", "), data, []result.Hint{next})
}
