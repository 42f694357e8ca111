package launch

import (
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/agent"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// Access is the arguments that let an agent edit and commit in a task, even one that lacks its settings.
func Access(name, commonDir string, checkout project.Checkout) []string {
	switch name {
	case agent.Claude:
		rules := append(agent.Rules(agent.ClaudeCommandRule, agent.Commands), "Edit(./**)")
		return []string{"--allowedTools=" + strings.Join(rules, ",")}
	case agent.Codex:
		return codexAccess(commonDir, checkout)
	case agent.Gemini:
		return []string{"--allowed-tools=" + strings.Join(agent.Rules(agent.GeminiCommandRule, agent.Commands), ",")}
	case agent.Copilot:
		// Its rules know git's own commands and none below them, and no file of a project can hold one.
		rules := slices.Concat([]string{"write", "shell(git add)", "shell(git commit)"},
			agent.Rules("discern(%s)", agent.Tools))
		return agent.Rules("--allow-tool=%s", rules)
	}
	return nil
}

// Warning says what Access cannot make up for, or is empty.
func Warning(name string, checkout project.Checkout) string {
	if name != agent.Codex || hasCodexRules(checkout) {
		return ""
	}
	return "this task lacks Codex's settings, so Codex can commit, but must ask to run the gate. " +
		"To have them in new tasks, commit what this writes: git discern setup agents codex"
}

func hasCodexRules(checkout project.Checkout) bool {
	return files.Exists(filepath.Join(checkout.Path, agent.CodexRules))
}

// codexAccess opens to Codex's sandbox the parts of the git directory that a commit writes.
// Codex takes rules only from a file, and where the task has ours, the sandbox stays as tight as it is.
func codexAccess(commonDir string, checkout project.Checkout) []string {
	if hasCodexRules(checkout) {
		return nil
	}
	folders := []string{checkout.GitDir, filepath.Join(commonDir, "objects"), filepath.Join(commonDir, "reftable")}
	if checkout.Branch != "" {
		refs := filepath.Dir(git.Heads + checkout.Branch)
		folders = append(folders, filepath.Join(commonDir, refs), filepath.Join(commonDir, "logs", refs))
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !files.Exists(folder) })
	return agent.Rules("--add-dir=%s", folders)
}
