// Package commands runs commands in a worktree, with its tokens replaced and its identity in the environment.
package commands

import (
	"context"
	"os"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/text"
)

// Command is a script for sh.
type Command struct {
	// Label names the command in a failure.
	Label       string
	Script, Dir string
	// Env adds to what the command inherits.
	Env []string
	// ShowsOutput is for a git hook. Any other command's output is shown only if it fails or is interrupted.
	ShowsOutput bool
	// OutputPath, if set, is the file that takes the output while the command runs. EndLeftover needs it.
	OutputPath string
}

// Shell runs the commands of one project.
type Shell struct {
	Project  *project.Project
	Reporter plan.Reporter
	// SpawnedBy is the environment entry that marks a child's runs as part of this one.
	SpawnedBy string
}

// Run waits for the command.
func (s Shell) Run(ctx context.Context, c Command) error {
	output, done, err := c.openOutput()
	if err != nil {
		return err
	}
	defer done()

	inherited := s.Project.Isolate(project.Environ(), c.Dir)
	env := slices.Concat(inherited.Variables, c.Env, []string{s.SpawnedBy})
	err = shell.Command{Script: c.Script, Dir: c.Dir, Env: env, Output: output, Started: c.recordGroup}.Run(ctx)
	// The command may itself have linked or copied a virtualenv.
	if warning := s.Project.Isolate(nil, c.Dir).Warning; warning != "" {
		s.Reporter.Warn(warning)
	}
	if err != nil {
		return s.explain(c, err, inherited, output)
	}
	if !c.ShowsOutput {
		return nil
	}
	if printed, _ := shell.Tail(output); strings.TrimSpace(printed) != "" {
		s.Reporter.Progress(strings.TrimRight(printed, "\r\n"))
	}
	return nil
}

func (s Shell) explain(c Command, cause error, inherited project.Environment, output *os.File) error {
	script := c.Script
	if len(inherited.EnvArguments) > 0 {
		// Pasted as it is, an install would go into the other checkout's virtualenv.
		script = text.Command(slices.Concat([]string{"env"}, inherited.EnvArguments, []string{"sh", "-c", script})...)
	}
	reproduce := text.Command("cd", c.Dir) + " && " + script
	diagnostic := result.Diagnostic{Tool: c.Label, Severity: "error", Message: cause.Error(), ReproduceCmd: reproduce}
	diagnostic.Output, diagnostic.Truncated = shell.Tail(output)
	if inherited.Dropped != "" {
		// A warning, since the failure of an advisory step shows no hints.
		s.Reporter.Warn(inherited.Dropped)
	}
	failure := result.Errorf(result.ApplyFailed, "%s failed with %w: %s", c.Label, cause, c.Script)
	failure.Diagnostics = []result.Diagnostic{diagnostic}
	return failure
}

// Guarded is a command in a worktree that cannot leave the shared git hooks pointing at that worktree.
type Guarded struct {
	Shell    Shell
	Checkout project.Checkout
	Command  Command
}

// Apply runs the command.
func (g Guarded) Apply(ctx context.Context) error {
	guard := hooks.NewGuard(g.Shell.Project, g.Checkout)
	defer guard.Tidy(g.Shell.Reporter.Warn)
	return g.Shell.Run(ctx, g.Command)
}
