// Package trial runs the gate on a candidate, in a temporary worktree that is set up like any task's.
package trial

import (
	"context"
	"slices"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// Trial is one run of the gate. Its caller holds the landing lock.
type Trial struct {
	State     *repository.State
	Runner    steps.Runner
	Candidate candidate.Candidate
	// Answers are those to the checkpoints that the candidate sets off.
	Answers []proof.Answer
	// Scopes have their gates run even if the candidate does not change them.
	Scopes []string
	// Rerun reuses no earlier pass.
	Rerun bool
	// Began is told of the worktree, just before the gate starts there.
	Began func(project.Checkout)
}

// Run returns the pass. The error is a *Red if there is a verdict against the candidate.
func (t Trial) Run(ctx context.Context) (*proof.Record, error) {
	p, commit := t.State.Project, t.Candidate.Commit()
	defer temporary.DropAll(ctx, p, t.Runner)
	untrusted := slices.ContainsFunc(t.Candidate.Members, func(m candidate.Member) bool { return m.Untrusted })
	started, err := temporary.Start(ctx, p, t.Runner, commit, !untrusted)
	if err != nil {
		return nil, redFrom(ctx, started, err, "its worktree could not be set up")
	}
	scratch, err := task.Find(p, started.Get("data.path").Str)
	if err == nil {
		err = proof.WriteAnswers(scratch.StateDir(), t.Answers)
	}
	if err != nil {
		return nil, err
	}
	t.Began(scratch)
	done := []string{"done"}
	for _, name := range t.Scopes {
		done = append(done, "--scope="+name)
	}
	if t.Rerun {
		done = append(done, "--rerun")
	}
	if answer, err := t.Runner.Spawn(ctx, scratch.Path, "gate", done...); err != nil {
		return nil, redFrom(ctx, answer, err, "the gate did not pass")
	}
	switch found := proof.Inspect(scratch.StateDir(), commit, true); {
	case found.Status != proof.Honored:
		return nil, &Red{What: "the gate left no Proof", Cause: result.Errorf(result.GateFailed, "%s", found.Reason)}
	case found.Record.Completion.Partial:
		cause := result.Errorf(result.GateFailed, "one of the setup commands makes the checkout sparse")
		return nil, &Red{What: "the gate saw only a part of the files", Cause: cause}
	default:
		return found.Record, nil
	}
}

// Action is the step that a run is shown as.
func Action(note string, do func() error) verb.Action {
	return verb.Action{Kind: "gate", Label: "gate", Note: note + ", in a temporary worktree", Do: do}
}
