package task

import (
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// StartsDir holds a record for each worktree whose branch and entry git is making.
func StartsDir(p *project.Project) string { return filepath.Join(p.StateDir(), "starts") }

// HalfStarted lists git's names for the worktrees whose making was killed.
// The next command of the worktree verb that has an effect clears them.
func HalfStarted(p *project.Project) (names []string) {
	_, starts, _ := record.ReadAll[struct {
		GitName string `json:"git_name"`
	}](StartsDir(p))
	for _, start := range starts {
		if !IsBusy(p, start.GitName) {
			names = append(names, start.GitName)
		}
	}
	return names
}
