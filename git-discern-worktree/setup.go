package main

import (
	"cmp"
	"fmt"
	"slices"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// setup brings one worktree to the state that a config describes.
type setup struct {
	*run
	checkout project.Checkout
	config   *config.Config
	identity identity.Identity
	// untrusted is nil for a task that is set up by its own config.
	untrusted *trunkSettings
	// again runs the one-time steps that are new, although the worktree was ready.
	again bool
	// unasked is set when a hook or a session's start runs us, and not a person.
	unasked bool
	// settle is applied to the journal before it is judged.
	settle func(*task.Journal) error
	// includes reads the patterns of .worktreeinclude, if not from the main checkout.
	includes func() (string, error)
	// returning is saved work that has yet to come back into the worktree.
	returning *recovery.Record
}

// setupOf is the setup of a worktree that exists, by the settings that it is trusted with.
func (r *run) setupOf(checkout project.Checkout) (*setup, error) {
	untrusted, err := isUntrustedCheckout(r.project, checkout)
	if err != nil {
		return nil, err
	}
	return newSetup(r, checkout, untrusted)
}

func newSetup(r *run, checkout project.Checkout, untrusted bool) (*setup, error) {
	s := &setup{run: r, checkout: checkout}
	err := s.readSettings(untrusted, func() (*config.Config, error) {
		if !checkout.Main && task.NeedsCheckout(checkout) {
			return r.configAt(checkout.Head)
		}
		return r.project.ConfigOf(checkout)
	})
	switch {
	case err != nil:
	case untrusted:
		s.identity, err = untrustedIdentity(r.project, checkout, s.config)
	default:
		s.identity, err = r.project.IdentityOf(checkout, s.config)
	}
	return s, err
}

func (s *setup) readSettings(untrusted bool, own configReader) (err error) {
	s.config, s.untrusted, err = settingsFor(s.project, untrusted, own)
	if s.untrusted != nil {
		s.includes = s.untrusted.includes
	}
	return err
}

// variables are the identity and the tokens, for the environment of a command.
func (s *setup) variables() []string {
	env := []string{dirVariable + "=" + s.checkout.Path, "DISCERN_PROJECT_SLUG=" + s.identity.Slug}
	for _, variable := range s.identity.Variables(s.config.Worktree.ResourceNames()) {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

func (s *setup) command(kind, label, command, resource string) verb.Action {
	script := expand(command, s.identity, s.checkout.Path, resource)
	return verb.Action{Kind: kind, Label: label, Note: script, Do: func() error {
		return hooks.Guard(s.project, s.checkout, s.Warn, func() error {
			return s.shell(s.ctx, label, script, s.checkout.Path, s.variables())
		})
	}}
}

// actions lists what is left to do. For a ready worktree that is no one-time step.
func (s *setup) actions() ([]verb.Action, error) {
	ready := task.IsReady(s.checkout) && !s.again
	resources, err := s.resourceActions()
	if err != nil {
		return nil, err
	}
	include, err := s.includeAction()
	if err != nil {
		return nil, err
	}
	if ready {
		return slices.Concat(include, s.returnAction(), s.inheritAction(), s.watch(resources), s.identityAction(true),
			s.ensureActions(true)), nil
	}
	steps, err := s.stepActions()
	if err != nil {
		return nil, err
	}
	if len(steps) > 0 {
		// A step may need the values, and may also replace the file that holds them.
		steps = slices.Concat(s.identityAction(false), steps, s.inheritAction())
	}
	done := verb.Action{Kind: "task-metadata", Label: "ready", Note: s.identity.ID, Do: func() error {
		s.warnOfClashes()
		return task.MarkReady(s.checkout)
	}}
	// Saved work comes after the steps, which may write over it, and before the ensure commands, which may need it.
	return slices.Concat(
		include, s.inheritAction(), s.watch(slices.Concat(resources, steps)),
		s.returnAction(), s.identityAction(true), s.ensureActions(s.unasked), []verb.Action{done},
	), nil
}

func (s *setup) ensureActions(advisory bool) (actions []verb.Action) {
	for _, list := range []struct {
		kind     string
		commands []string
	}{{"repository-ensure", s.config.Repository.Ensure}, {"setup-ensure", s.config.Worktree.Ensure}} {
		for _, command := range list.commands {
			action := s.command(list.kind, fmt.Sprintf("ensure %d", len(actions)+1), command, "")
			action.Advisory = advisory
			actions = append(actions, action)
		}
	}
	return s.watch(actions)
}

func (s *setup) watch(commands []verb.Action) []verb.Action {
	return watchCommands(s.project, s.checkout, s.Warn, commands)
}

func (s *setup) stepActions() (actions []verb.Action, _ error) {
	journal, err := task.ReadJournal(s.checkout, s.config.Worktree.Steps)
	if err != nil {
		return nil, result.Errorf(result.ReadFailed, "cannot read the setup journal: %v", err).
			Hint("If every step may run again, delete it.", text.Command("rm", task.JournalPath(s.checkout)))
	}
	if s.settle != nil {
		if err := s.settle(journal); err != nil {
			return nil, err
		}
	}
	if step := journal.Unfinished(); step != nil && (!step.Failed || s.unasked) {
		return nil, s.howToSettle(step, result.Errorf(result.PreconditionFailed,
			"a setup step did not finish, and may have done part of its work: %s", step.Command))
	}
	for i := range journal.Steps {
		step := &journal.Steps[i]
		action := s.command("setup-step", fmt.Sprintf("step %d", i+1), step.Command, "")
		runStep := action.Do
		action.Do = func() error {
			step.State, step.Failed = task.Running, false
			if err := journal.Write(s.checkout); err != nil {
				return err
			}
			stepErr := runStep()
			step.Failed = stepErr != nil && s.ctx.Err() == nil
			if stepErr == nil {
				step.State = task.Completed
			}
			writeErr := journal.Write(s.checkout)
			return cmp.Or(stepErr, writeErr)
		}
		if step.State == task.Completed {
			action.Do, action.Note = nil, "already done: "+action.Note
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func (s *setup) howToSettle(step *task.Step, failure *result.Error) error {
	return failure.Hint("If it is safe to run again:", ours("setup", s.identity.ID, "--retry-step", step.ID)).
		Hint("If you have finished its work by hand:", ours("setup", s.identity.ID, "--mark-step-complete", step.ID))
}

func (s *setup) warnOfClashes() {
	warning := s.identity.DBWarning()
	if warning != "" && slices.ContainsFunc(s.config.Worktree.Resources, config.Resource.Managed) {
		s.Warn(warning)
	}
	checkouts, _ := s.project.Checkouts()
	for _, other := range checkouts {
		id, err := s.project.IdentityOf(other, s.config)
		if err == nil && other.GitDir != s.checkout.GitDir && id.Port() == s.identity.Port() {
			s.Warn(fmt.Sprintf(
				"%s has port %d too; to get another, set %s in this worktree's env file and run setup again",
				other.Path, id.Port(), identity.IDVariable))
		}
	}
}

// finishCheckout completes a checkout that a kill cut short, or that git was told to leave out.
func (s *setup) finishCheckout() error {
	if err := linkCryptKeys(s.project, s.checkout); err != nil {
		return err
	}
	return completeCheckout(s.untrusted.client(s.checkout), s.checkout, s.Warn)
}

func warnOfLackingHooks(p *project.Project, hooksDir string, checkout project.Checkout, warn func(string)) {
	if problem := hooks.Lacking(p, hooksDir, checkout); problem != nil {
		warn(problem.String())
	}
}
