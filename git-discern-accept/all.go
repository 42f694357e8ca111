package main

import (
	"context"
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// acceptAll lands the submissions that are ready now. One that comes or changes later is not covered by the yes.
func (r *run) acceptAll() (verb.Report, error) {
	if j := r.interrupted(); j != nil {
		if r.call.DryRun() {
			return r.previewRecovery(j)
		}
		if err := r.lander.TakeTurn(r.ctx, j.Names()); err != nil {
			return r.answer(err)
		}
		r.lander.EndTurn()
	}
	queue, err := consent.ReadQueue(r.ctx, r.state)
	if err != nil {
		return r.answer(err)
	}
	if r.call.DryRun() {
		return r.previewAll(queue)
	}
	saidYes, err := r.consentToAll(queue)
	if err != nil {
		return r.answer(err)
	}
	requests := queue.Granted
	if saidYes {
		requests = queue.Confirmed()
	}
	if len(requests) > 0 {
		err = r.lander.Land(r.ctx, r.order(requests...))
	}
	unasked := r.noteLeft(queue, saidYes)
	if err == nil && len(unasked) > 0 && len(requests)+len(r.lander.Outcome.Landed) == 0 {
		err = r.awaitingConsent(queue, "nothing is granted, and the queue needs the owner's consent to land")
	}
	report, err := r.answer(err)
	if err == nil && len(unasked) > 0 {
		report = view.WithHint(report, r.confirmAllHint(queue))
	}
	return report, err
}

func (r *run) consentToAll(queue consent.Queue) (saidYes bool, err error) {
	switch {
	case len(queue.Granted) == len(queue.Ready):
		return false, nil
	case r.opts.token != "" && r.opts.token != queue.Token():
		return false, r.awaitingConsent(queue, "the queue has changed since that token was given")
	case r.opts.confirmed:
		return true, nil
	}
	if saidYes, err = r.askAboutAll(queue); err != nil {
		return false, err
	}
	return saidYes, context.Cause(r.ctx)
}

// noteLeft adds to the outcome the submissions that the batch did not take, and returns those that lacked a yes.
func (r *run) noteLeft(queue consent.Queue, saidYes bool) (unasked []consent.Request) {
	left := &r.lander.Outcome.Left
	if !saidYes {
		unasked = slices.DeleteFunc(slices.Clone(queue.Ready), queue.IsGranted)
	}
	for _, request := range unasked {
		*left = append(*left, outcome.Unlanded{
			Effort: request.EffortID, Branch: request.Branch, Head: request.Head, Error: consent.SlugAwaitingConsent,
			Reason: "It needs the owner's consent.", Remedy: request.Command(),
		})
	}
	for _, entry := range queue.Held {
		*left = append(*left, outcome.Unlanded{
			Effort: entry.Effort, Branch: entry.Branch, Head: entry.Head,
			Reason: entry.Cause, Remedy: entry.Remedy, Log: entry.Log, TestedWith: entry.TestedWith,
		})
	}
	return unasked
}

func (r *run) awaitingConsent(queue consent.Queue, problem string) error {
	lines := []string{problem}
	for _, request := range queue.Listed() {
		if !queue.IsGranted(request) {
			line := request.EffortID + " at " + git.ShortID(request.Head) + ": " + text.List(request.Paths, 4)
			lines = append(lines, strings.TrimSpace(line+". "+request.Brings()))
		}
	}
	failure := result.Errorf(consent.SlugAwaitingConsent, "%s", strings.Join(lines, "\n"))
	failure.Hints = []result.Hint{r.confirmAllHint(queue)}
	return failure
}

func (r *run) confirmAllHint(queue consent.Queue) result.Hint {
	words := []string{"git", "discern", "accept", "--all", "--confirmed", "--approval-token", queue.Token()}
	if r.opts.manner.Strategy != "" {
		words = append(words, "--strategy="+r.opts.manner.Strategy)
	}
	return result.Hint{
		ID: string(consent.SlugAwaitingConsent), Command: text.Command(words...),
		Text: "Show the owner the tasks that need consent. Only once they have said yes to all of them:",
	}
}

func (r *run) previewAll(queue consent.Queue) (verb.Report, error) {
	requests, details := queue.Ready, []string{}
	if unasked := len(queue.Ready) - len(queue.Granted); unasked > 0 && !r.opts.confirmed {
		details = append(details, "Without the owner's consent, "+text.Count(unasked, "task")+" would stay queued.")
	}
	if len(requests) == 0 {
		return r.preview("Land the queue", nil, "Nothing is ready to land.")
	}
	plan, err := r.lander.Plan(r.ctx, r.order(requests...))
	if err != nil {
		return verb.Report{}, err
	}
	for _, request := range queue.Listed() {
		if brings := request.Brings(); brings != "" {
			details = append(details, brings)
		}
	}
	for _, refusal := range plan.Refusals {
		details = append(details, view.Foreseen(refusal))
	}
	return r.preview("Land the queue", plan.Actions, details...)
}
