package main

import (
	"time"

	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type grantData struct {
	Effort  string `json:"effort"`
	Branch  string `json:"branch"`
	Granted bool   `json:"granted"`
}

func (r *run) grant() (verb.Report, error) {
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	data := grantData{submission.IDOf(r.state.Project, checkout), checkout.Branch, !r.opts.revoke}
	sentence := data.Effort + " has no grant."
	action := verb.Action{Kind: "task-metadata", Label: "revoke", Note: data.Effort}
	action.Do = func() error { return landing.RevokeGrant(checkout) }
	if !r.opts.revoke {
		sentence = data.Effort + " may land once without asking."
		action.Label, action.Do = "grant", func() error { return landing.GiveGrant(checkout, time.Now()) }
	}
	if r.call.DryRun() {
		return verb.Preview("Grant of "+data.Effort, []verb.Action{action}), nil
	}
	question := "Let " + data.Effort + " land whatever it proves next, without review?"
	if !r.opts.revoke && !r.call.Confirm(r.ctx, question, "No", "Yes") {
		return verb.Report{}, result.Errorf(result.ConfirmationRequired,
			"nothing was granted: that takes the owner's yes, at a terminal").
			Hint("The owner can run:", text.Command("git", "discern", "accept", "grant", data.Effort))
	}
	report := verb.Report{Data: data, Message: sentence, Render: func(p *page.Page) { p.Text(page.Normal, sentence) }}
	return report, r.call.Execute(r.ctx, []verb.Action{action})
}
