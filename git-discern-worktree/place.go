package main

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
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
	if stem == "" && name != "" && w.resumes == nil && opts.ownerLock == "" {
		w.nameNote = "the name has no ASCII letter or digit, so the id is a codename"
	}
	var id string
	if w.resumes != nil && w.isFree(filepath.Join(root, w.resumes.ID)) {
		id = w.resumes.ID
	} else {
		// A parked task comes back with its port.
		parked, _ := task.ListParked(w.project, func(string) bool { return true })
		for _, other := range parked {
			taken[identity.OfTask(slug, prefix, other.ID).Port()] = true
		}
		isFree := func(id string) bool {
			return w.isFree(filepath.Join(root, id)) && refs[git.Heads+prefix+id].ID == "" &&
				identity.IDFromGit(slug, id) == id
		}
		hasFreePort := func(id string) bool { return !taken[identity.OfTask(slug, prefix, id).Port()] }
		shape := idShapeFor(cmp.Or(stem, codename()), w.config, opts.ownerLock != "")
		if id = drawID(shape, isFree, hasFreePort); id == "" {
			return result.Errorf(result.PreconditionFailed, "the slug %s leaves room for no more ids", slug).
				Hint("Commit a shorter slug under [project] in "+config.FileName+
					", or remove the tasks that have landed.", ours("prune", "--yes"))
		}
	}
	w.place(filepath.Join(root, id))
	if w.checkout.Branch == "" && opts.ownerLock == "" {
		w.checkout.Branch, w.makesBranch = w.identity.Branch, true
		return opts.requireRoomForPrefix(w.checkout.Branch, refs)
	}
	return nil
}

// drawID returns "" if it finds no free id.
func drawID(shape idShape, isFree, hasFreePort func(id string) bool) string {
	const tries = 50_000
	for try := range 2 * tries {
		// When the band is full, any port will have to do.
		if id := shape.draw(); (try >= tries || hasFreePort(id)) && isFree(id) {
			return id
		}
	}
	return ""
}

func (opts *startOptions) requireRoomForPrefix(branch string, refs map[string]git.Ref) error {
	blocker := branchInTheWay(branch, refs)
	if blocker == "" {
		return nil
	}
	const variable = "DISCERN_WORKTREE_BRANCH_PREFIX"
	prefix := strings.ReplaceAll(path.Dir(branch), "/", "-") + "-"
	advice := fmt.Sprintf("Commit another repository.branch_prefix, such as %q. Or use it for this task alone.", prefix)
	return result.Errorf(result.PreconditionFailed, "the branch %s is in the way of %s", blocker, branch).
		Hint(advice, variable+"="+text.Quote(prefix)+" "+opts.command())
}

// branchInTheWay names a branch whose name is a folder of the new one's, or the reverse.
func branchInTheWay(branch string, refs map[string]git.Ref) string {
	for name := range refs {
		if strings.HasPrefix(git.Heads+branch, name+"/") || strings.HasPrefix(name, git.Heads+branch+"/") {
			return git.ShortName(name)
		}
	}
	return ""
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
