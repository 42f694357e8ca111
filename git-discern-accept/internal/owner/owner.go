// Package owner gets the owner's yes: from the flags that say it was given, or by asking at a terminal.
package owner

import (
	"context"
	"strings"
	"time"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Terminal is the part of a verb's call that asks questions. Where nobody can be asked, each answer is no.
type Terminal interface {
	Interactive() bool
	Show(report verb.Report)
	Choose(ctx context.Context, question, no, yes string, others ...string) string
	Warn(message string)
	SpawnedBy() string
}

// Owner is the person whose yes a landing needs.
type Owner struct {
	State    *repository.State
	Terminal Terminal
	// The rest are the user's flags.
	Confirmed bool
	Token     string
	Manner    waiting.Manner
}

// ApproveTask fails unless the owner says yes or a grant covers the request.
func (o Owner) ApproveTask(ctx context.Context, request consent.Request) (saidYes bool, err error) {
	if o.Confirmed {
		return true, nil
	}
	authority := request.JudgeSubmitted(o.State)
	if authority.Granted() {
		return false, nil
	}
	if saidYes, err = o.askAboutTask(ctx, request, authority); saidYes || err != nil {
		return saidYes, err
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	refusal := request.Refusal(o.State, authority)
	if o.Terminal.Interactive() {
		refusal.Message = request.EffortID + " did not land, and stays in the queue"
		refusal.Hints = []result.Hint{askAgain(request.Command())}
	}
	return false, refusal
}

// ApproveQueue returns those of the ready that may land, and those that lack a yes.
func (o Owner) ApproveQueue(ctx context.Context, q consent.Queue) (approved, unapproved []consent.Request, _ error) {
	switch {
	case len(q.Ungranted()) == 0:
		return q.Granted, nil, nil
	case o.Token != "" && o.Token != q.Token():
		return nil, nil, o.RefuseQueue(q, "the queue has changed since that token was given")
	case o.Confirmed:
		return q.Confirmed(), nil, nil
	}
	saidYes, err := o.askAboutQueue(ctx, q)
	switch {
	case err != nil:
		return nil, nil, err
	case saidYes:
		return q.Confirmed(), nil, nil
	}
	return q.Granted, q.Ungranted(), context.Cause(ctx)
}

// askAgain is for an owner who has just said no, and needs no telling whom to ask.
func askAgain(command string) result.Hint {
	return result.Hint{ID: string(consent.SlugAwaitingConsent), Text: "To be asked again:", Command: command}
}

// NoneApproved is the failure of a run that found no grant, and got no yes.
func (o Owner) NoneApproved(q consent.Queue) error {
	if !o.Terminal.Interactive() {
		return o.RefuseQueue(q, "nothing is granted, and the queue needs the owner's consent to land")
	}
	failure := result.Errorf(consent.SlugAwaitingConsent, "nothing landed, and the queue is as it was")
	failure.Hints = []result.Hint{o.QueueHint(q)}
	return failure
}

// RefuseQueue lists, below the problem, what the owner would say yes to.
func (o Owner) RefuseQueue(q consent.Queue, problem string) error {
	lines := []string{problem}
	for _, request := range q.Ungranted() {
		lines = append(lines, view.Offered(request))
	}
	failure := result.Errorf(consent.SlugAwaitingConsent, "%s", strings.Join(lines, "\n"))
	failure.Hints = []result.Hint{o.QueueHint(q)}
	return failure
}

// QueueHint has the command that asks again, or without a terminal lands the queue as it is now, and no other.
func (o Owner) QueueHint(q consent.Queue) result.Hint {
	if o.Terminal.Interactive() {
		return askAgain(text.Command(append([]string{"git", "discern", "accept", "--all"}, o.Manner.Flags()...)...))
	}
	return result.Hint{
		ID: string(consent.SlugAwaitingConsent), Command: o.confirmedCommand(q.Token(), "--all"),
		Text: "Show the owner the tasks that need consent. Only once they have said yes to all of them:",
	}
}

// ApproveRepair fails unless the owner says yes. No grant covers an emergency.
func (o Owner) ApproveRepair(ctx context.Context, checkout project.Checkout, repair emergency.Repair) error {
	problem := "landing " + repair.Effort + " without Proof needs the owner's yes"
	switch {
	case o.Confirmed && repair.Accepts(o.Token, time.Now()):
		return nil
	case o.Confirmed && o.Token != "":
		problem = "that token has expired, or is for another commit, trunk or reason"
	case o.Terminal.Interactive():
		o.Terminal.Show(view.Emergency(repair))
		if o.ask(ctx, "Land it on "+o.State.Trunk.Name+" without Proof?") {
			return nil
		}
		return result.Errorf(result.ConfirmationRequired, "nothing landed").
			Hint("Prove it instead.", o.State.DiscernIn(checkout, "done"))
	}
	repair.Token = repair.TokenAt(time.Now())
	failure := result.Errorf(result.ConfirmationRequired, "%s\n%s", problem, strings.Join(repair.Lines(), "\n"))
	failure.Data = repair
	return failure.Hint("Show them this. Only once they have said yes, and within 15 minutes:",
		o.confirmedCommand(repair.Token, "emergency", "--target", repair.Effort, "--reason="+repair.Reason))
}

// ApproveGrant takes no flag for a yes, so that an agent cannot grant itself in passing.
func (o Owner) ApproveGrant(ctx context.Context, effort string) error {
	if o.ask(ctx, "Let "+effort+" land whatever it proves next, without review?") {
		return nil
	}
	return result.Errorf(result.ConfirmationRequired, "nothing was granted: that takes the owner's yes, at a terminal").
		Hint("The owner can run:", text.Command("git", "discern", "accept", "grant", effort))
}

func (o Owner) confirmedCommand(token string, args ...string) string {
	words := append([]string{"git", "discern", "accept"}, args...)
	words = append(words, "--confirmed", "--approval-token", token)
	return text.Command(append(words, o.Manner.Flags()...)...)
}
