package main

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/page"
	"git-discern/lib/verb"
)

// coverage sorts the known jobs. One that has a command counts, whatever [setup] says of it.
type coverage struct {
	// Verdict is "full", "partial" or "none".
	Verdict       string   `json:"verdict"`
	Wired         []string `json:"wired"`
	Absent        []string `json:"absent"`
	NotApplicable []string `json:"not_applicable"`
}

func coverageOf(c *config.Config) coverage {
	found := coverage{"partial", []string{}, []string{}, []string{}}
	for _, name := range config.KnownJobs {
		switch {
		case slices.ContainsFunc(c.Jobs, func(job config.Job) bool { return job.Name == name }):
			found.Wired = append(found.Wired, name)
		case slices.Contains(c.Setup.NotApplicable, name):
			found.NotApplicable = append(found.NotApplicable, name)
		default:
			found.Absent = append(found.Absent, name)
		}
	}
	if len(found.Wired) == 0 {
		found.Verdict = "none"
	} else if len(found.Absent) == 0 {
		found.Verdict = "full"
	}
	return found
}

func (c coverage) String() string {
	parts := []string{fmt.Sprintf("%d of %d known jobs", len(c.Wired), len(c.Wired)+len(c.Absent))}
	if len(c.Absent) > 0 {
		parts = append(parts, "absent: "+strings.Join(c.Absent, ", "))
	}
	if len(c.NotApplicable) > 0 {
		parts = append(parts, "not applicable: "+strings.Join(c.NotApplicable, ", "))
	}
	return strings.Join(parts, "; ")
}

type overviewData struct {
	Phase      string `json:"phase"`
	Completion string `json:"setup_completion,omitempty"`
	// Proven is known only until the setup lands.
	Proven      bool      `json:"worktree_proven,omitempty"`
	Coverage    *coverage `json:"coverage,omitempty"`
	NextCommand string    `json:"next_command,omitempty"`
}

func (r *run) overview() (verb.Report, error) {
	if err := r.observe(); err != nil {
		return verb.Report{}, err
	}
	c := r.project.Config
	data := overviewData{Phase: r.progress.Phase, Completion: completionOf(c), Proven: r.progress.Proven, NextCommand: r.progress.Next.Command}
	fields := []page.Field{{Label: "Config", Value: "none; status, start and identity work without one"}}
	if c.Path != "" {
		data.Coverage = new(coverageOf(c))
		fields = []page.Field{{Label: "Config", Value: c.Path}, {Label: "Coverage", Value: data.Coverage.String()}}
	}
	title := map[string]string{adoption.NotStarted: "Setup has not begun", adoption.InProgress: "Setup is under way", adoption.Done: "Setup is done"}[data.Phase]
	return r.report(title, data, fields...), nil
}

func completionOf(c *config.Config) string {
	if c.Meta.Unproven {
		return "unproven"
	}
	return ""
}
