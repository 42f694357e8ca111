package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type progressData struct {
	// Operation is nil if the checkout has no run on record.
	Operation *operation.Record `json:"operation"`
}

func progress(call *verb.Call, handle string) (verb.Report, error) {
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	run := operation.Latest(p, p.Here)
	if handle != "" {
		if run, err = operation.Find(p, handle); err != nil {
			return verb.Report{}, err
		} else if run == nil {
			return verb.Report{}, result.Errorf(result.UnknownTarget, "no run has the handle %q; runs are kept for 7 days", handle).
				Hint("See this checkout's latest run.", "git discern progress")
		}
	}
	if run == nil {
		const message = "This checkout has no run on record."
		return verb.Report{Data: progressData{}, Message: message, Render: func(p *page.Page) { p.Text(page.Normal, message) }}, nil
	}
	var hints []result.Hint
	for i := range run.Jobs {
		j := &run.Jobs[i]
		if _, err := os.Stat(j.OutputPath); err != nil {
			j.OutputPath = ""
		}
		switch {
		case j.OutputPath == "":
		case j.State == operation.JobRunning:
			j.DurationS, j.Note = time.Since(j.StartedAt).Round(time.Millisecond).Seconds(), unitsDone(j.OutputPath)
			hints = append(hints, result.Hint{ID: "read_log", Text: "See what " + j.Label + " has printed so far.", Command: text.Command("tail", j.OutputPath)})
		case j.State == result.StepFailed:
			hints = append(hints, result.Hint{ID: "read_log", Text: "Read the full log of " + j.Label + ".", Command: text.Command("cat", j.OutputPath)})
		}
	}
	return verb.Report{Data: progressData{run}, Message: run.Latest, Hints: hints, Render: func(p *page.Page) {
		renderRun(p, run)
		p.Hints("Logs", hints)
	}}, nil
}

// unitsDone words the last valid DISCERN_PROGRESS line near the end of a log.
func unitsDone(logPath string) string {
	log, err := os.Open(logPath)
	if err != nil {
		return ""
	}
	defer log.Close()
	tail, _ := shell.Tail(log)
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		document, marked := strings.CutPrefix(line, "DISCERN_PROGRESS ")
		units := gjson.Get(document, "units")
		completed, total := units.Get("completed"), units.Get("total")
		if marked && gjson.Valid(document) && completed.Type == gjson.Number && total.Type == gjson.Number {
			return strings.TrimSpace(fmt.Sprintf("%d of %d %.40s", completed.Int(), total.Int(), units.Get("kind").Str))
		}
	}
	return ""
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
		rows = append(rows, page.Row{Cells: []page.Cell{{Text: j.Label}, {Text: j.State, Tone: tones[j.State]}, {Text: took}, {Text: j.Note}}})
	}
	p.Gap()
	p.Table([]page.Column{{Heading: "JOB", Elastic: true}, {Heading: "STATE"}, {Heading: "TIME"}, {Heading: "NOTE", Optional: true}}, rows)
}
