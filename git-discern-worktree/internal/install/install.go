// Package install runs a project's installs once per repository: a checkout keeps the
// outputs that it has, or gets a copy from the store, and only otherwise runs the command.
package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/installed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Mode says how much a job may take from earlier runs.
type Mode int

// The modes.
const (
	// Reuse takes all that it can.
	Reuse Mode = iota
	// Prove runs the command, to show that it works.
	Prove
	// Renew runs the command, and replaces what the store has.
	Renew
)

// Job is one install in one checkout.
type Job struct {
	Install  config.Install
	Checkout project.Checkout
	Mode     Mode
	// HasTokens is true if the command differs from task to task, and so may its outputs.
	HasTokens bool
	// OwnValues are variables that no other task has. Outputs that hold one would lead a copy to this task's resources.
	OwnValues []identity.Variable
	// IsTrusted says whether the outputs may go into the store, from which they reach every other task.
	// It is asked only if the command has to run.
	IsTrusted func() bool
	Run       func(context.Context) error
	Progress  func(string)
}

// Way is how a checkout came by its outputs.
type Way string

// The ways. Cloned is a copy by reflink, which takes no room.
const (
	Kept   Way = "kept"
	Cloned Way = "cloned"
	Copied Way = "copied"
	Ran    Way = "ran"
)

// Outcome is what became of a Job.
type Outcome struct {
	Name   string `json:"name"`
	Way    Way    `json:"way"`
	Reason string `json:"reason"`
	// Stored is true if this run put its outputs into the store.
	Stored bool `json:"stored"`
}

func (o Outcome) String() string { return string(o.Way) + ", since " + o.Reason }

const (
	unchanged = "its inputs have not changed"
	inStore   = "the store has the outputs for these inputs"
	notStored = "the store had no outputs for these inputs"
	notShared = "; they are not shared: "
)

// Caches are the patterns of the ignored paths that a removal may delete: the declared ones, and installs' outputs.
func Caches(c *config.Config) []string {
	patterns := slices.Clone(c.Worktree.Caches)
	for _, install := range c.Worktree.Installs {
		for _, output := range install.Outputs {
			// Without the slash, *.egg-info would match at any depth.
			patterns = append(patterns, "/"+output)
		}
	}
	return patterns
}

// Install gives the checkout its outputs. The caller keeps other runs off that checkout.
func (s Store) Install(ctx context.Context, j Job) (Outcome, error) {
	state, err := installed.Inspect(j.Checkout, j.Install)
	if err != nil {
		return Outcome{}, err
	}
	if state.Current && len(state.Inputs) > 0 && j.Mode == Reuse {
		s.touch(state.Key)
		return Outcome{Name: j.Install.Name, Way: Kept, Reason: unchanged}, nil
	}
	reason, err := s.reasonToBypass(j, state)
	if err != nil {
		return Outcome{}, err
	}
	if reason == "" {
		return s.replace(ctx, j, state)
	}
	if err := s.requireOwnOutputs(j, state); err != nil {
		return Outcome{}, err
	}
	_, err = j.runAndStamp(ctx)
	return j.ran(reason), err
}

func (j Job) ran(reason string) Outcome {
	return Outcome{Name: j.Install.Name, Way: Ran, Reason: reason}
}

// reasonToBypass is empty if the store may be used. Otherwise the command runs over whatever the checkout has.
func (s Store) reasonToBypass(j Job, state installed.State) (string, error) {
	switch {
	case len(state.Inputs) == 0:
		return "none of its inputs exists", nil
	case s.limit == 0:
		return "the store is turned off", nil
	case j.HasTokens:
		return "its command has tokens, and so is this task's alone", nil
	case len(state.Outputs) == 0:
		return "", nil
	case j.Checkout.Main || !state.Stamped && j.Mode != Renew:
		return state.Outputs[0] + " was there already, and is not setup's to delete", nil
	}
	for _, output := range state.Outputs {
		if found := inventory.RepositoriesAndMounts(filepath.Join(j.Checkout.Path, output)); len(found) > 0 {
			return filepath.Join(output, found[0]) + " is a repository or a mount, and is not setup's to delete", nil
		}
	}
	return j.reasonNotIgnored(state.Outputs)
}

// reasonNotIgnored is empty if git would commit nothing of the outputs.
func (j Job) reasonNotIgnored(outputs []string) (string, error) {
	sources, err := git.Client{Dir: j.Checkout.Path}.Unignored(outputs...)
	if len(sources) > 0 {
		return "git does not ignore " + sources[0], nil
	}
	return "", err
}

// requireOwnOutputs refuses to install through a link that somebody made to share outputs. A link that has been
// there since an earlier install may be the command's own, and is let through unless it leads to another checkout.
func (s Store) requireOwnOutputs(j Job, state installed.State) error {
	for _, output := range state.Outputs {
		path := filepath.Join(j.Checkout.Path, output)
		target := project.Resolve(path)
		if j.Checkout.Main || project.Within(j.Checkout.Path, target) {
			continue
		}
		checkouts, err := s.project.Checkouts()
		if err != nil {
			return err
		}
		holdsTarget := func(other project.Checkout) bool { return project.Within(other.Path, target) }
		if !state.Stamped || slices.ContainsFunc(checkouts, holdsTarget) {
			const problem = "%s is a link to %s, which install %s would write over"
			return result.Errorf(result.PreconditionFailed, problem, output, target, j.Install.Name).
				Hint("Remove the link, and whatever makes it.", text.Command("rm", path))
		}
	}
	return nil
}

// replace deletes the outputs that are out of date, and gets new ones. A command that ran over them could
// leave a package that the lockfile has dropped, or pass someone's edit on to the store.
func (s Store) replace(ctx context.Context, j Job, state installed.State) (Outcome, error) {
	if err := j.clear(state.Outputs); err != nil {
		return Outcome{}, err
	}
	found, held, err := s.claim(ctx, state.Key, func() { j.Progress("waiting for another task's install") })
	if err != nil {
		return Outcome{}, err
	}
	defer held.Close()
	reason := notStored
	switch hasFiles := found != nil && found.Unshareable == ""; {
	case j.Mode == Renew:
		reason = "--reinstall was given"
	case j.Mode == Prove:
		reason = "a probe must show that the command works"
		if hasFiles {
			held.Close()
			_, err := j.runAndStamp(ctx)
			return j.ran(reason), err
		}
	case hasFiles:
		outcome, err := s.restore(ctx, j, found)
		if err == nil || ctx.Err() != nil {
			return outcome, err
		}
		if err := j.clear(found.Outputs); err != nil {
			return Outcome{}, err
		}
		reason = "the copy from the store failed: " + err.Error()
	}
	trusted := j.IsTrusted()
	if found != nil || !trusted {
		// Others wait only for a run that is likely to give them outputs.
		held.Close()
	}
	if !trusted {
		_, err := j.runAndStamp(ctx)
		return j.ran(reason + notShared + "only the trunk and trusted tasks write to the store"), err
	}
	return s.runAndShare(ctx, j, state.Key, held, reason)
}

func (j Job) clear(outputs []string) error {
	if err := installed.Stamp(j.Checkout, j.Install, ""); err != nil {
		return err
	}
	for _, output := range outputs {
		if !isReachable(j.Checkout.Path, output) {
			continue
		}
		if err := files.RemoveAll(filepath.Join(j.Checkout.Path, output)); err != nil {
			return err
		}
	}
	return nil
}

// isReachable is false if a link leads to the path's folder, and so perhaps out of the checkout.
func isReachable(root, path string) bool {
	for folder := filepath.Dir(path); folder != "."; folder = filepath.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(root, folder)); err == nil && !info.IsDir() {
			return false
		}
	}
	return true
}

func (s Store) restore(ctx context.Context, j Job, found *entry) (Outcome, error) {
	s.touch(found.key)
	reflinked, err := s.copyOut(ctx, found, j.Checkout.Path)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Name: j.Install.Name, Way: Copied, Reason: inStore}
	if reflinked {
		outcome.Way = Cloned
	}
	return outcome, installed.Stamp(j.Checkout, j.Install, found.key)
}

// runAndStamp goes by the key as it is afterwards, since some commands rewrite their lockfile.
func (j Job) runAndStamp(ctx context.Context) (after installed.State, err error) {
	if err := installed.Stamp(j.Checkout, j.Install, ""); err != nil {
		return after, err
	}
	if err := j.Run(ctx); err != nil {
		return after, err
	}
	if after, err = installed.Inspect(j.Checkout, j.Install); err != nil {
		return after, err
	}
	return after, installed.Stamp(j.Checkout, j.Install, after.Key)
}
