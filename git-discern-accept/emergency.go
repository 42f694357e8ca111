package main

import (
	"strings"
	"time"

	"git-discern/git-discern-accept/internal/batch"
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (r *run) emergency() (verb.Report, error) {
	if r.call.DryRun() {
		return r.previewEmergency()
	}
	checkout, err := r.findAfterRecovery()
	if err == nil && checkout != nil {
		err = r.landRepair(*checkout)
	}
	return r.answer(err)
}

func (r *run) inspectRepair(checkout project.Checkout) (emergency.Repair, error) {
	r.log.About(checkout.Branch, checkout.Head)
	return emergency.Inspect(r.ctx, r.state, r.call, checkout, r.opts.reason)
}

func (r *run) landRepair(checkout project.Checkout) error {
	repair, err := r.inspectRepair(checkout)
	if err != nil {
		return err
	}
	if err := r.confirmEmergency(checkout, repair); err != nil {
		return err
	}
	unproven := &landing.Submission{EffortID: repair.Effort, Branch: checkout.Branch, Head: repair.Head}
	return r.lander.LandUnproven(r.ctx, batch.Emergency{
		Offer: submission.Offer{Checkout: checkout, Submission: unproven},
		From:  repair.From, Exception: repair.Exception(time.Now()), Strategy: r.opts.manner.Strategy,
	})
}

func (r *run) previewEmergency() (verb.Report, error) {
	if j := r.interrupted(); j != nil {
		return r.previewRecovery(j)
	}
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	repair, err := r.inspectRepair(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	note := "give " + r.state.Trunk.Name + " the files of " + git.ShortID(repair.Head) + ", unproven"
	land := verb.Action{Kind: "git", Label: "land", Note: note, Do: func() error { return r.landRepair(checkout) }}
	report := verb.Preview("Land "+repair.Effort+" without Proof", []verb.Action{land}, repair.Lines()...)
	report.Data = repair
	return report, nil
}

func (r *run) confirmEmergency(checkout project.Checkout, repair emergency.Repair) error {
	problem := "landing " + repair.Effort + " without Proof needs the owner's yes"
	switch {
	case r.opts.confirmed && repair.Accepts(r.opts.token, time.Now()):
		return nil
	case r.opts.confirmed && r.opts.token != "":
		problem = "that token has expired, or is for another commit, trunk or reason"
	case r.call.Interactive():
		return r.askAboutEmergency(checkout, repair)
	}
	repair.Token = repair.TokenAt(time.Now())
	words := []string{
		"git", "discern", "accept", "emergency", "--target", repair.Effort, "--reason=" + repair.Reason,
		"--confirmed", "--approval-token", repair.Token,
	}
	if r.opts.manner.Strategy != "" {
		words = append(words, "--strategy="+r.opts.manner.Strategy)
	}
	failure := result.Errorf(result.ConfirmationRequired, "%s\n%s", problem, strings.Join(repair.Lines(), "\n"))
	failure.Data = repair
	return failure.Hint("Show them this. Only once they have said yes, and within 15 minutes:", text.Command(words...))
}

func (r *run) askAboutEmergency(checkout project.Checkout, repair emergency.Repair) error {
	r.call.Show(verb.Report{Render: func(p *page.Page) {
		p.Title("Emergency landing of " + repair.Effort)
		for _, line := range repair.Lines() {
			p.Item(page.Normal, line, "")
		}
	}})
	if r.call.Confirm(r.ctx, "Land it on "+r.state.Trunk.Name+" without Proof?", "No", "Yes") {
		return nil
	}
	return result.Errorf(result.ConfirmationRequired, "nothing landed").
		Hint("Prove it instead.", r.state.DiscernIn(checkout, "done"))
}
