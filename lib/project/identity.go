package project

import (
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// defaultSlug goes by the repository's folder. That is the main checkout's in the
// usual layout, and in any layout the one name that all checkouts can see.
func defaultSlug(commonDir string) string {
	name := filepath.Base(commonDir)
	if name == ".git" || name == ".bare" {
		name = filepath.Base(filepath.Dir(commonDir))
	}
	return identity.SlugFromFolder(strings.TrimSuffix(name, ".git"))
}

// Identity is the identity of Here. DISCERN_WORKTREE_ID in the environment
// counts only if that is the linked worktree in which the process stands.
func (p *Project) Identity() (identity.Identity, error) {
	value := strings.TrimSpace(os.Getenv(identity.IDVariable))
	if value == "" || p.Here.Main || !p.standsHere() {
		return p.IdentityOf(p.Here, p.Config)
	}
	id, err := identity.IDFromOverride(value)
	if err != nil {
		failure := result.Errorf(result.IdentityFailed, "%s in the environment: %v", identity.IDVariable, err)
		advice := "Correct the variable, or do without it."
		return identity.Identity{}, failure.Hint(advice, "unset "+identity.IDVariable)
	}
	return identity.OfTask(p.Config.Project.Slug, p.Config.Repository.BranchPrefix, id), nil
}

func (p *Project) standsHere() bool {
	if !p.addressed {
		return true
	}
	caller, err := locateCaller()
	return err == nil && caller.gitDir == p.Here.GitDir
}

// IdentityOf is the identity that a checkout has for everyone, under its config.
func (p *Project) IdentityOf(checkout Checkout, c *config.Config) (identity.Identity, error) {
	slug := c.Project.Slug
	if checkout.Main {
		trunk, err := p.RequireTrunk()
		return identity.OfMain(slug, trunk), err
	}
	env, err := envfile.Read(checkout.Path, c.Worktree.EnvFiles)
	if err != nil {
		return identity.Identity{}, err
	}
	id := identity.IDFromGit(slug, checkout.Name())
	if override := env[identity.IDVariable]; strings.TrimSpace(override.Value) != "" {
		if id, err = identity.IDFromOverride(strings.TrimSpace(override.Value)); err != nil {
			file := filepath.Join(checkout.Path, override.File)
			failure := result.Errorf(result.IdentityFailed, "%s in %s: %v", identity.IDVariable, file, err)
			derived := identity.IDFromGit(slug, checkout.Name())
			advice := "Without that line, the id is " + derived + ". Change it, or delete it."
			return identity.Identity{}, failure.Hint(advice, text.Command("git", "config", "--edit", "--file", file))
		}
	}
	return identity.OfTask(slug, c.Repository.BranchPrefix, id), nil
}
