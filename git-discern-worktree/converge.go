package main

import (
	"cmp"
	"strings"

	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

type setupOptions struct {
	task, retry, markComplete string
	landed, trust             bool
}

const trustHelp = "Use the branch's own commands and env keys from now on, although someone else may have written them."

func (c commands) declareSetup() {
	var opts setupOptions
	command := c.effect(c.Command("setup", "Finish or refresh a worktree's setup. It adopts one that plain git made."),
		opts.setup)
	optionalTask(command, &opts.task)
	command.Flag("retry-step", "Run this interrupted step again.").PlaceHolder("ID").StringVar(&opts.retry)
	command.Flag("mark-step-complete", "Take this unfinished step as done.").
		PlaceHolder("ID").StringVar(&opts.markComplete)
	command.Flag("trust", trustHelp).BoolVar(&opts.trust)
	command.Flag("confirmed", "Accepted for scripts that pass it.").Hidden().Bool()

	command = c.effect(c.Command("ensure",
		"Setup for the start of a session: safe anywhere, and it replays no failed step."), opts.ensure)
	optionalTask(command, &opts.task)
	command.Flag("landed", "For accept: run only [repository].ensure, in the checkout that holds the trunk.").
		Hidden().BoolVar(&opts.landed)

	command = c.effect(c.Command("teardown", "Destroy a worktree's resources, and keep the worktree."), opts.teardown)
	optionalTask(command, &opts.task)
}

func (opts *setupOptions) setup(r *run) (verb.Report, error) { return opts.converge(r, false) }

func (opts *setupOptions) ensure(r *run) (verb.Report, error) {
	if opts.landed {
		s, err := newSetup(r, r.project.Here, false)
		if err != nil {
			return verb.Report{}, err
		}
		s.config.Worktree.Ensure = nil
		return r.perform("Ensure "+s.identity.ID, s.ensureActions(false), func() verb.Report {
			return say(nil, "The ensure commands passed.")
		})
	}
	if r.project.Here.Main && opts.task == "" {
		return say(nil, "This is the main checkout, which needs no setup.",
			result.Hint{ID: "start-task", Text: "Give each new task a worktree of its own.",
				Command: "git discern start"}), nil
	}
	return opts.converge(r, true)
}

func (opts *setupOptions) converge(r *run, unasked bool) (verb.Report, error) {
	checkout, err := r.present(opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	if task.HalfAdded(checkout) {
		return verb.Report{}, result.Errorf(result.PreconditionFailed,
			"git has not finished adding %s, and it has no commit to set up", checkout.Path).
			Hint("If no git is at work on it, remove it. It holds nothing.",
				text.Command("git", "worktree", "remove", "--force", "--force", checkout.Path))
	}
	s, err := r.setupOf(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	var first []verb.Action
	if opts.trust && s.untrusted != nil {
		differs := len(s.untrusted.passedOver) > 0
		if s, err = newSetup(r, checkout, false); err != nil {
			return verb.Report{}, err
		}
		s.again = differs
		first = append(first, trustAction(checkout, differs))
	}
	if task.NeedsCheckout(checkout) {
		first = append(first, verb.Action{Kind: "git", Label: "checkout", Note: "the files that are missing",
			Do: s.finishCheckout})
	} else if missingCryptKeys(r.project, checkout) != "" {
		unlock := func() error { return unlockWorktree(r.project, s.untrusted.client(checkout), checkout) }
		first = append(first, verb.Action{Kind: "git", Label: "unlock", Note: "git-crypt's files", Do: unlock})
	}
	// A restore or a resume may have been killed before the task's work was back.
	if metadata, _ := task.ReadMetadata(checkout); metadata.RestoredFrom != "" {
		for _, saved := range r.restorable() {
			if saved.Name == metadata.RestoredFrom {
				s.returning = saved
			}
		}
	}
	s.unasked = unasked
	s.settle = func(journal *task.Journal) error { return opts.settle(s, journal) }
	return s.converge(first)
}

// trustAction records the owner's trust. If the branch has settings of its own, the worktree is not ready
// until they are applied.
func trustAction(checkout project.Checkout, hasOwnSettings bool) verb.Action {
	note := cmp.Or(checkout.Branch, checkout.Name())
	return verb.Action{Kind: "task-metadata", Label: "trust", Note: note, Do: func() error {
		if hasOwnSettings {
			if err := task.MarkNotReady(checkout); err != nil {
				return err
			}
		}
		metadata, err := task.ReadMetadata(checkout)
		if err != nil {
			// The damaged record is replaced, or the task would stay untrusted for good.
			metadata.CreatedFrom = &task.Origin{Ref: cmp.Or(checkout.Branch, "HEAD"), Commit: checkout.Head}
		}
		metadata.Untrusted = false
		return metadata.Write(checkout)
	}}
}

// settle applies the user's word on an unfinished step.
func (opts *setupOptions) settle(s *setup, journal *task.Journal) error {
	verdicts := []struct{ id, state string }{{opts.retry, task.NotStarted}, {opts.markComplete, task.Completed}}
	for _, verdict := range verdicts {
		if verdict.id == "" {
			continue
		}
		step := journal.Unfinished()
		if step == nil || step.ID != verdict.id {
			return result.Errorf(result.InvalidValue, "%q is not the id of an unfinished step", verdict.id).
				Hint("Setup names that step, if there is one.", ours("setup", s.identity.ID, "--dry-run"))
		}
		step.State, step.Failed = verdict.state, false
		if !s.DryRun() {
			if err := journal.Write(s.checkout); err != nil {
				return err
			}
		}
	}
	return nil
}

type setupData struct {
	named
	trustData
}

// converge sets up a worktree that exists, and so undoes nothing when it fails.
func (s *setup) converge(first []verb.Action) (verb.Report, error) {
	actions, err := s.actions()
	if err != nil {
		return verb.Report{}, err
	}
	metadata, err := task.ReadMetadata(s.checkout)
	if err == nil && metadata.CreatedFrom == nil && s.checkout.Head != "" {
		adopt := func() error { return s.adopt(metadata) }
		first = append(first, verb.Action{Kind: "task-metadata", Label: "adopt", Note: s.checkout.Path, Do: adopt})
	}
	report, err := s.perform("Set up "+s.identity.ID, append(first, actions...), func() verb.Report {
		if hooksDir, err := s.project.HooksDir(); err == nil {
			warnOfLackingHooks(s.project, hooksDir, s.checkout, s.Warn)
		}
		data := setupData{named{s.identity.ID, s.checkout.Path}, s.untrusted.data()}
		return say(data, s.identity.ID+" is set up"+s.exceptFailures()+".", s.untrusted.hints(s.identity.ID)...)
	})
	if err == nil {
		return report, nil
	}
	failure := verb.Explain(err)
	journal, err := task.ReadJournal(s.checkout, s.config.Worktree.Steps)
	if err == nil && journal.Unfinished() != nil && !journal.Unfinished().Failed {
		return report, s.howToSettle(journal.Unfinished(), failure)
	}
	return report, failure.Hint("The worktree stays. When the cause is mended, setup goes on from here.",
		ours("setup", s.identity.ID))
}

// exceptFailures words the advisory steps that failed.
func (r *run) exceptFailures() string {
	var failed []string
	for _, step := range r.Steps {
		if step.Outcome == result.StepFailed {
			failed = append(failed, step.Label)
		}
	}
	if len(failed) == 0 {
		return ""
	}
	return ", but " + strings.Join(failed, " and ") + " failed"
}

// adopt records where a worktree stood when it became ours. Its branch stays its maker's.
func (s *setup) adopt(metadata task.Metadata) error {
	t, _, err := trunk.Read(s.project)
	if err != nil {
		return err
	}
	if len(t.Tips()) > 0 {
		own, err := landed.OwnCommits(s.repo, s.checkout.Head, t)
		if err != nil {
			return err
		}
		metadata.Started = len(own) > 0
	}
	metadata.Untrusted = s.untrusted != nil
	metadata.CreatedFrom = &task.Origin{Ref: cmp.Or(s.checkout.Branch, "HEAD"), Commit: s.checkout.Head}
	return metadata.Write(s.checkout)
}

func (opts *setupOptions) teardown(r *run) (verb.Report, error) {
	checkout, err := r.linked(opts.task)
	if err == nil {
		err = r.occupy(checkout.Name())
	}
	if err != nil {
		return verb.Report{}, err
	}
	actions, err := r.destroyActions(r.ctx, checkout)
	if err != nil {
		return verb.Report{}, err
	}
	id := task.ID(r.project, checkout)
	return r.perform("Tear down "+id, actions, func() verb.Report {
		if len(actions) == 0 {
			return say(named{id, checkout.Path}, id+" has no resources.")
		}
		if kept, _ := resourcesOf(r.project, checkout.Name()); len(kept) > 0 {
			return say(named{id, checkout.Path}, "Destroyed "+text.Count(len(actions)-len(kept), "resource")+" of "+id+
				", and kept "+text.Count(len(kept), "resource")+" that another worktree may be using.")
		}
		return say(named{id, checkout.Path}, "Destroyed "+text.Count(len(actions), "resource")+" of "+id+".",
			result.Hint{ID: "setup", Text: "Setup creates them again.", Command: ours("setup", id)})
	})
}
