package view

import (
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// RunData is the data of every command that runs jobs.
type RunData struct {
	GateRan     bool   `json:"gate_ran"`
	Handle      string `json:"handle,omitempty"`
	FailedStage string `json:"failed_stage,omitempty"`
	// Failed are the labels of the jobs that failed.
	Failed    []string          `json:"failed,omitempty"`
	Standards []logbook.Reading `json:"standards,omitempty"`
}

// NewRunData is for a run that passed or failed.
func NewRunData(ran *runner.Result) RunData {
	return RunData{
		GateRan: !ran.AllReused(), Handle: ran.Handle, FailedStage: ran.FailedStage(), Failed: ran.Failed(),
		Standards: standards.Readings(ran.Measurements()),
	}
}

// JobsPassed is the report of `prepare` and `test`.
func JobsPassed(ran *runner.Result) verb.Report {
	message := text.Count(len(ran.Jobs), "job") + " passed"
	return verb.Report{Data: NewRunData(ran), Message: message, Render: func(p *page.Page) {
		p.Text(page.Good, message+".")
		// Only the reader of Markdown did not see the progress on stderr.
		if !p.Markdown {
			return
		}
		p.Section("Jobs")
		for _, j := range ran.Jobs {
			p.Fields(page.Field{Label: j.Label, Value: j.Describe()})
		}
	}}
}

// NothingToRun is the report of a command for which nothing is configured.
func (v View) NothingToRun(message, advice, command string) verb.Report {
	hints := v.locate(result.Hint{ID: "nothing_configured", Text: advice, Command: command})
	return verb.Report{Data: RunData{}, Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Warn, message+" "+hints[0].String())
	}}
}

// Plan is the report of a dry run.
func Plan(title string, p plan.Plan, details ...string) verb.Report {
	return planReport(title, p, "", details...)
}

// planReport marks every step as skipped if there is a reason to skip.
func planReport(title string, p plan.Plan, skipReason string, details ...string) verb.Report {
	report := verb.Preview(title, nil, details...)
	for _, j := range p.Jobs {
		step := j.Step()
		if skipReason != "" {
			step.Disposition, step.Note, step.ReusedFrom = "skip", skipReason, ""
		}
		report.Plan.Steps = append(report.Plan.Steps, step)
	}
	return report
}
