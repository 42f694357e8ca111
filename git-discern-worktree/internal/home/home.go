// Package home finds the repository that a deleted worktree belonged to, for a shell that still stands there.
// Git cannot, since the link to the repository went with the folder.
package home

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

// Find returns the main checkout of the repository that had a worktree at or above lost.
// It looks near that path, and in the earlier folders of the shell.
func Find(lost string, earlier []string) (string, error) {
	lost = project.Resolve(lost)
	var likely *project.Project
	for _, folder := range slices.Concat(above(lost), earlier, beside(lost)) {
		if !filepath.IsAbs(folder) {
			continue
		}
		p, err := project.Open(folder)
		if err != nil {
			continue
		}
		if hadWorktree(p, lost) {
			return p.Home(), nil
		}
		// Plain git leaves no record. Several repositories may share a root, so this counts for less.
		root, err := p.TasksFolder(p.Config)
		if likely == nil && (err == nil && project.Within(root, lost) || project.Within(p.Here.Path, lost)) {
			likely = p
		}
	}
	if likely == nil {
		return "", result.Errorf(result.PreconditionFailed, "%s is gone, and no repository nearby knows of it", lost).
			Hint("Go to a checkout with cd first.", "")
	}
	return likely.Home(), nil
}

// above lists the folders from path upwards, and the repositories that those are the default root of.
func above(path string) (folders []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if repository, isRoot := strings.CutSuffix(path, ".worktrees"); isRoot {
			folders = append(folders, repository, repository+".git")
		} else if files.Exists(filepath.Join(path, ".git")) {
			folders = append(folders, path)
		}
	}
	return folders
}

// beside lists the checkouts in the nearest folder above path that is still there.
func beside(path string) (checkouts []string) {
	for !files.IsFolder(path) {
		path = filepath.Dir(path)
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if folder := filepath.Join(path, entry.Name()); files.Exists(filepath.Join(folder, ".git")) {
			checkouts = append(checkouts, folder)
		}
	}
	return checkouts
}

func hadWorktree(p *project.Project, lost string) bool {
	// A record that cannot be read only makes the search go on.
	records, _ := recovery.List(recovery.Dir(p))
	return slices.ContainsFunc(records, func(saved *recovery.Record) bool { return project.Within(saved.Path, lost) })
}
