package update

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// merge leaves the task merged, or else as it was. After a kill, its journal lets the next update see to that.
type merge struct {
	// plan is told how the merge went.
	plan     *Plan
	checkout project.Checkout
	settings trust.Settings
	// progress shows what git's hooks print.
	progress func(string)
	// ref is the surest name for the incoming commit, for a command to paste.
	ref string
}

func (m *merge) Apply(context.Context) error {
	r := &m.plan.Result
	journal := mergeJournal{Version: journalFormat.Version(), Head: m.checkout.Head, Commit: r.Commit}
	if err := journalFormat.Write(task.UpdateJournalPath(m.checkout), journal); err != nil {
		return err
	}
	client := m.settings.Git(m.checkout)
	client.Progress = m.progress
	message := "Merge " + r.From + " into " + cmp.Or(m.checkout.Branch, r.ID)
	// Each flag overrules a setting. The stash is shared by all worktrees, so it is never used.
	_, mergeErr := client.Write("-c", "rerere.autoUpdate=false", "merge",
		"--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "-m", message, r.Commit)
	if mergeErr == nil {
		m.plan.Attempted = true
		return journalFormat.Remove(task.UpdateJournalPath(m.checkout))
	}
	changes, err := client.Changes()
	r.Conflicts = git.Paths(slices.DeleteFunc(changes, func(change git.Change) bool { return !change.Conflicted }))
	if err == nil && len(r.Conflicts) > 0 && len(m.checkout.MergeHeads()) > 0 {
		// Git knows best here, since rerere may have changed the files in conflict.
		_, err = client.Write("merge", "--abort")
	}
	if err == nil {
		err = undoMerge(m.checkout, journal)
	}
	if err != nil {
		return result.Errorf(result.ApplyFailed, "the merge failed, and could not be taken back: %w",
			errors.Join(mergeErr, err)).
			Hint("When the cause is mended, update again. That takes it back first.",
				text.Command("git", "discern", "update", r.ID))
	}
	if len(r.Conflicts) == 0 {
		return mergeErr
	}
	m.plan.Attempted = true
	failure := result.Errorf(result.Conflict, "%s conflicts with this task in %s", r.From, text.List(r.Conflicts, 20)).
		Hint("The worktree is as it was. Merge by hand, resolve the conflicts and commit.",
			m.checkout.GitCommand("merge", m.ref)).
		Hint("Then run the ensure commands.", text.Command("git", "discern", "update", r.ID))
	failure.Data = *r
	return failure
}
