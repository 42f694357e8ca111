package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/config"
)

// TasksFolder is the folder that new worktrees go into.
func (p *Project) TasksFolder(c *config.Config) (string, error) {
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
	return Resolve(root), err
}
