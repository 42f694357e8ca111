// Package provision brings a worktree to the state that its config describes: its ignored files, env values,
// installs, resources, one-time steps and ensure commands. Setup.Steps has their order.
package provision

import (
	"context"
	"fmt"
	"slices"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Provisioner sets up the worktrees of one project.
type Provisioner struct {
	Project   *project.Project
	Runner    plan.Runner
	Shell     commands.Shell
	Resources resources.Manager
	// InstallMode says whether installs may be skipped or copied.
	InstallMode install.Mode
}

// Worktree is what to set up. It need not exist while its steps are planned.
type Worktree struct {
	Checkout project.Checkout
	Settings trust.Settings
	Identity identity.Identity
	// Temporary is true for a verb's scratch space, such as a probe.
	Temporary bool
	// Saved is the work of a removed task that is to come back into the worktree, or nil.
	Saved *recovery.Record
}

// Place is the worktree as its commands see it.
func (w Worktree) Place() commands.Place {
	return commands.Place{Checkout: w.Checkout, Identity: w.Identity, Config: w.Settings.Config}
}

// Outcome is what a setup has to report. Its fields are part of the results of start and setup.
type Outcome struct {
	trust.Summary
	Installs []install.Outcome `json:"installs,omitempty"`
}

// Setup plans the steps for one worktree. A step that has something to report writes it to Outcome.
type Setup struct {
	Worktree Worktree
	Outcome  Outcome

	project     *project.Project
	runner      plan.Runner
	shell       commands.Shell
	resources   resources.Manager
	installMode install.Mode
	// triedSaved is set once the step that brings saved work back has begun.
	triedSaved bool
}

// For begins the setup of a worktree.
func (p Provisioner) For(w Worktree) *Setup {
	return &Setup{
		Worktree: w, Outcome: Outcome{Summary: w.Settings.Summary},
		project: p.Project, runner: p.Runner, shell: p.Shell, resources: p.Resources, installMode: p.InstallMode,
	}
}

// Open begins the setup of a worktree that exists, by the settings that it is trusted with.
func (p Provisioner) Open(checkout project.Checkout) (*Setup, error) {
	settings, err := trust.Read(p.Project, checkout)
	if err != nil {
		return nil, err
	}
	return p.openWith(checkout, settings)
}

// OpenAs is Open for a caller that has itself decided whether the worktree is trusted.
func (p Provisioner) OpenAs(checkout project.Checkout, untrusted bool) (*Setup, error) {
	settings, err := trust.Assume(p.Project, checkout, untrusted)
	if err != nil {
		return nil, err
	}
	return p.openWith(checkout, settings)
}

func (p Provisioner) openWith(checkout project.Checkout, settings trust.Settings) (*Setup, error) {
	id, err := settings.Identity(p.Project, checkout)
	if err != nil {
		return nil, err
	}
	w := Worktree{Checkout: checkout, Settings: settings, Identity: id, Temporary: task.IsTemporary(checkout)}
	return p.For(w), nil
}

// Options vary the steps of a setup.
type Options struct {
	// Automatic is set when a git hook or an agent's start-up runs setup, and not a person.
	// It replays no failed step, and a failed ensure command is only a warning.
	Automatic bool
	// Retry and MarkComplete each name an unfinished one-time step, and say what is to become of it.
	Retry, MarkComplete string

	// newSettings makes a ready worktree run the one-time steps that it has not run yet.
	newSettings bool
	// leavesQuarantine makes a ready worktree get the ignored files that it has so far been denied.
	leavesQuarantine bool
	// preparation comes before any other step that is listed.
	preparation []plan.Step
}

// Steps lists what is left to do. For a ready worktree that is no one-time step.
func (s *Setup) Steps(opts Options) ([]plan.Step, error) {
	// A task that comes back must get its work first, and a worktree in which to set another id.
	checkNamesLate := s.Worktree.Saved != nil
	resourceSteps, err := s.resources.CreateSteps(s.Worktree.Place(), checkNamesLate)
	if err != nil {
		return nil, err
	}
	includes, err := s.includeSteps(opts)
	if err != nil {
		return nil, err
	}
	if task.IsReady(s.Worktree.Checkout) && !opts.newSettings {
		return slices.Concat(
			opts.preparation, includes, s.savedWorkSteps(), s.inheritSteps(), s.exportForInstalls(true),
			s.watched(slices.Concat(s.installSteps(s.installMode == install.Reuse), resourceSteps)),
			s.exportSteps(true), s.worktreeEnsureSteps(true),
		), nil
	}
	journal, verdict, err := s.readJournal(opts)
	if err != nil {
		return nil, err
	}
	oneTime := s.oneTimeSteps(journal)
	if len(oneTime) > 0 {
		// A step may need the values, and may also replace the file that holds them.
		oneTime = slices.Concat(s.exportSteps(false), oneTime, s.inheritSteps())
	}
	var again []plan.Step
	if len(oneTime) > 0 || s.Worktree.Saved != nil {
		again = s.reinstallSteps()
	}
	ready := plan.Step{Kind: "task-metadata", Label: "ready", Note: s.Worktree.Identity.ID, Effect: markReady{s}}
	return slices.Concat(
		verdict,
		opts.preparation,
		includes,
		s.inheritSteps(),
		s.exportForInstalls(len(oneTime) == 0 && s.Worktree.Saved == nil),
		s.watched(slices.Concat(s.installSteps(false), resourceSteps, oneTime)),
		// One-time steps may write over saved work, and ensure commands may need it.
		s.savedWorkSteps(),
		s.exportSteps(true),
		again,
		s.worktreeEnsureSteps(opts.Automatic),
		s.settleSteps(),
		[]plan.Step{ready},
	), nil
}

// settleSteps are for a worktree that status will look at again and again.
func (s *Setup) settleSteps() []plan.Step {
	if s.Worktree.Temporary {
		return nil
	}
	return []plan.Step{s.TrackedFiles().SettleStep()}
}

// EnsureSteps make a worktree fit files that have changed, as by a merge: its values of [worktree.env],
// its installs, and its ensure commands.
func (s *Setup) EnsureSteps(advisory bool) (steps []plan.Step) {
	if len(s.Worktree.Settings.Config.Worktree.Env) > 0 {
		steps = s.exportSteps(true)
	}
	for i := range steps {
		steps[i].Advisory = advisory
	}
	return slices.Concat(steps, s.watched(s.installSteps(advisory)), s.worktreeEnsureSteps(advisory))
}

// RepositoryEnsureSteps are for the checkout that holds the trunk, which has no worktree's commands to run.
func (s *Setup) RepositoryEnsureSteps() []plan.Step {
	return slices.Concat(s.watched(s.installSteps(false)), s.ensureSteps(nil, false))
}

// InstallSteps bring the installs up to date. The ensure commands follow, since they may add to the outputs.
func (s *Setup) InstallSteps() []plan.Step {
	if s.Worktree.Checkout.Main {
		return s.RepositoryEnsureSteps()
	}
	return slices.Concat(s.watched(s.installSteps(false)), s.worktreeEnsureSteps(false))
}

// worktreeEnsureSteps run the repository's ensure commands, and then the worktree's.
func (s *Setup) worktreeEnsureSteps(advisory bool) []plan.Step {
	return s.ensureSteps(s.Worktree.Settings.Config.Worktree.Ensure, advisory)
}

func (s *Setup) ensureSteps(worktreeCommands []string, advisory bool) (steps []plan.Step) {
	add := func(kind string, configured []string) {
		for _, command := range configured {
			run := s.shell.In(s.Worktree.Place(), fmt.Sprintf("ensure %d", len(steps)+1), command, "")
			steps = append(steps, plan.Step{
				Kind: kind, Label: run.Command.Label, Note: run.Command.Script, Advisory: advisory, Effect: run,
			})
		}
	}
	add("repository-ensure", s.Worktree.Settings.Config.Repository.Ensure)
	add("setup-ensure", worktreeCommands)
	return s.watched(steps)
}

// markReady is the last step. It warns first of names that the worktree shares with another.
type markReady struct{ setup *Setup }

func (m markReady) Apply(context.Context) error {
	s, w := m.setup, m.setup.Worktree
	warning := w.Identity.DBWarning()
	if warning != "" && slices.ContainsFunc(w.Settings.Config.Worktree.Resources, config.Resource.Managed) {
		s.runner.Warn(warning)
	}
	s.warnOfSharedPorts()
	return task.MarkReady(w.Checkout)
}

func (s *Setup) warnOfSharedPorts() {
	w := s.Worktree
	names := naming.PortNames(w.Settings.Config)
	own := naming.Ports(w.Identity, names)
	checkouts, _ := s.project.Checkouts()
	for _, other := range checkouts {
		id, err := s.project.IdentityOf(other, w.Settings.Config)
		if err != nil || other.GitDir == w.Checkout.GitDir {
			continue
		}
		for _, port := range naming.Ports(id, names) {
			if slices.Contains(own, port) {
				s.runner.Warn(fmt.Sprintf(
					"%s has port %d too; to get another, set %s in this worktree's env file and run setup again",
					other.Path, port, identity.IDVariable))
			}
		}
	}
}
