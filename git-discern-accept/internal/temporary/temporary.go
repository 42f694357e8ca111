// Package temporary makes and removes the worktrees that a landing needs. Its caller holds the landing lock.
package temporary

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-accept/internal/steps"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Start sets a worktree up at a commit, and returns the worktree verb's answer.
func Start(
	ctx context.Context, p *project.Project, runner steps.Runner, commit string, trusted bool,
) (gjson.Result, error) {
	args := []string{"start", "--temporary=" + landing.LockPath(p), "--from=" + commit}
	if trusted {
		args = append(args, "--trust")
	}
	return runner.Spawn(ctx, p.Home(), "worktree", args...)
}

// DropAll removes those of this landing and of any that was killed. If there are none, it calls no git.
func DropAll(ctx context.Context, p *project.Project, runner steps.Runner) {
	isTemporary := func(gitDir string) bool { return strings.HasPrefix(filepath.Base(gitDir), task.TemporaryPrefix) }
	if !slices.ContainsFunc(p.LinkedGitDirs(), isTemporary) {
		return
	}
	// What cannot be listed now is left to prune.
	checkouts, _ := p.Checkouts()
	for _, checkout := range checkouts {
		if !task.IsTemporaryOf(checkout, landing.LockPath(p)) || task.IsBusy(p, checkout.Name()) {
			continue
		}
		_, err := runner.Spawn(context.WithoutCancel(ctx), p.Home(), "worktree", "drop", "--", checkout.Path)
		if err != nil {
			runner.Warn("the temporary worktree stays until the next prune: " + strings.TrimSpace(err.Error()))
		}
	}
}
