package task

import (
	"os"
	"path/filepath"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// DirtyAdvice is the next step for a checkout with uncommitted changes.
// The hint's ID is "commit" only if it is safe to add everything. Otherwise it is "finish-stopped",
// "resolve-conflicts", "update-interrupted", "setup-unfinished", "ignore-generated", "ignore-env-file",
// "restore-generated" or "nested-repository".
func DirtyAdvice(p *project.Project, checkout project.Checkout, changes []git.Change) result.Hint {
	inCheckout := func(command string) string {
		if checkout.GitDir == p.Here.GitDir {
			return command
		}
		return text.Command("cd", checkout.Path) + " && " + command
	}
	// To add everything now could commit conflict markers.
	if stopped := checkout.Stopped().Kind; stopped != "" && stopped != "bisect" {
		sentence := "Finish or abort the " + stopped + " first."
		return result.Hint{ID: "finish-stopped", Text: sentence, Command: inCheckout("git status")}
	}
	if slices.ContainsFunc(changes, func(change git.Change) bool { return change.Conflicted }) {
		sentence := "Resolve the conflicts, and commit."
		return result.Hint{ID: "resolve-conflicts", Text: sentence, Command: inCheckout("git status")}
	}
	// What looks like edits may be half of a merge, or the absence of files that were never checked out.
	if _, err := os.Lstat(UpdateJournalPath(checkout)); err == nil {
		sentence := "An update has not finished, and may have left half a merge. Run it again before any commit."
		return result.Hint{ID: "update-interrupted", Text: sentence, Command: inCheckout("git discern update")}
	}
	if !checkout.Main && NeedsCheckout(checkout) {
		sentence := "This worktree's files were never all checked out. Finish its setup."
		return result.Hint{ID: "setup-unfinished", Text: sentence, Command: inCheckout("git discern worktree setup")}
	}
	if hint, found := uncommittable(p, checkout, changes); found {
		return hint
	}
	for _, change := range changes {
		if _, err := os.Lstat(filepath.Join(checkout.Path, change.Path, ".git")); err == nil {
			sentence := change.Path + " is a repository of its own. Commit any work inside it first, and then here."
			return result.Hint{ID: "nested-repository", Text: sentence, Command: inCheckout("git status")}
		}
	}
	commit := inCheckout("git add --all && git commit")
	return result.Hint{ID: "commit", Text: "Commit your work first.", Command: commit}
}

// uncommittable advises on the changes that are nobody's work, or that may be secret.
func uncommittable(p *project.Project, checkout project.Checkout, changes []git.Change) (result.Hint, bool) {
	stored := readGenerated(checkout)
	recorded := setOf(stored.Untracked)
	var untracked, edited, secrets []string
	for _, change := range stored.among(checkout, changes) {
		if change.Untracked {
			untracked = append(untracked, entryFor(recorded, change.Path))
		} else {
			edited = append(edited, change.Path)
		}
	}
	for _, change := range changes {
		if change.Untracked && slices.Contains(p.Config.Worktree.EnvFiles, change.Path) {
			secrets = append(secrets, change.Path)
		}
	}
	if len(untracked)+len(secrets) == 0 {
		secrets = copiedFromMain(p, checkout, changes)
	}
	untracked = slices.Compact(untracked)
	switch {
	case len(untracked) > 0:
		return result.Hint{
			ID: "ignore-generated",
			Text: "Setup made " + text.List(untracked, 5) + ", which git does not ignore. " +
				"Ignore what setup makes, in .gitignore or for this clone alone.",
			Command: p.IgnoreCommand(untracked...),
		}, true
	case len(secrets) > 0:
		return result.Hint{
			ID: "ignore-env-file",
			Text: "Git does not ignore " + text.List(secrets, 5) + ", where secrets may be. " +
				"Ignore such a file, unless you mean to add it.",
			Command: p.IgnoreCommand(secrets...),
		}, true
	case len(edited) > 0:
		restore := []string{"--literal-pathspecs", "restore", "--staged", "--worktree", "--"}
		return result.Hint{
			ID: "restore-generated",
			Text: "Setup changed " + text.List(edited, 5) + ", which git tracks. " +
				"Undo that, unless the change belongs to your work.",
			Command: checkout.GitCommand(append(restore, edited...)...),
		}, true
	}
	return result.Hint{}, false
}

// copiedFromMain lists the untracked files that .worktreeinclude brings from the main checkout. Git ignored them
// when they came, and a merge by hand or a pull request's new commits may have ended that.
func copiedFromMain(p *project.Project, checkout project.Checkout, changes []git.Change) []string {
	if checkout.Main || !slices.ContainsFunc(changes, func(change git.Change) bool { return change.Untracked }) {
		return nil
	}
	main, _ := p.Main()
	if main == nil {
		return nil
	}
	patterns := filepath.Join(main.Path, ".worktreeinclude")
	if _, err := os.Stat(patterns); err != nil {
		return nil
	}
	var inBoth []string
	for _, change := range changes {
		if !change.Untracked {
			continue
		}
		if _, err := os.Lstat(filepath.Join(main.Path, change.Path)); err == nil {
			// The prefix keeps a name such as ":a" from being read as pathspec magic.
			inBoth = append(inBoth, "./"+change.Path)
		}
	}
	if len(inBoth) == 0 {
		return nil
	}
	// No other rule ignores these, so whatever git finds is due to the patterns.
	client := git.Client{Dir: checkout.Path, Settings: []string{"core.excludesFile=" + patterns}}
	output, _ := client.ReadFrom(git.Terminated(inBoth), "check-ignore", "-z", "--stdin")
	paths := git.Records(output)
	for i := range paths {
		paths[i] = filepath.Clean(paths[i])
	}
	return paths
}
