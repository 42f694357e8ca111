package main

import (
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func (r *run) emergency() (verb.Report, error) {
	checkout, err := r.lander.FindAfterRecovery(r.ctx, r.opts.task())
	if err != nil || checkout == nil {
		return r.answer(err)
	}
	repair, err := r.inspectRepair(*checkout)
	if err == nil {
		err = r.owner.ApproveRepair(r.ctx, *checkout, repair)
	}
	if err == nil {
		err = r.lander.LandUnproven(r.ctx, *checkout, repair, r.opts.manner.Strategy)
	}
	return r.answer(err)
}

func (r *run) previewEmergency() (verb.Report, error) {
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	repair, err := r.inspectRepair(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	return view.EmergencyPlan(repair, r.state.Trunk.Name), nil
}

func (r *run) inspectRepair(checkout project.Checkout) (emergency.Repair, error) {
	r.log.About(checkout.Branch, checkout.Head)
	return emergency.Inspect(r.ctx, r.state, r.call, checkout, r.opts.reason)
}
