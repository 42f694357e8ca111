package main

import (
	"context"

	"git-discern/git-discern-accept/internal/batch"
	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// accept lands one task. If the user has named it, the granted submissions follow in the same batch.
func (r *run) accept() (verb.Report, error) {
	if r.call.DryRun() {
		return r.previewAccept()
	}
	checkout, err := r.findAfterRecovery()
	if err != nil {
		return r.answer(err)
	}
	if checkout == nil {
		return r.answer(r.lander.Land(r.ctx, r.order()))
	}
	request, err := r.submit(*checkout)
	if err != nil {
		return r.answer(err)
	}
	return r.answer(r.lander.Land(r.ctx, r.order(request)))
}

func (r *run) order(requests ...consent.Request) batch.Order {
	return batch.Order{Requests: requests, Manner: r.opts.manner, Named: !r.opts.all, Followers: r.opts.task() != ""}
}

// requestFor refuses a task that has nothing proven to land.
func (r *run) requestFor(checkout project.Checkout) (consent.Request, error) {
	r.log.About(checkout.Branch, checkout.Head)
	offerOf := submission.Submitted
	if r.opts.task() == "" {
		offerOf = submission.Proven
	}
	o, err := offerOf(r.state, checkout)
	if err == nil {
		err = submission.RequireWork(r.state, o.EffortID, o.Head)
	}
	if err == nil {
		err = o.RequireProof(r.state)
	}
	if err != nil {
		return consent.Request{}, err
	}
	return consent.NewRequest(r.ctx, r.state, o)
}

// submit queues the task, and fails unless the owner says yes or a grant covers it.
func (r *run) submit(checkout project.Checkout) (consent.Request, error) {
	request, err := r.requestFor(checkout)
	if err == nil {
		err = r.call.Execute(r.ctx, []verb.Action{request.SubmitAction()})
	}
	if err == nil {
		err = request.RequireVariances(r.state, r.opts.variances)
	}
	request.SaidYes = r.opts.confirmed
	if err != nil || request.SaidYes {
		return request, err
	}
	authority := r.judge(request)
	if authority.Granted() {
		return request, nil
	}
	if request.SaidYes, err = r.askAbout(request, authority); err != nil || request.SaidYes {
		return request, err
	}
	if r.ctx.Err() != nil {
		return request, context.Cause(r.ctx)
	}
	return request, request.Refusal(r.state, authority)
}

func (r *run) judge(request consent.Request) landing.Authority {
	return request.Judge(landing.ReadRules(r.state.Git, r.state.Trunk), request.Paths)
}

func (r *run) previewAccept() (verb.Report, error) {
	if j := r.interrupted(); j != nil {
		return r.previewRecovery(j)
	}
	if r.opts.task() == "" && r.state.Project.Here.Holds(r.state.Trunk.Name) {
		return r.preview("Accept", nil, "Name a task to land it, or land the queue with --all.")
	}
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	request, err := r.requestFor(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	plan, err := r.lander.Plan(r.ctx, r.order(request))
	if err != nil {
		return verb.Report{}, err
	}
	authority := r.judge(request)
	details := append([]string{"Proof: " + request.Proof.Proof.Line}, authority.Warnings...)
	if brings := request.Brings(); brings != "" {
		details = append(details, brings)
	}
	if err := request.RequireVariances(r.state, r.opts.variances); err != nil {
		details = append(details, view.Foreseen(err))
	} else if !r.opts.confirmed && !authority.Granted() {
		details = append(details, "It needs the owner's consent, and stays queued without.")
	}
	for _, refusal := range plan.Refusals {
		details = append(details, view.Foreseen(refusal))
	}
	actions := append([]verb.Action{request.SubmitAction()}, plan.Actions...)
	return r.preview("Land "+request.EffortID, actions, details...)
}
