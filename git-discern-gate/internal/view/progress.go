package view

import (
	"cmp"
	"strings"
	"time"

	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/landing"
	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type progressData struct {
	// Operation is nil if the checkout has no run on record.
	Operation *operation.Record `json:"operation"`
	// Batch is the landing under way, and Operation then its run of the gate.
	Batch *landing.Batch `json:"batch,omitempty"`
}

// Progress is the report of `progress`. Either run or batch may be nil, and so may both.
func Progress(run *operation.Record, batch *landing.Batch) verb.Report {
	report := verb.Report{Data: progressData{run, batch}, Message: "This checkout has no run on record."}
	if run != nil {
		report.Message, report.Hints = run.Latest, logHints(run.Jobs)
	}
	if batch != nil {
		report.Message = "Landing " + batch.String()
	}
	report.Render = func(p *page.Page) {
		switch {
		case batch != nil:
			renderBatch(p, report.Message, batch)
		case run == nil:
			p.Text(page.Normal, report.Message)
		}
		if run != nil {
			renderRun(p, run)
			p.Hints("Logs", report.Hints)
		}
	}
	return report
}

func renderBatch(p *page.Page, title string, batch *landing.Batch) {
	p.Title(p.Join(title, text.Seconds(time.Since(batch.StartedAt).Seconds())))
	var fields []page.Field
	for _, task := range batch.Tasks {
		fields = append(fields, page.Field{Label: task.Effort, Value: strings.ReplaceAll(task.State, "_", " ")})
	}
	p.Fields(fields...)
	p.Gap()
}

func logHints(jobs []operation.Job) (hints []result.Hint) {
	add := func(sentence, program, log string) {
		hints = append(hints, result.Hint{ID: "read_log", Text: sentence, Command: text.Command(program, log)})
	}
	for _, j := range jobs {
		switch {
		case j.OutputPath == "":
		case j.State == operation.JobRunning:
			add("See what "+j.Label+" has printed so far.", "tail", j.OutputPath)
		case j.State == result.StepFailed:
			add("Read the full log of "+j.Label+".", "cat", j.OutputPath)
		}
	}
	return hints
}

func renderRun(p *page.Page, run *operation.Record) {
	now := time.Now()
	when := "started " + text.Ago(run.StartedAt, now)
	if run.State == operation.Running {
		when = text.Seconds(now.Sub(run.StartedAt).Seconds())
	} else if !run.EndedAt.IsZero() {
		when = text.Ago(run.EndedAt, now)
	}
	p.Title(p.Join(run.Verb+" on "+cmp.Or(run.Branch, "a detached HEAD"), string(run.State), when, run.Handle))
	for line := range strings.SplitSeq(run.Latest, "\n") {
		p.Item(page.Normal, line, "")
	}
	tones := map[string]page.Tone{result.StepOK: page.Good, result.StepFailed: page.Bad}
	var rows []page.Row
	for _, j := range run.Jobs {
		took := ""
		if j.DurationS > 0 {
			took = text.Seconds(j.DurationS)
		}
		state := page.Cell{Text: runner.StateWords(j.State), Tone: tones[j.State]}
		rows = append(rows, page.Row{Cells: []page.Cell{{Text: j.Label}, state, {Text: took}, {Text: j.Note}}})
	}
	p.Gap()
	p.Table([]page.Column{
		{Heading: "JOB", Elastic: true}, {Heading: "STATE"}, {Heading: "TIME"}, {Heading: "NOTE", Optional: true},
	}, rows)
}
