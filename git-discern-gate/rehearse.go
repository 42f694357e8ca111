package main

import (
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// rehearse is `prepare` and `test`: a part of the gate, on whatever the checkout holds.
func rehearse(call *verb.Call) (verb.Report, error) {
	ctx, w, err := begin(call)
	if err != nil {
		return verb.Report{}, err
	}
	jobs, example := jobsOf(w.Config, "fix", "check"), `lint = "COMMAND"`
	if call.Command == "test" {
		jobs, example = jobsOf(w.Config, "test"), `test = "COMMAND"`
	}
	switch {
	case len(jobs) == 0:
		return nothingToRun("No job is configured for "+call.Command+".", addJobAdvice(example)), nil
	case call.DryRun():
		return preview(call.Command+" in "+w.name(), jobs, ""), nil
	}
	turn, err := w.takeTurn(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	defer turn.Release()
	return w.conduct(ctx, jobs, func(r *runner) (verb.Report, error) {
		if call.Command == "test" {
			evidence := w.newEvidence(standaloneTest)
			r.beforeChecks = func() error {
				evidence.capture(jobs, w.readIndex)
				return nil
			}
			defer func() { call.Facts.Validation = evidence.conclude(jobs) }()
		}
		if err := r.run(ctx); err != nil {
			return verb.Report{}, withData(err, r.data())
		}
		message := text.Count(len(jobs), "job") + " passed"
		return verb.Report{Data: r.data(), Message: message, Render: func(p *page.Page) {
			p.Text(page.Good, message+".")
			renderJobs(p, jobs)
		}}, nil
	})
}

func addJobAdvice(example string) string {
	return "Add one to discern.toml at the checkout's root: under [jobs], " + example + "."
}

func nothingToRun(message, advice string) verb.Report {
	return verb.Report{Data: runData{}, Message: message, Hints: []result.Hint{{ID: "nothing_configured", Text: advice}}, Render: func(p *page.Page) {
		p.Text(page.Warn, message+" "+advice)
	}}
}

// renderJobs is for Markdown, whose reader did not see the progress on stderr.
func renderJobs(p *page.Page, jobs []*job) {
	if !p.Markdown {
		return
	}
	p.Section("Jobs")
	for _, j := range jobs {
		p.Fields(page.Field{Label: j.Label, Value: plainState(j)})
	}
}
