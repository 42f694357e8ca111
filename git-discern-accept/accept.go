package main

import (
	"strings"

	"git-discern/git-discern-accept/internal/batch"
	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// accept lands one task. If the user has named it, the granted submissions follow in the same batch.
func (r *run) accept() (verb.Report, error) {
	checkout, err := r.lander.FindAfterRecovery(r.ctx, r.opts.task())
	if err != nil {
		return r.answer(err)
	}
	if checkout == nil {
		return r.answer(r.lander.Land(r.ctx, r.order()))
	}
	request, err := r.requestFor(*checkout)
	if err == nil {
		err = r.call.Execute(r.ctx, []verb.Action{request.SubmitAction()})
	}
	if err == nil {
		err = request.RequireVariances(r.state, r.opts.variances)
	}
	if err == nil {
		request.SaidYes, err = r.owner.ApproveTask(r.ctx, request)
	}
	if err == nil {
		err = r.lander.Land(r.ctx, r.order(request))
	}
	return r.answer(err)
}

// acceptAll lands the submissions that are ready now. One that comes or changes later is not covered by the yes.
func (r *run) acceptAll() (verb.Report, error) {
	if err := r.lander.Recover(r.ctx); err != nil {
		return r.answer(err)
	}
	queue, err := consent.ReadQueue(r.ctx, r.state, r.opts.manner)
	if err != nil {
		return r.answer(err)
	}
	approved, unapproved, err := r.owner.ApproveQueue(r.ctx, queue)
	if err != nil {
		return r.answer(err)
	}
	if len(approved) > 0 {
		err = r.lander.Land(r.ctx, r.order(approved...))
	} else if len(unapproved) > 0 && len(r.lander.Outcome.Landed) == 0 {
		err = r.owner.NoneApproved(queue)
	}
	r.lander.Leave(unapproved, queue.Held)
	if len(unapproved) > 0 {
		return r.answer(err, r.owner.QueueHint(queue))
	}
	return r.answer(err)
}

func (r *run) order(requests ...consent.Request) batch.Order {
	return batch.Order{Requests: requests, Manner: r.opts.manner, Named: !r.opts.all, Followers: r.opts.task() != ""}
}

func (r *run) requestFor(checkout project.Checkout) (consent.Request, error) {
	r.log.About(checkout.Branch, checkout.Head)
	meansHead := r.opts.task() == "" || r.opts.commit != "" && strings.HasPrefix(checkout.Head, r.opts.commit)
	offer, err := submission.ToLand(r.state, checkout, !meansHead)
	if err != nil {
		return consent.Request{}, err
	}
	if !strings.HasPrefix(offer.Head, r.opts.commit) {
		return consent.Request{}, result.Errorf(result.PreconditionFailed, "%s would land %s, and not %s",
			offer.EffortID, git.ShortID(offer.Head), git.ShortID(r.opts.commit)).
			Hint("See what it holds now.", text.Command("git", "discern", "status", offer.EffortID))
	}
	request, err := consent.NewRequest(r.ctx, r.state, offer)
	request.Manner = r.opts.manner
	return request, err
}

func (r *run) previewAccept() (verb.Report, error) {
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
	unwaived := request.RequireVariances(r.state, r.opts.variances)
	details := view.TaskDetails(request, request.JudgeSubmitted(r.state), r.opts.confirmed, unwaived)
	actions := append([]verb.Action{request.SubmitAction()}, plan.Actions...)
	return r.preview("Land "+request.EffortID, actions, append(details, view.Foreseen(plan.Refusals...)...)...)
}

func (r *run) previewAll() (verb.Report, error) {
	queue, err := consent.ReadQueue(r.ctx, r.state, r.opts.manner)
	if err != nil {
		return verb.Report{}, err
	}
	if len(queue.Ready) == 0 {
		return r.preview("Land the queue", nil, "Nothing is ready to land.")
	}
	plan, err := r.lander.Plan(r.ctx, r.order(queue.Ready...))
	if err != nil {
		return verb.Report{}, err
	}
	details := append(view.QueueDetails(queue, r.opts.confirmed), view.Foreseen(plan.Refusals...)...)
	preview, err := r.preview("Land the queue", plan.Actions, details...)
	return view.WithToken(preview, queue.Token()), err
}
