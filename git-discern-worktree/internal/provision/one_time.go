package provision

import (
	"cmp"
	"context"
	"fmt"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// readJournal applies the user's verdict on an unfinished step, and returns with the journal the step that
// stores that verdict. It refuses to go on while nobody knows how far a step got.
func (s *Setup) readJournal(opts Options) (_ *task.Journal, store []plan.Step, _ error) {
	w := s.Worktree
	journal, err := task.ReadJournal(w.Checkout, w.Settings.Config.Worktree.Steps)
	if err != nil {
		return nil, nil, result.Errorf(result.ReadFailed, "cannot read the setup journal: %w", err).
			Hint("If every step may run again, delete it.", text.Command("rm", task.JournalPath(w.Checkout)))
	}
	verdicts := []struct{ id, state string }{{opts.Retry, task.NotStarted}, {opts.MarkComplete, task.Completed}}
	for _, verdict := range verdicts {
		if verdict.id == "" {
			continue
		}
		step := journal.Unfinished()
		if step == nil || step.ID != verdict.id {
			return nil, nil, result.Errorf(result.InvalidValue, "%q is not the id of an unfinished step", verdict.id).
				Hint("Setup names that step, if there is one.", cmdline.Worktree("setup", w.Identity.ID, "--dry-run"))
		}
		step.State, step.Failed = verdict.state, false
		store = []plan.Step{{Unlisted: true, Effect: writeJournal{w.Checkout, journal}}}
	}
	if step := journal.Unfinished(); step != nil && (!step.Failed || opts.Automatic) {
		return nil, nil, s.askForVerdict(step, result.Errorf(result.PreconditionFailed,
			"a setup step did not finish, and may have done part of its work: %s", step.Command))
	}
	return journal, store, nil
}

// askForVerdict adds to a failure the two ways past an unfinished step.
func (s *Setup) askForVerdict(step *task.Step, failure *result.Error) error {
	id := s.Worktree.Identity.ID
	return failure.Hint("If it is safe to run again:", cmdline.Worktree("setup", id, "--retry-step", step.ID)).
		Hint("If you have finished its work by hand:", cmdline.Worktree("setup", id, "--mark-step-complete", step.ID))
}

type writeJournal struct {
	checkout project.Checkout
	journal  *task.Journal
}

func (w writeJournal) Apply(context.Context) error { return w.journal.Write(w.checkout) }

func (s *Setup) oneTimeSteps(journal *task.Journal) (steps []plan.Step) {
	for i := range journal.Steps {
		entry := &journal.Steps[i]
		run := s.shell.In(s.Worktree.Place(), fmt.Sprintf("step %d", i+1), entry.Command, "")
		step := plan.Step{Kind: "setup-step", Label: run.Command.Label, Note: "already done: " + run.Command.Script}
		if entry.State != task.Completed {
			step.Note, step.Effect = run.Command.Script, runOnce{run, journal, entry}
		}
		steps = append(steps, step)
	}
	return steps
}

// runOnce writes the journal before and after its command, so that a kill leaves a trace.
type runOnce struct {
	command commands.Guarded
	journal *task.Journal
	entry   *task.Step
}

func (r runOnce) Apply(ctx context.Context) error {
	r.entry.State, r.entry.Failed = task.Running, false
	if err := r.journal.Write(r.command.Checkout); err != nil {
		return err
	}
	commandErr := r.command.Apply(ctx)
	r.entry.Failed = commandErr != nil && ctx.Err() == nil
	if commandErr == nil {
		r.entry.State = task.Completed
	}
	writeErr := r.journal.Write(r.command.Checkout)
	return cmp.Or(commandErr, writeErr)
}
