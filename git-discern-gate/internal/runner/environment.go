package runner

import (
	"os"
	"slices"
	"strings"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// environment is what every job of a run gets.
type environment struct {
	entries []string
	// inherited is the part of our own environment that jobs get: nothing of another checkout's.
	inherited project.Environment
	// identity has the values of [worktree.env] too.
	identity []identity.Variable
	ci       string
}

func newEnvironment(s *checkout.State, spawnedBy string) (environment, error) {
	id, err := s.Identity()
	if err != nil {
		return environment{}, err
	}
	variables, err := task.Variables(s.Project, id)
	if err != nil {
		return environment{}, err
	}
	e := environment{inherited: s.Environment(), identity: variables, ci: valueOfCI()}
	e.entries = slices.Concat(e.inherited.Variables, e.identityEntries(), []string{"CI=" + e.ci, spawnedBy})
	return e, nil
}

// valueOfCI is 1, which keeps test runners out of their watch mode. The caller's own value wins, even
// an empty one, since some tools reject 1 and others turn warnings into errors under it.
func valueOfCI() string {
	if callers, isSet := os.LookupEnv("CI"); isSet {
		return callers
	}
	return "1"
}

func (e environment) identityEntries() (entries []string) {
	for _, variable := range e.identity {
		entries = append(entries, variable.Name+"="+variable.Value)
	}
	return entries
}

func (e environment) of(j plan.Job) []string {
	if j.NeedsSlot() {
		return slices.Concat(e.entries, []string{slotVariable + "=1"})
	}
	return e.entries
}

// envCommand begins a shell command that turns the user's environment into that of a job. Without
// it, a test could run another checkout's code, or go to that checkout's port or database.
func (e environment) envCommand() string {
	identity := text.Command(e.identityEntries()...)
	// The short form is split into words by the shell, so it does only for values that need no quotes.
	if identity == strings.Join(e.identityEntries(), " ") && verb.Installed("identity") {
		identity = "$(git discern identity --env)"
	}
	env := text.Command(append([]string{"env"}, e.inherited.EnvArguments...)...)
	return env + " " + identity + " " + text.Command("CI="+e.ci)
}

// Environment is that of a job, for a command of the project's that is no part of a plan.
// Without a checkout, it is what any new worktree's jobs would inherit.
func Environment(s *checkout.State, caller Caller) ([]string, error) {
	if !s.HasFiles() {
		return append(s.Isolate(project.Environ(), "/").Variables, "CI="+valueOfCI()), nil
	}
	e, err := newEnvironment(s, caller.SpawnedBy)
	return e.entries, err
}
