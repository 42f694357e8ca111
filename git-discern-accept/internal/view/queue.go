package view

import (
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type queueData struct {
	Queue []landing.Entry `json:"queue"`
	Token string          `json:"approval_token,omitempty"`
}

func dataOf(q landing.Queue) queueData {
	return queueData{Queue: append([]landing.Entry{}, q.Entries...)}
}

// Queue is the answer to a change of the checkout's submission. The user stands in here.
func Queue(message string, q landing.Queue, checkout, here project.Checkout) verb.Report {
	var hints []result.Hint
	if entry := q.Of(checkout); entry != nil {
		hints = []result.Hint{{ID: "land", Text: "The owner can land it from any checkout.", Command: entry.Command()}}
		if entry.Granted() {
			hints[0].Text = "It has a grant. Land it."
		}
	}
	return verb.Report{Data: dataOf(q), Message: message + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(message)
		q.Render(p, here, len(q.Entries))
		p.Hints("Next action", hints)
	}}
}

type grantData struct {
	Effort  string `json:"effort"`
	Branch  string `json:"branch"`
	Granted bool   `json:"granted"`
}

// Grant is the answer to a grant that was given or taken back.
func Grant(effort, branch string, granted bool) verb.Report {
	sentence := effort + " has no grant."
	if granted {
		sentence = effort + " may land once without asking."
	}
	return verb.Report{
		Data: grantData{effort, branch, granted}, Message: sentence,
		Render: func(p *page.Page) { p.Text(page.Normal, sentence) },
	}
}

// WithQueue adds the queue as it stands to a dry run's plan.
func WithQueue(report verb.Report, q landing.Queue, here project.Checkout) verb.Report {
	plan := report.Render
	report.Data, report.Render = dataOf(q), func(p *page.Page) {
		plan(p)
		q.Render(p, here, len(q.Entries))
	}
	return report
}

// WithToken adds to a report of WithQueue the token that ties a yes to the tasks of its plan.
func WithToken(report verb.Report, token string) verb.Report {
	data := report.Data.(queueData)
	data.Token = token
	report.Data = data
	return report
}
