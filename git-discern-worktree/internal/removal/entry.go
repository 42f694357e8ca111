package removal

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// listedPath is the folder that git has on record for a worktree.
func listedPath(gitDir string) string {
	link, _ := files.ReadIfThere(filepath.Join(gitDir, "gitdir"))
	link = strings.TrimRight(link, "\r\n")
	if !filepath.IsAbs(link) {
		link = filepath.Join(gitDir, link)
	}
	return project.Resolve(filepath.Dir(link))
}

// entryOf describes the record's worktree as it stands aside, and reports whether git still lists it.
func (r *Remover) entryOf(saved *recovery.Record) (checkout project.Checkout, listed bool) {
	checkout.GitDir = filepath.Join(r.Project.CommonDir, "worktrees", saved.GitName)
	if saved.GitName == "" || !files.Exists(checkout.GitDir) {
		return checkout, false
	}
	// A new worktree may have taken the name since a kill.
	checkout.Path = listedPath(checkout.GitDir)
	if checkout.Path != saved.Aside() && checkout.Linked() {
		return checkout, false
	}
	checkout.Path, checkout.Head, checkout.Branch = saved.Aside(), saved.Head, saved.Branch
	return checkout, true
}

// readHead returns the checkout with the commit and the branch that it has now.
func readHead(checkout project.Checkout) (project.Checkout, error) {
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	// With --revs-only, a HEAD that names no commit gives no output and no error.
	output, err := client.Read("rev-parse", "--revs-only", "HEAD", "--symbolic-full-name", "HEAD")
	if err != nil && checkout.Head == "" && files.Exists(filepath.Join(checkout.GitDir, "HEAD")) {
		// Its HEAD was damaged before.
		return checkout, nil
	}
	head, name, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	checkout.Head = head
	if branch, onBranch := strings.CutPrefix(name, git.Heads); onBranch {
		checkout.Branch = branch
	} else if name == "HEAD" {
		checkout.Branch = ""
	}
	return checkout, err
}

const lockReason = "git discern is removing it"

func lockFile(gitDir string) string { return filepath.Join(gitDir, "locked") }

// protect locks the entry of a worktree whose folder is aside. After a kill,
// `git worktree prune` would otherwise delete its index and its reflog.
func protect(gitDir string) error {
	if files.Exists(lockFile(gitDir)) {
		return nil
	}
	return os.WriteFile(lockFile(gitDir), []byte(lockReason), 0o666)
}

func unprotect(gitDir string) error {
	if reason, err := files.ReadIfThere(lockFile(gitDir)); reason != lockReason {
		return err
	}
	return os.Remove(lockFile(gitDir))
}

// retargetSubmodules tells the submodules that their worktree's folder was renamed. Git cannot
// look into them otherwise.
func retargetSubmodules(gitDir, from, to string) error {
	client := git.Client{Dir: gitDir, GitDir: gitDir}
	for _, module := range inventory.Modules(gitDir) {
		config := filepath.Join(module, "config")
		folder, err := git.Line(client.Read("config", "--file", config, "core.worktree"))
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(module, folder)
		}
		below, inside := strings.CutPrefix(folder, from+"/")
		if err != nil || !inside {
			continue
		}
		target, _ := filepath.Rel(module, filepath.Join(to, below))
		if _, err := client.Write("config", "--file", config, "core.worktree", target); err != nil {
			return err
		}
	}
	return nil
}

// unlist moves one entry out of git's list of worktrees. A rename leaves no half of it after a kill, as
// `git worktree remove` can. And `git worktree prune` would also take the worktrees on an unmounted disk.
func (r *Remover) unlist(ctx context.Context, gitDir, to string) error {
	registry, err := r.Locks.Registry(ctx)
	if err != nil {
		return err
	}
	defer registry.Release()
	if err := os.Rename(gitDir, to); err != nil {
		return err
	}
	// Like git, leave no empty list behind.
	_ = syscall.Rmdir(filepath.Dir(gitDir))
	_ = os.Remove(task.BusyLock(r.Project, filepath.Base(gitDir)))
	return nil
}

// deleteWorktree deletes a folder and git's entry for it, and saves nothing.
func (r *Remover) deleteWorktree(ctx context.Context, checkout project.Checkout) error {
	if err := files.RemoveAll(checkout.Path); err != nil {
		return refuse("%s cannot be deleted: %w", checkout.Name(), err).
			Hint("When nothing writes there any more, try again.", cmdline.Worktree("drop", checkout.Path))
	}
	if !files.Exists(checkout.GitDir) {
		return nil
	}
	hooks.Release(r.Project, checkout, r.Runner.Warn)
	const prefix = "discarding-"
	// A kill may have left one.
	entries, _ := os.ReadDir(r.Project.StateDir())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = files.RemoveAll(filepath.Join(r.Project.StateDir(), entry.Name()))
		}
	}
	unlisted := filepath.Join(r.Project.StateDir(), prefix+checkout.Name())
	if err := r.unlist(ctx, checkout.GitDir, unlisted); err != nil {
		return err
	}
	return files.RemoveAll(unlisted)
}
