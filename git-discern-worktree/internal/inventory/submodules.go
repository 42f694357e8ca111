package inventory

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// IsPopulated reports whether a submodule's folder has been checked out.
func IsPopulated(submodule string) bool { return files.Exists(filepath.Join(submodule, ".git")) }

func (v *Inventory) readSubmodule(root, path string) error {
	folder := filepath.Join(root, path)
	if !IsPopulated(folder) {
		if strays, _ := os.ReadDir(folder); len(strays) > 0 {
			v.hidden = append(v.hidden, path)
		}
		return nil
	}
	inner := newInventory(nil)
	err := inner.read(git.Client{Dir: folder, Settings: withoutMonitor})
	if len(inner.Changes)+len(inner.Unpushed) > 0 {
		v.Unpushed = append(v.Unpushed, path)
	}
	if inner.KeepsModules || slices.Contains(v.Edited, path) ||
		len(inner.Changes)+len(inner.ignored)+len(inner.hidden) > 0 {
		v.KeepsModules = true
	}
	v.noteLink(root, path)
	for _, below := range inner.Populated {
		v.Populated = append(v.Populated, path+"/"+below)
	}
	for _, cache := range inner.Caches {
		v.Caches = append(v.Caches, path+"/"+cache)
	}
	for file, info := range inner.tracked {
		v.tracked[path+"/"+file] = info
	}
	return err
}

// noteLink counts a submodule's .git among the files that a checkout makes again.
func (v *Inventory) noteLink(root, submodule string) {
	if info, err := os.Lstat(filepath.Join(root, submodule, ".git")); err == nil {
		v.Populated = append(v.Populated, submodule)
		v.tracked[submodule+"/.git"] = info
	}
}

// Modules lists the git directories of a worktree's submodules, at any depth. They live inside its own.
func Modules(gitDir string) (modules []string) {
	_ = filepath.WalkDir(filepath.Join(gitDir, "modules"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "objects" || !files.Exists(filepath.Join(path, "..", "HEAD")) {
			return nil
		}
		modules = append(modules, filepath.Dir(path))
		return fs.SkipDir
	})
	return modules
}

// ModulesHoldWork reports whether a worktree's submodules have any commit that their remotes lack.
func ModulesHoldWork(checkout project.Checkout) bool {
	var v Inventory
	v.findUniqueCommits(checkout)
	return v.KeepsModules
}

func (v *Inventory) findUniqueCommits(checkout project.Checkout) {
	modules := Modules(checkout.GitDir)
	if len(modules) == 0 {
		return
	}
	recorded, recordedErr := recordedCommits(checkout)
	for _, module := range modules {
		name := strings.TrimPrefix(module, filepath.Join(checkout.GitDir, "modules")+"/")
		unpushed := recordedErr != nil || hasUnpushed(module, recorded, "HEAD", "--branches", "--glob=refs/stas[h]")
		if unpushed && !slices.Contains(v.Unpushed, name) {
			v.Unpushed = append(v.Unpushed, name)
		}
		// These are saved but are no obstacle: a tag may be the remote's own, and any amend leaves a
		// commit in the reflog.
		v.KeepsModules = v.KeepsModules || hasUnpushed(module, "", "--all", "--reflog")
	}
	v.KeepsModules = v.KeepsModules || len(v.Unpushed) > 0
}

// hasUnpushed reports whether the commits, one a line, or the refs lead to a commit that no remote has.
func hasUnpushed(module, commits string, refs ...string) bool {
	args := slices.Concat([]string{"rev-list", "-1", "--ignore-missing", "--stdin"}, refs,
		[]string{"--not", "--remotes"})
	// Its own work tree may be gone, and any will do for this question.
	found, err := git.Client{GitDir: module, WorkTree: module}.ReadFrom(commits, args...)
	return found != "" || err != nil
}

// recordedCommits lists, one a line, the commits of submodules that a task's own commits point at.
func recordedCommits(checkout project.Checkout) (string, error) {
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	own := []string{"--max-count=1000", "--ignore-missing", "HEAD"}
	if metadata, _ := task.ReadMetadata(checkout); metadata.MadeBranch != "" && metadata.CreatedFrom != nil {
		own = append(own, "^"+metadata.CreatedFrom.Commit)
	}
	commits, err := client.Commits(own...)
	if err != nil {
		return "", err
	}
	changes, err := client.TreeChanges(strings.Join(commits, "\n")+"\n", "--stdin", "--no-commit-id", "--root", "-m")
	var recorded strings.Builder
	for _, change := range changes {
		if change.New.Mode == git.Gitlink {
			recorded.WriteString(change.New.ID + "\n")
		}
	}
	return recorded.String(), err
}
