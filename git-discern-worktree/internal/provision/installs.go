package provision

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/config"
	"git-discern/lib/dev"
	"git-discern/lib/identity"
	"git-discern/lib/installed"
	"git-discern/lib/text"
)

// installSteps give the worktree the outputs of each install, in the order of the file.
func (s *Setup) installSteps(advisory bool) (steps []plan.Step) {
	for _, declared := range s.Worktree.Settings.Config.Worktree.Installs {
		effect := s.installOf(declared)
		command := effect.command.Command
		// Whether the command runs is decided only when the step has the checkout's files and the store's lock.
		note := "the outputs of " + command.Script
		steps = append(steps, plan.Step{
			Kind: "install", Label: command.Label, Note: note, Advisory: advisory, Effect: effect,
		})
	}
	return steps
}

// reinstallSteps are for after steps that may have written an install's inputs. They show only if one has.
func (s *Setup) reinstallSteps() (steps []plan.Step) {
	for _, declared := range s.Worktree.Settings.Config.Worktree.Installs {
		steps = append(steps, plan.Step{Unlisted: true, Effect: reinstall{s, declared}})
	}
	return steps
}

type reinstall struct {
	setup    *Setup
	declared config.Install
}

func (r reinstall) Apply(ctx context.Context) error {
	if state, err := installed.Inspect(r.setup.Worktree.Checkout, r.declared); err != nil || state.Current {
		return err
	}
	effect := r.setup.installOf(r.declared)
	step := plan.Step{
		Kind: "install", Label: effect.command.Command.Label, Note: "again, after the setup steps", Effect: effect,
	}
	return plan.Run(ctx, r.setup.runner, r.setup.watched([]plan.Step{step})...)
}

type runInstall struct {
	setup    *Setup
	declared config.Install
	command  commands.Guarded
}

func (s *Setup) installOf(declared config.Install) runInstall {
	command := s.shell.In(s.Worktree.Place(), "install "+declared.Name, declared.Run, "")
	command.Command.OutputPath = filepath.Join(s.Worktree.Checkout.StateDir(), "installed", declared.Name+".log")
	return runInstall{s, declared, command}
}

func (r runInstall) Apply(ctx context.Context) error {
	s, w := r.setup, r.setup.Worktree
	progress := func(message string) { s.runner.Progress("  " + message) }
	// Two installs at once in one folder would leave a mixture there, and in the store.
	if r.command.Command.EndLeftover() {
		progress("ended the install that a killed setup left running")
	}
	outcome, err := install.StoreOf(s.project, w.Settings.Config).Install(ctx, install.Job{
		Install: r.declared, Checkout: w.Checkout, Mode: s.installMode,
		HasTokens: r.command.Command.Script != r.declared.Run, OwnValues: w.ownValues(),
		IsTrusted: s.mayWriteStore, Run: r.command.Apply, Progress: progress,
	})
	if err != nil {
		return err
	}
	progress(outcome.String())
	if outcome.Way != install.Kept && len(dev.Running(w.Checkout)) > 0 {
		s.runner.Warn("the dev servers of " + w.Identity.ID + " still run on what was installed before. Run: " +
			text.Command("git", "discern", "dev", "restart", w.Checkout.Path))
	}
	isEarlier := func(other install.Outcome) bool { return other.Name == outcome.Name }
	s.Outcome.Installs = append(slices.DeleteFunc(s.Outcome.Installs, isEarlier), outcome)
	return nil
}

// ownValues are the names and URLs that an install can read from its environment, and that differ from task to task.
// A bare port is not among them, since any large package holds most numbers of five digits.
func (w Worktree) ownValues() []identity.Variable {
	id, another := w.Identity, identity.Identity{Slug: w.Identity.Slug}
	own := []identity.Variable{{Name: "database name", Value: id.DB()}, {Name: "handle", Value: id.Handle()}}
	for _, variable := range w.Settings.Config.Worktree.Env {
		value := id.Expand(variable.Value)
		if isNumber := strings.Trim(value, "0123456789") == ""; !isNumber && value != another.Expand(variable.Value) {
			own = append(own, identity.Variable{Name: variable.Name, Value: value})
		}
	}
	return own
}

// mayWriteStore asks of the commit too, since someone may have switched a trusted checkout to a stranger's branch.
// A temporary worktree has a commit of its own, which its maker vouches for.
func (s *Setup) mayWriteStore() bool {
	if w := s.Worktree; !w.Settings.Trusted() || w.Temporary {
		return w.Settings.Trusted()
	}
	foreign, err := trust.IsForeign(s.project, s.Worktree.Checkout.Head)
	return err == nil && !foreign
}
