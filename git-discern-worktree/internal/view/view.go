// Package view turns what a command did into its report: the JSON, the page and the hints.
package view

import (
	"strings"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// Sentence is a report of one sentence, with what to do next.
func Sentence(data any, sentence string, hints ...result.Hint) verb.Report {
	return verb.Report{Data: data, Message: sentence, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Normal, sentence)
		for _, hint := range hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
	}}
}

// Preview is the report of a dry run.
func Preview(title string, steps []plan.Step, details ...string) verb.Report {
	return verb.Preview(title, plan.Listed(steps), details...)
}

// taskData is the data of a command that has nothing to tell but the task it worked on.
type taskData struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

// Path prints the path alone, for a script to use.
func Path(id, path string) verb.Report {
	return verb.Report{Data: taskData{id, path}, Render: func(p *page.Page) { p.Verbatim(path) }}
}

// exceptFailures ends a sentence of success with the advisory steps that failed, if any did.
func exceptFailures(steps []result.Step) string {
	var failed []string
	for _, step := range steps {
		if step.Outcome == result.StepFailed {
			failed = append(failed, step.Label)
		}
	}
	if len(failed) == 0 {
		return ""
	}
	return ", but " + strings.Join(failed, " and ") + " failed"
}
