package task

import (
	"cmp"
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

// Names are what a user may call a task by, be it live, parked or removed. Any but ID may be empty.
type Names struct{ ID, Branch, Path, Title string }

// Match returns the indexes of the tasks that name fits best. It tries in turn a whole id,
// branch or path, the start of an id, a title, and any part of an id.
//
// A path must be the checkout's root. Otherwise "docs", typed for the task
// docs-fix, would name whichever task one stands in.
func Match(name string, tasks []Names) (found []int) {
	if name == "" {
		return nil
	}
	path := project.Resolve(name)
	for _, fits := range []func(Names) bool{
		func(t Names) bool {
			return t.ID == name || t.Path == path || t.Branch != "" && isBranch(name, t.Branch)
		},
		func(t Names) bool { return strings.HasPrefix(t.ID, name) },
		func(t Names) bool { return strings.EqualFold(t.Title, name) },
		func(t Names) bool { return strings.Contains(t.ID, strings.ToLower(name)) },
	} {
		// Of several that fit, one whose title it is wins: "fix" means that task, and not also fix-login.
		var titled []int
		for i, task := range tasks {
			if !fits(task) {
				continue
			}
			found = append(found, i)
			if strings.EqualFold(task.Title, name) {
				titled = append(titled, i)
			}
		}
		if len(titled) > 0 {
			return titled
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func isBranch(name, branch string) bool { return name == branch || name == git.Heads+branch }

// Find returns the checkout that a user names, by the rules of Match. The name "" or "."
// means the one that the user stands in.
func Find(p *project.Project, name string) (project.Checkout, error) {
	all, err := p.Checkouts()
	if err != nil {
		return project.Checkout{}, err
	}
	here := slices.IndexFunc(all, func(c project.Checkout) bool { return c.GitDir == p.Here.GitDir })
	if here >= 0 && (name == "" || name == ".") {
		return all[here], nil
	}
	var checkouts []project.Checkout
	var names []Names
	path := project.Resolve(name)
	for _, checkout := range all {
		id := ID(p, checkout)
		whole := name == id || path == checkout.Path || checkout.Branch != "" && isBranch(name, checkout.Branch)
		// A stray part of a word must reach neither the main checkout nor another verb's scratch space.
		if !whole && (IsTemporary(checkout) || checkout.Main && !strings.HasPrefix(id, name)) {
			continue
		}
		metadata, _ := ReadMetadata(checkout)
		checkouts = append(checkouts, checkout)
		names = append(names, Names{id, checkout.Branch, checkout.Path, metadata.Title})
	}
	found := Match(name, names)
	switch len(found) {
	case 0:
		return project.Checkout{}, cmp.Or(explainParked(p, name, all), unknown(name, names))
	case 1:
		return checkouts[found[0]], nil
	}
	var candidates []string
	for _, i := range found {
		candidates = append(candidates, "  "+names[i].ID+"  "+names[i].Path)
	}
	slices.Sort(candidates)
	failure := result.Errorf(result.Ambiguous, "%q could be any of:\n%s", name, strings.Join(candidates, "\n"))
	return project.Checkout{}, failure.Hint("Give the whole id, or the path.", "")
}

// explainParked is nil unless name fits one parked task.
func explainParked(p *project.Project, name string, checkouts []project.Checkout) error {
	// A record that cannot be read only makes the error less helpful.
	parked, _ := ListParked(p, func(branch string) bool {
		return !slices.ContainsFunc(checkouts, func(c project.Checkout) bool { return c.Branch == branch })
	})
	var names []Names
	for _, task := range parked {
		names = append(names, Names{ID: task.ID, Branch: task.Branch, Title: task.Task.Title})
	}
	found := Match(name, names)
	if len(found) != 1 {
		return nil
	}
	id := names[found[0]].ID
	return result.Errorf(result.UnknownTarget, "%s is parked, and has no worktree", id).
		Hint("Resume it first.", text.Command("git", "discern", "start", "--from", id))
}

func unknown(name string, tasks []Names) error {
	failure := result.Errorf(result.UnknownTarget, "no task is named %q", name)
	for _, task := range tasks {
		// People type the start of an id, without its random end.
		start := task.ID[:min(len(task.ID), len(name))]
		if text.Near(name, []string{task.ID, start, task.Title}) != "" {
			failure.Hint("The nearest is "+task.ID+".", "")
			break
		}
	}
	return failure.Hint("Name a task by its title, its id or a part of that, its branch or its path.",
		"git worktree list")
}
