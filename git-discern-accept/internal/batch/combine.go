package batch

import (
	"context"
	"errors"
	"slices"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// combine builds the round's candidate from the waiting tasks, in their order. A task that it neither
// adds nor refuses waits for the next round.
func (r *round) combine(ctx context.Context) (err error) {
	l := r.lander
	defer temporary.DropAll(ctx, l.State.Project, l.Runner)
	strategy := l.pending()[0].Manner.Strategy
	if r.builder, err = candidate.NewBuilder(l.State, l.Runner, strategy); err != nil {
		return err
	}
	checkouts, err := l.State.Project.Checkouts()
	if err != nil {
		return err
	}
	for _, task := range l.pending() {
		if r.candidate.Closed() || l.namedHasFailed() {
			break
		}
		if task.Manner.Strategy != strategy {
			continue
		}
		if err := r.consider(ctx, task, checkouts); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) consider(ctx context.Context, task *entry, checkouts []project.Checkout) error {
	l := r.lander
	if refusal := task.RequireStanding(l.State, checkouts); refusal != nil {
		// Its worktree may have gone because another run has landed it.
		landed, err := l.State.HasLanded(task.Head)
		if landed {
			l.noteLandedMeanwhile(ctx, task)
		} else if err == nil {
			l.refuse(task, refusal)
		}
		return err
	}
	for _, parent := range l.tasks {
		switch {
		case !task.IsBuiltOn(parent.EffortID) || parent.landed != nil:
		case parent.unlanded != nil:
			l.refuse(task, builtOnUnlanded(task, parent))
			return nil
		case !slices.Contains(r.candidate.Efforts(), parent.EffortID):
			return nil
		}
	}
	return r.add(ctx, task)
}

func (r *round) add(ctx context.Context, task *entry) error {
	l := r.lander
	first := len(r.candidate.Members) == 0
	member, err := r.builder.Add(ctx, r.candidate, task.Offer, task.Manner.Message)
	setback, unfit := errors.AsType[*submission.Setback](err)
	switch {
	case unfit && !first:
		// The clash may be with a member that will not land after all.
		return nil
	case unfit:
		r.show(ctx, member, setback)
		l.refuse(task, setback)
		return nil
	case err != nil && verb.Explain(err).Slug == result.InvalidArguments:
		// The flags of one waiting run must not stop the others.
		l.refuse(task, err)
		return nil
	case err != nil:
		return err
	case member.Contained && first:
		l.noteLandedMeanwhile(ctx, task)
		return nil
	case member.Untrusted && !first:
		return nil
	}
	// A lone task that needs no gate finds this out just as soon when the trunk moves.
	if member.Doubt != "" || len(l.pending()) > 1 {
		room, err := r.room()
		if err != nil {
			return err
		}
		if refusal := room.Require(member.Changes); refusal != nil {
			l.refuse(task, refusal)
			return nil
		}
	}
	r.show(ctx, member, nil)
	r.candidate.Members = append(r.candidate.Members, member)
	return nil
}

// show tells of the commits that were made for a member, or that could not be. Whether a task takes
// any is known only afterwards, so this step does nothing but hold the outcome.
func (r *round) show(ctx context.Context, member candidate.Member, setback *submission.Setback) {
	if member.How == "" || member.How == history.FastForward {
		return
	}
	r.lander.Log.Merged(member.EffortID, member.Head, member.From, member.Conflicts)
	action := combineAction(r.lander.State.Trunk.Name, r.candidate, member)
	action.Do = func() error {
		if setback != nil {
			return setback
		}
		return nil
	}
	// The caller deals with the setback, and the next step with a signal.
	_ = r.lander.Runner.Execute(ctx, []verb.Action{action})
}

// combineAction is the step that puts member on earlier.
func combineAction(trunk string, earlier candidate.Candidate, member candidate.Member) verb.Action {
	base := trunk + " at " + git.ShortID(earlier.Base)
	if n := len(earlier.Members); n > 0 {
		base += " and " + text.Count(n, "task")
	}
	note := member.EffortID + " onto " + base
	if member.How == history.Merge {
		note = member.EffortID + " with " + base
	}
	return verb.Action{Kind: "git", Label: member.How, Note: note, Do: func() error { return nil }}
}
