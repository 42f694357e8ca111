package provision

import (
	"context"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/env"
	"git-discern/git-discern-worktree/internal/include"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/envfile"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/task"
)

// withheldFiles records what was not copied because git would have committed it. A later setup tries those again.
type withheldFiles struct {
	Version int      `json:"version"`
	Paths   []string `json:"paths"`
}

const withheldFormat record.Format[withheldFiles] = 1

func withheldPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "include-withheld.json")
}

func writeWithheld(checkout project.Checkout, paths []string) error {
	if len(paths) == 0 {
		return withheldFormat.Remove(withheldPath(checkout))
	}
	return withheldFormat.Write(withheldPath(checkout), withheldFiles{withheldFormat.Version(), paths})
}

// includeSteps copy the ignored files of the main checkout that .worktreeinclude names.
// A ready worktree gets only those that were withheld, so that a file which someone deleted stays away.
func (s *Setup) includeSteps(opts Options) ([]plan.Step, error) {
	var only []string
	if task.IsReady(s.Worktree.Checkout) && !opts.leavesQuarantine {
		withheld, _ := withheldFormat.Read(withheldPath(s.Worktree.Checkout))
		if withheld == nil || len(withheld.Paths) == 0 {
			return nil, nil
		}
		only = withheld.Paths
	}
	main, err := s.project.Main()
	if main == nil {
		return nil, err
	}
	patterns, err := s.Worktree.Settings.IncludePatterns(main.Path)
	if err != nil || patterns == "" {
		return nil, err
	}
	return []plan.Step{{
		Kind: "env", Label: "include", Note: "the ignored files that " + include.FileName + " names",
		Effect: copyIncluded{setup: s, main: main.Path, patterns: patterns, only: only},
	}}, nil
}

type copyIncluded struct {
	setup          *Setup
	main, patterns string
	only           []string
}

func (c copyIncluded) Apply(ctx context.Context) error {
	s, w := c.setup, c.setup.Worktree
	checkouts, err := s.project.Checkouts()
	if err != nil {
		return err
	}
	var roots []string
	for _, checkout := range checkouts {
		roots = append(roots, checkout.Path)
	}
	withheld, err := include.Copy{
		Main: c.main, Worktree: w.Checkout.Path, Checkouts: roots, Patterns: c.patterns, Only: c.only,
		EnvFiles: w.Settings.Config.Worktree.EnvFiles, Adapt: w.envAdapter(c.main),
		Note: s.runner.Progress, Warn: s.runner.Warn, Mend: s.ignoreCommand,
	}.Run(ctx)
	if err != nil {
		return err
	}
	return writeWithheld(w.Checkout, withheld)
}

// envAdapter keeps in a copied env file the identity keys that setup writes, or that a listed file refers to.
func (w Worktree) envAdapter(main string) func(content string) string {
	c, needed := w.Settings.Config.Worktree, namesOf(w.exported())
	// A file that cannot be read refers to nothing.
	definitions, _ := envfile.Read(main, c.EnvFiles)
	for _, definition := range definitions {
		needed = append(needed, definition.References()...)
	}
	return func(content string) string {
		return env.Adapt(content, w.Identity.Variables(c.ResourceNames()), needed)
	}
}
