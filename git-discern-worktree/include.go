package main

import (
	"path/filepath"

	"git-discern/git-discern-worktree/internal/env"
	"git-discern/git-discern-worktree/internal/include"
	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

const includeFile = include.FileName

// withheldFiles records what was not copied because git would have committed it. A later setup tries those again.
type withheldFiles struct {
	Version int      `json:"version"`
	Paths   []string `json:"paths"`
}

func withheldPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "include-withheld.json")
}

func writeWithheld(checkout project.Checkout, paths []string) error {
	if len(paths) == 0 {
		return record.Remove(withheldPath(checkout))
	}
	return record.Write(withheldPath(checkout), withheldFiles{record.Version, paths})
}

// includeAction copies the ignored files of the main checkout that .worktreeinclude names.
// A ready worktree gets only those that were withheld, so that a file which someone deleted stays away.
func (s *setup) includeAction() ([]verb.Action, error) {
	var only []string
	if task.IsReady(s.checkout) {
		withheld, _ := record.Read[withheldFiles](withheldPath(s.checkout))
		if withheld == nil || len(withheld.Paths) == 0 {
			return nil, nil
		}
		only = withheld.Paths
	}
	main, err := s.project.Main()
	if main == nil {
		return nil, err
	}
	var patterns string
	if s.includes != nil {
		patterns, err = s.includes()
	} else {
		patterns, err = readIfThere(filepath.Join(main.Path, includeFile))
	}
	if err != nil || patterns == "" {
		return nil, err
	}
	run := func() error {
		roots, err := checkoutRoots(s.project)
		if err != nil {
			return err
		}
		withheld, err := include.Copy{
			Main: main.Path, Worktree: s.checkout.Path, Checkouts: roots, Patterns: patterns, Only: only,
			EnvFiles: s.config.Worktree.EnvFiles, Adapt: envAdapter(main.Path, s.config.Worktree, s.identity),
			Note: s.Progress, Warn: s.Warn, Mend: mendCommand(s.project, s.identity.ID),
		}.Run(s.ctx)
		if err != nil {
			return err
		}
		return writeWithheld(s.checkout, withheld)
	}
	note := "the ignored files that " + includeFile + " names"
	return []verb.Action{{Kind: "env", Label: "include", Note: note, Do: run}}, nil
}

func checkoutRoots(p *project.Project) (roots []string, _ error) {
	checkouts, err := p.Checkouts()
	for _, checkout := range checkouts {
		roots = append(roots, checkout.Path)
	}
	return roots, err
}

// envAdapter keeps in a copied env file the identity keys that setup writes, or that a listed file refers to.
func envAdapter(main string, w config.Worktree, id identity.Identity) func(content string) string {
	needed := namesOf(exported(w, id))
	// A file that cannot be read refers to nothing.
	definitions, _ := envfile.Read(main, w.EnvFiles)
	for _, definition := range definitions {
		needed = append(needed, definition.References()...)
	}
	return func(content string) string { return env.Adapt(content, id.Variables(w.ResourceNames()), needed) }
}
