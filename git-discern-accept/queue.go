package main

import (
	"time"

	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func (r *run) enqueue() (verb.Report, error) {
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	if r.opts.revoke {
		id := submission.IDOf(r.state.Project, checkout)
		withdraw := verb.Action{Kind: "task-metadata", Label: "withdraw", Note: id}
		withdraw.Do = func() error { return landing.Withdraw(checkout) }
		return r.changeQueue(checkout, withdraw, "Withdraw "+id, id+" is not in the queue")
	}
	o, err := submission.Proven(r.state, checkout)
	if err == nil {
		err = submission.RequireWork(r.state, checkout, o.Head)
	}
	if err != nil {
		return verb.Report{}, err
	}
	r.log.About(o.Branch, o.Head)
	message := "Submitted " + o.EffortID + " at " + git.ShortID(o.Head)
	return r.changeQueue(checkout, o.SubmitAction(), "Submit "+o.EffortID, message)
}

func (r *run) changeQueue(checkout project.Checkout, change verb.Action, title, message string) (verb.Report, error) {
	if r.call.DryRun() {
		return r.preview(title, []verb.Action{change})
	}
	if err := r.call.Execute(r.ctx, []verb.Action{change}); err != nil {
		return verb.Report{}, err
	}
	q, err := r.state.Queue()
	return view.Queue(message, q, checkout, r.state.Project.Here), err
}

func (r *run) grant() (verb.Report, error) {
	checkout, err := submission.Find(r.state, r.opts.task())
	if err != nil {
		return verb.Report{}, err
	}
	id := submission.IDOf(r.state.Project, checkout)
	action := verb.Action{Kind: "task-metadata", Label: "grant", Note: id}
	action.Do = func() error { return landing.GiveGrant(checkout, time.Now()) }
	if r.opts.revoke {
		action.Label, action.Do = "revoke", func() error { return landing.RevokeGrant(checkout) }
	}
	if r.call.DryRun() {
		return verb.Preview("Grant of "+id, []verb.Action{action}), nil
	}
	if !r.opts.revoke {
		if err := r.owner.ApproveGrant(r.ctx, id); err != nil {
			return verb.Report{}, err
		}
	}
	return view.Grant(id, checkout.Branch, !r.opts.revoke), r.call.Execute(r.ctx, []verb.Action{action})
}
