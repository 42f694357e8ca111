package task

import (
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// ID is a checkout's id, or git's name for it made into one if its settings cannot be read.
func ID(p *project.Project, checkout project.Checkout) string {
	if c, err := p.ConfigOf(checkout); err == nil {
		if id, err := p.IdentityOf(checkout, c); err == nil {
			return id.ID
		}
	}
	return identity.IDFromGit(p.Config.Project.Slug, checkout.Name())
}

// Find returns the checkout that a user names by id, branch, path or the start of
// an id. The name "" or "." means the one that the user stands in.
//
// A path must be the checkout's root. Otherwise "docs", typed for the task
// docs-fix, would name whichever task one stands in.
func Find(p *project.Project, name string) (project.Checkout, error) {
	checkouts, err := p.Checkouts()
	if err != nil {
		return project.Checkout{}, err
	}
	var exact, partial []project.Checkout
	var ids []string
	path := project.Resolve(name)
	for _, checkout := range checkouts {
		if name == "" || name == "." {
			if checkout.GitDir == p.Here.GitDir {
				return checkout, nil
			}
			continue
		}
		id := ID(p, checkout)
		switch {
		case name == id || path == checkout.Path || checkout.Branch != "" && (name == checkout.Branch || name == git.Heads+checkout.Branch):
			exact = append(exact, checkout)
		case IsTemporary(checkout):
		case strings.HasPrefix(id, name):
			partial = append(partial, checkout)
		case !checkout.Main:
			ids = append(ids, id)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	if len(exact) == 0 {
		failure := result.Errorf(result.UnknownTarget, "no task is named %q", name)
		if len(ids) > 0 {
			failure.Hint("The nearest is "+text.Nearest(name, ids)+".", "")
		}
		return project.Checkout{}, failure.Hint("Name a task by its id, the start of its id, its branch or its path.", "git worktree list")
	}
	var candidates []string
	for _, checkout := range exact {
		candidates = append(candidates, "  "+ID(p, checkout)+"  "+checkout.Path)
	}
	slices.Sort(candidates)
	return project.Checkout{}, result.Errorf(result.Ambiguous, "%q could be any of:\n%s", name, strings.Join(candidates, "\n")).
		Hint("Give the whole id, or the path.", "")
}
