// Package adopt takes a project through setup in its main checkout: begin commits a config on a
// branch, done proves it, and accept lands it. Each of them plans its steps as data, and the
// caller then shows the plan or has Do carry it out, step by step.
package adopt

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-setup/internal/commits"
	"git-discern/git-discern-setup/internal/doctor"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// The slugs that only this verb has.
const (
	slugNotMainCheckout result.Slug = "not_main_checkout"
	slugNotOnTrunk      result.Slug = "not_on_trunk"
)

// Step is one step of a plan.
type Step struct {
	// Label says which step it is, and is its name in the result. Kind and Note describe it.
	Kind, Label, Note string
	Skipped           bool
	// The failure of an advisory step is a warning.
	Advisory bool
}

// The labels of the steps.
const (
	stepSwitch  = "switch"
	stepCommit  = "commit"
	stepResume  = "resume"
	stepRefresh = "refresh"
	stepDoctor  = "doctor"
	stepMarker  = "marker"
	stepProbe   = "worktree_probe"
	stepEnsure  = "ensure"
	stepGate    = "gate"
	stepAccept  = "accept"
	stepDelete  = "delete"
)

// Tools are what the steps need from the command that runs them.
type Tools struct {
	Warn func(string)
	// Spawn runs another verb in a folder, and returns its envelope. If that is not ok, the error is the verb's own.
	Spawn func(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error)
	// Examine runs doctor's checks.
	Examine func(*project.Project) []doctor.Check
	// NoVerify has git skip the commit hooks.
	NoVerify bool
}

// Checkout is the main checkout, as it was last observed.
type Checkout struct {
	state.State
	tools Tools
}

// RequireMain refuses a checkout that setup cannot switch to another branch.
func RequireMain(p *project.Project) error {
	main, err := p.Main()
	switch {
	case err != nil:
		return err
	case main == nil || main.GitDir != p.CommonDir:
		// In a bare layout the main checkout is whichever holds the trunk, so a switch would leave none.
		return result.Errorf(slugNotMainCheckout, "setup needs the main checkout of a repository that is not bare").
			Hint("In the trunk's worktree, write the config by hand, commit it, and run worktree probe. "+
				"This prints one to start from.", state.SetupCommand("begin", "--print"))
	case !p.Here.Main:
		return result.Errorf(slugNotMainCheckout, "setup happens in the main checkout, and this is a task's worktree").
			Hint("See how it stands there.", main.GitCommand("discern", "setup"))
	}
	if stopped := p.Here.Stopped().Kind; stopped != "" {
		return result.Errorf(result.PreconditionFailed, "this checkout is in the middle of a git %s", stopped).
			Hint("Finish or abort that first.", "git status")
	}
	return nil
}

// Open observes a checkout that RequireMain has let pass.
func Open(p *project.Project, tools Tools) (*Checkout, error) {
	observed, err := state.Observe(p)
	return &Checkout{observed, tools}, err
}

// Reload observes the checkout again, with its config, after a change to it.
func (c *Checkout) Reload() error {
	p, err := project.Open(c.root())
	if err != nil {
		return err
	}
	observed, err := state.Observe(p)
	if err == nil {
		c.State = observed
	}
	return err
}

func (c *Checkout) root() string { return c.Project.Here.Path }

func (c *Checkout) writer() commits.Writer {
	return commits.Writer{Root: c.root(), Git: c.Project.Git, NoVerify: c.tools.NoVerify, Warn: c.tools.Warn}
}

// requireClean refuses uncommitted changes to any path but the given ones.
func (c *Checkout) requireClean(because string, except ...string) error {
	paths := slices.DeleteFunc(git.Paths(c.Changes), func(path string) bool { return slices.Contains(except, path) })
	if len(paths) == 0 {
		return nil
	}
	const problem = "the main checkout must be clean, since %s; uncommitted: %s"
	return result.Errorf(result.DirtyWorktree, problem, because, text.List(paths, 6)).
		Hint("Commit those files, ignore them, or move them away.", "git status")
}

// notNextStep refuses a command that is not setup's next step, and names the one that is.
func (c *Checkout) notNextStep(message string) error {
	failure := result.Errorf(result.PreconditionFailed, "%s", message)
	if c.Progress.Phase == adoption.InProgress {
		failure.Slug = result.SetupUnfinished
	}
	failure.Hints = c.Next()
	return failure
}

// hasEnsure reports whether runEnsure has anything to run.
func (c *Checkout) hasEnsure() bool {
	return len(c.Project.Config.Worktree.Installs)+len(c.Project.Config.Repository.Ensure) > 0
}

// runEnsure runs the installs and [repository].ensure in the main checkout.
func (c *Checkout) runEnsure(ctx context.Context) error {
	_, err := c.tools.Spawn(ctx, c.root(), "worktree", "ensure", "--landed")
	return err
}
