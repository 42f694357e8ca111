package provision

import (
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// PostCheckoutSteps run git's hook from hooksDir in a new worktree, if there is one.
// The worktree is whole whatever the hook says, so its failure is a warning.
func (s *Setup) PostCheckoutSteps(hooksDir string) []plan.Step {
	const name = "post-checkout"
	if s.Outcome.Quarantined {
		return nil
	}
	_, notConfigured := s.project.Git.Read("config", "--get-regexp", `^hook\..*\.event$`, name)
	if notConfigured != nil && !files.Exists(filepath.Join(hooksDir, name)) {
		return nil
	}
	checkout := s.Worktree.Checkout
	script := text.Command("git", "-c", "core.hooksPath="+hooksDir, "hook", "run", "--ignore-missing", name,
		"--", strings.Repeat("0", len(checkout.Head)), checkout.Head, "1")
	command := commands.Command{Label: "the post-checkout hook", Script: script, Dir: checkout.Path, ShowsOutput: true}
	run := commands.Guarded{Shell: s.shell, Checkout: checkout, Command: command}
	return s.watched([]plan.Step{{Kind: "git", Label: "hook", Note: name, Advisory: true, Effect: run}})
}

// WarnOfLackingHooks tells if git runs no hooks in the worktree. HooksDir is the folder that the caller uses.
func (s *Setup) WarnOfLackingHooks(hooksDir string) {
	if s.Outcome.Quarantined {
		return
	}
	if problem := hooks.Lacking(s.project, hooksDir, s.Worktree.Checkout); problem != nil {
		s.runner.Warn(problem.String())
	}
}

// AddedByPlainGit is for a git hook. If the process stands in a linked worktree that nobody has
// set up or begun to, it returns the common git directory, and otherwise "".
func AddedByPlainGit() (commonDir string, _ error) {
	gitDir, err := git.Line(git.Client{}.Read("rev-parse", "--absolute-git-dir"))
	if err != nil || filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return "", err
	}
	checkout := project.Checkout{GitDir: gitDir}
	// Start writes the metadata before it runs the hook.
	metadata, err := task.ReadMetadata(checkout)
	if known := err != nil || metadata.CreatedFrom != nil; known || task.IsReady(checkout) {
		return "", nil
	}
	return filepath.Dir(filepath.Dir(gitDir)), nil
}
