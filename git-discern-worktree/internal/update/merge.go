package update

import (
	"errors"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

func (m *move) merge(client git.Client) error {
	checkout := m.plan.request.Checkout
	commit, err := m.bridge(client)
	if err != nil {
		return err
	}
	if err := m.noteIncoming(commit); err != nil {
		return err
	}
	entry := journal{Version: mergeVersion, Head: m.head, Commit: commit}
	if err := journalFormat.Write(task.UpdateJournalPath(checkout), entry); err != nil {
		return err
	}
	// Each flag overrules a setting. The stash is shared by all worktrees, so it is never used.
	_, mergeErr := client.Write("-c", "rerere.autoUpdate=false", "merge",
		"--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "-m", m.subject(), commit)
	if mergeErr == nil {
		m.plan.Attempted = true
		return journalFormat.Remove(task.UpdateJournalPath(checkout))
	}
	changes, err := client.Changes()
	conflicts := git.Paths(slices.DeleteFunc(changes, func(change git.Change) bool { return !change.Conflicted }))
	stopped := len(checkout.MergeHeads()) > 0
	if err == nil && len(conflicts) > 0 && stopped {
		// Git knows best here, since rerere may have changed the files in conflict.
		_, err = client.Write("merge", "--abort")
	}
	if err == nil {
		err = undo(checkout, entry)
	}
	if err != nil {
		return m.notTakenBack("merge", errors.Join(mergeErr, err))
	}
	if len(conflicts) == 0 && stopped {
		// A conflict over a folder leaves no file unmerged.
		conflicts = m.trial.Conflicts
	}
	if len(conflicts) == 0 {
		return mergeErr
	}
	// Without --ff, merge.ff = only would have git refuse.
	byHand := []string{"merge", "--ff", client.Abbreviate(m.ref)}
	if commit != m.Commit {
		byHand = []string{"merge", "--ff", "-m", m.subject(), commit}
	}
	return m.conflict(conflicts, "Merge by hand, resolve the conflicts and commit.", byHand...)
}

func (m *move) notTakenBack(what string, err error) error {
	return result.Errorf(result.ApplyFailed, "the %s failed, and could not be taken back: %w", what, err).
		Hint("When the cause is mended, update again. That takes it back first.",
			text.Command("git", "discern", "update", m.plan.Result.ID))
}

// bridge is the commit to merge. If the incoming one replaces some of the task's history, it is a new commit
// with the same files and both histories, as `git merge -s ours` makes. Git then sees only the task's own
// changes on its side, in our merge and in one by hand.
func (m *move) bridge(client git.Client) (string, error) {
	if len(m.replaced) == 0 {
		return m.Commit, nil
	}
	sign, err := signsCommits(client)
	if err != nil {
		return "", err
	}
	s := m.plan.stack
	message := "Merge branch '" + s.chain[s.nearest()].Branch + "' (replaced commits) into " + m.From + "\n\n" +
		"They were squashed, rebased or amended, so this merge takes no change from them.\n"
	args := []string{"commit-tree", "-F", "-", m.Commit + "^{tree}", "-p", m.Commit}
	for _, commit := range m.replaced {
		args = append(args, "-p", commit)
	}
	if sign {
		args = append(args, "--gpg-sign")
	}
	return git.Line(client.WriteFrom(message, args...))
}

// signsCommits reads the setting that commit-tree does not.
func signsCommits(client git.Client) (bool, error) {
	value, err := git.Line(client.Read("config", "--type=bool", "--default=false", "--get", "commit.gpgSign"))
	return value == "true", err
}

// noteIncoming comes before the base is merged, so that the record is right after a kill or a merge by hand too.
func (m *move) noteIncoming(merged string) error {
	if !m.isBase() {
		return nil
	}
	return m.plan.stack.noteIncoming(merged)
}
