package naming

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/config"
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

// Root is the folder that new worktrees go into.
func Root(p *project.Project, c *config.Config) (string, error) {
	main, err := p.Main()
	common, root := p.CommonDir, c.Worktree.Root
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
