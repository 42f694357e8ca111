package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// chooseID needs the registry lock, or two runs could pick one port.
func (opts *startOptions) chooseID(w *newWorktree, refs map[string]git.Ref) error {
	root, err := w.worktreeRoot(w.config)
	if err != nil {
		return err
	}
	checkouts, err := w.project.Checkouts()
	if err != nil {
		return err
	}
	slug, prefix := w.config.Project.Slug, w.config.Repository.BranchPrefix
	taken := map[int]bool{}
	for _, checkout := range checkouts {
		if id, err := w.project.IdentityOf(checkout, w.config); err == nil {
			taken[id.Port()] = true
		}
	}
	name := cmp.Or(opts.name, opts.title, strings.TrimPrefix(w.checkout.Branch, prefix))
	stem := stemOf(name)
	switch {
	case opts.ownerLock != "":
		stem = strings.TrimSuffix(task.TemporaryPrefix, "-")
	case strings.HasPrefix(stem+"-", task.TemporaryPrefix):
		stem = "task-" + stem
	case stem == "" && name != "" && w.resumes == nil:
		w.nameNote = "the name has no ASCII letter or digit, so the id is a codename"
	}
	stem = cmp.Or(stem, codename())

	id := withRandomTail(stem)
	if w.resumes != nil && w.isFree(filepath.Join(root, w.resumes.ID)) {
		id = w.resumes.ID
	} else {
		// A parked task comes back with its port.
		parked, _ := task.ListParked(w.project, func(string) bool { return true })
		for _, other := range parked {
			taken[identity.OfTask(slug, prefix, other.ID).Port()] = true
		}
		// When the band is full, any port will have to do.
		for tries := 0; !w.isFree(filepath.Join(root, id)) || refs[git.Heads+prefix+id].ID != "" ||
			tries < 50_000 && taken[identity.OfTask(slug, prefix, id).Port()]; tries++ {
			id = withRandomTail(stem)
		}
	}
	w.place(filepath.Join(root, id))
	if w.checkout.Branch == "" && opts.ownerLock == "" {
		w.checkout.Branch, w.makesBranch = w.identity.Branch, true
	}
	return nil
}

func (r *run) gitDirFor(path string) string {
	return filepath.Join(r.project.CommonDir, "worktrees", filepath.Base(path))
}

// isFree reports whether a worktree can be made at path, and be named for its folder.
func (r *run) isFree(path string) bool { return !exists(path) && !exists(r.gitDirFor(path)) }

func (w *newWorktree) place(path string) {
	w.checkout.Path, w.checkout.GitDir = path, w.gitDirFor(path)
	slug := w.config.Project.Slug
	w.identity = identity.OfTask(slug, w.config.Repository.BranchPrefix, identity.IDFromGit(slug, w.checkout.Name()))
}

// worktreeRoot is the folder that new worktrees go into.
func (r *run) worktreeRoot(c *config.Config) (string, error) {
	main, err := r.project.Main()
	common, root := r.project.CommonDir, c.Worktree.Root
	home, otherwise := strings.TrimSuffix(common, ".git"), ""
	switch name := filepath.Base(common); {
	case main != nil && main.GitDir == common:
		home = main.Path
	case name == ".bare" || name == ".git":
		// In this layout the checkouts stand side by side in the project's folder.
		home, otherwise = filepath.Dir(common), filepath.Dir(common)
	}
	if rest, ok := strings.CutPrefix(root, "~/"); ok && err == nil {
		home, err = os.UserHomeDir()
		root = rest
	}
	if root == "" {
		root = cmp.Or(otherwise, home+".worktrees")
	} else if !filepath.IsAbs(root) {
		root = filepath.Join(home, root)
	}
	return project.Resolve(root), err
}
