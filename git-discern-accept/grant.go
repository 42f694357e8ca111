package main

import (
	"time"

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
	checkout, err := r.find()
	if err != nil {
		return verb.Report{}, err
	}
	data := grantData{r.idOf(checkout), checkout.Branch, !r.revoke}
	sentence := data.Effort + " has no grant."
	action := verb.Action{Kind: "task-metadata", Label: "revoke", Note: data.Effort, Do: func() error { return landing.RevokeGrant(checkout) }}
	if !r.revoke {
		sentence = data.Effort + " may land once without asking."
		action.Label, action.Do = "grant", func() error { return landing.GiveGrant(checkout, time.Now()) }
	}
	if r.DryRun() {
		return verb.Preview("Grant of "+data.Effort, []verb.Action{action}), nil
	}
	if !r.revoke && !r.Confirm(r.ctx, "Let "+data.Effort+" land whatever it proves next, without review?", "No", "Yes") {
		failure := result.Errorf(result.ConfirmationRequired, "nothing was granted: that takes the owner's yes, at a terminal")
		return verb.Report{}, failure.Hint("The owner can run:", text.Command("git", "discern", "accept", "grant", data.Effort))
	}
	report := verb.Report{Data: data, Message: sentence, Render: func(p *page.Page) { p.Text(page.Normal, sentence) }}
	return report, r.Execute(r.ctx, []verb.Action{action})
}
