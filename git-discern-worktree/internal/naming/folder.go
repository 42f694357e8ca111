package naming

import (
	"path/filepath"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/project"
)

// GitDir is the git directory that a worktree at path gets.
func GitDir(p *project.Project, path string) string {
	return filepath.Join(p.CommonDir, "worktrees", filepath.Base(path))
}

// IsFree reports whether a worktree can be made at path, and be named for its folder.
func IsFree(p *project.Project, path string) bool {
	return !files.Exists(path) && !files.Exists(GitDir(p, path))
}
