package project

import (
	"path/filepath"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/record"
)

// mainRecord says where the main checkout is. Git has no record of that when .git is a
// link, or a file that points at a separate git directory.
type mainRecord struct {
	SchemaVersion int    `json:"schema_version"`
	Path          string `json:"path"`
}

const mainFormat record.Format[mainRecord] = 1

func (p *Project) mainRecordPath() string { return filepath.Join(p.StateDir(), "main-checkout.json") }

// RememberMain lets the other worktrees find the main checkout, if that is Here and git could not
// tell them. In the usual layout it does nothing.
func (p *Project) RememberMain() error {
	if p.Here.GitDir != p.CommonDir || p.Here.Path == "" || filepath.Join(p.Here.Path, ".git") == p.CommonDir {
		return nil
	}
	return mainFormat.Write(p.mainRecordPath(), mainRecord{SchemaVersion: mainFormat.Version(), Path: p.Here.Path})
}

// mainPath corrects git's list, which derives the main checkout's path from the git directory's.
// It is empty if the main checkout cannot be found.
func (p *Project) mainPath(listed string, linked []Checkout) string {
	if p.Here.GitDir == p.CommonDir && p.Here.Path != "" {
		return p.Here.Path
	}
	isMain := func(path string) bool {
		return Checkout{Worktree: git.Worktree{Path: path}, GitDir: p.CommonDir}.Linked()
	}
	if remembered, _ := mainFormat.Read(p.mainRecordPath()); remembered != nil && isMain(remembered.Path) {
		return remembered.Path
	}
	if listed = Resolve(listed); listed != p.CommonDir {
		return listed
	}
	// A submodule has core.worktree.
	if root, err := git.Line(git.Client{Dir: p.CommonDir}.Read("rev-parse", "--show-toplevel")); err == nil {
		return root
	}
	// A task usually lies in MAIN.worktrees, or in a folder of the main checkout.
	for _, checkout := range linked {
		for folder := filepath.Dir(checkout.Path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if path := strings.TrimSuffix(folder, ".worktrees"); isMain(path) {
				return path
			}
		}
	}
	return ""
}
