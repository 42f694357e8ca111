package batch

import (
	"context"
	"slices"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// takeTurn waits until no other landing runs, and settles one that was killed. Others who wait are shown the name.
func (l *Lander) takeTurn(ctx context.Context, name string) error {
	if err := l.lock(ctx, name); err != nil {
		return err
	}
	return l.recover(ctx)
}

func (l *Lander) lock(ctx context.Context, name string) (err error) {
	if l.turn == nil {
		// While we wait, another landing may remove the folder that we stand in.
		l.State.Project.StepOut()
		l.turn, err = lock.Take(ctx, landing.LockPath(l.State.Project), name, func(holder string) error {
			l.Runner.Progress("waiting for the landing of " + holder)
			return nil
		})
	}
	return err
}

// EndTurn lets the next landing begin. It may be called without a turn.
func (l *Lander) EndTurn() {
	l.turn.Release()
	l.turn = nil
}

// awaitTurn is takeTurn, during which a run that gets its turn earlier may decide on our tasks.
func (l *Lander) awaitTurn(ctx context.Context, order Order) (err error) {
	var names []string
	ticket := &waiting.Ticket{Manner: order.Manner}
	for _, task := range l.tasks {
		names = append(names, task.EffortID)
		ticket.Tasks = append(ticket.Tasks, waiting.Task{
			GitDir: task.Checkout.GitDir, Head: task.Head, SaidYes: task.SaidYes, Variances: task.Proof.Unmet(),
		})
	}
	name := text.List(names, 3)
	if l.turn == nil {
		l.turn, err = lock.Try(landing.LockPath(l.State.Project), name)
	}
	if err != nil {
		return err
	}
	l.State.Project.StepOut()
	if l.turn == nil {
		if err := ticket.Post(l.State.Project); err != nil {
			l.Runner.Warn("this landing cannot join another's batch: " + err.Error())
		}
		err = l.lock(ctx, name)
		for _, posted := range ticket.Withdraw() {
			if task := l.find(posted.GitDir); task != nil && posted.Answer != nil {
				l.takeAnswer(ctx, task, *posted.Answer)
			}
		}
	}
	if err != nil {
		return err
	}
	return l.recover(ctx)
}

func (l *Lander) takeAnswer(ctx context.Context, task *entry, answer waiting.Answer) {
	switch landed, unlanded := answer.Landed, answer.Unlanded; {
	case landed != nil:
		landed.Hints = answer.Hints
		l.adopt(ctx, task, *landed)
	case unlanded != nil:
		unlanded.Failure = &result.Error{
			Slug: unlanded.Error, Message: answer.Message, Hints: answer.Hints, Diagnostics: answer.Diagnostics,
		}
		if len(unlanded.Conflicts) > 0 {
			unlanded.Failure.Data = unlanded
		}
		l.noteUnlanded(task, *unlanded, true)
	}
}

// admitGuests takes on the tasks of the runs that wait. One that is passed over lands in its own turn.
func (l *Lander) admitGuests(ctx context.Context) {
	tickets := waiting.List(l.State.Project)
	if len(tickets) == 0 {
		return
	}
	checkouts, _ := l.State.Project.Checkouts()
	for _, ticket := range tickets {
		for _, posted := range ticket.Tasks {
			i := slices.IndexFunc(checkouts, func(c project.Checkout) bool { return c.GitDir == posted.GitDir })
			if i >= 0 && posted.Answer == nil {
				l.admit(ctx, ticket, posted, checkouts[i])
			}
		}
	}
}

func (l *Lander) admit(ctx context.Context, ticket *waiting.Ticket, posted waiting.Task, checkout project.Checkout) {
	if known := l.find(posted.GitDir); known != nil {
		// A follower must not land otherwise than its own run was told to.
		if known.Manner == (waiting.Manner{}) && known.Head == posted.Head {
			known.Manner = ticket.Manner
		}
		return
	}
	stored, _ := landing.ReadSubmission(checkout)
	if stored == nil || stored.Head != posted.Head || !slices.Equal(stored.Proof.Unmet(), posted.Variances) {
		return
	}
	request, err := consent.NewRequest(ctx, l.State, submission.Offer{Checkout: checkout, Submission: stored})
	if err == nil {
		request.SaidYes, request.Manner = posted.SaidYes, ticket.Manner
		l.Runner.Progress("taking along " + stored.EffortID + ", which is waiting for its turn")
		l.enlist(&entry{Request: request, ticket: ticket})
	}
}

// answerGuests tells the waiting runs of what has landed or was set back. The rest they try themselves.
func (l *Lander) answerGuests() {
	if l.turn == nil {
		return
	}
	for _, ticket := range waiting.List(l.State.Project) {
		answered := false
		for i, posted := range ticket.Tasks {
			task := l.find(posted.GitDir)
			if task == nil || task.Head != posted.Head || posted.Answer != nil {
				continue
			}
			// A hook's refusal may be of the very strategy or message that the waiting run has changed.
			sameWay := ticket.Manner == task.Manner
			switch {
			case task.landed != nil:
				ticket.Tasks[i].Answer, answered = &waiting.Answer{Landed: task.landed, Hints: task.landed.Hints}, true
			case task.state == landing.TaskSetBack && sameWay:
				failure := task.unlanded.Failure
				ticket.Tasks[i].Answer, answered = &waiting.Answer{
					Unlanded: task.unlanded,
					Message:  failure.Message, Hints: failure.Hints, Diagnostics: failure.Diagnostics,
				}, true
			}
		}
		if !answered {
			continue
		}
		if err := ticket.Save(); err != nil {
			l.Runner.Warn("a waiting accept cannot be told what became of its task: " + err.Error())
		}
	}
}
