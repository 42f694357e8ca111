package update

import (
	"context"
	"errors"

	"git-discern/git-discern-worktree/internal/replay"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

func (m *move) replayRequest() replay.Request {
	request := replay.Request{Head: m.head, Onto: m.Commit, Without: m.inherited}
	if remote := m.plan.Result.Remote; remote != nil && m.isBase() {
		// What is published keeps its ids, if the base allows that.
		request.First = remote.Commit
	}
	return request
}

// rebase makes the new commits first, and then moves the files and the branch to the last of them in one go.
func (m *move) rebase(ctx context.Context, client git.Client) (err error) {
	if err := m.noteIncoming(m.Commit); err != nil {
		return err
	}
	if len(m.trial.Conflicts) > 0 {
		return m.rebaseConflict(client)
	}
	if _, err := client.Write("hook", "run", "--ignore-missing", "pre-rebase", "--", m.Commit); err != nil {
		return result.Errorf(result.PreconditionFailed, "the pre-rebase hook refused: %w", err)
	}
	request := m.replayRequest()
	if request.Sign, err = signsCommits(client); err != nil {
		return err
	}
	done, err := replay.Run(ctx, client.Fetching(), request)
	if err != nil {
		return err
	}
	if m.trial.Conflicts = done.Conflicts; len(done.Conflicts) > 0 {
		return m.rebaseConflict(client)
	}
	checkout := m.plan.request.Checkout
	entry := journal{Version: rebaseVersion, Head: m.head, Commit: done.Tip, Rebase: true}
	if err := journalFormat.Write(task.UpdateJournalPath(checkout), entry); err != nil {
		return err
	}
	if switchErr := m.switchTo(client, done.Tip); switchErr != nil {
		if err := undo(checkout, entry); err != nil {
			return m.notTakenBack("rebase", errors.Join(switchErr, err))
		}
		return switchErr
	}
	m.plan.Attempted = true
	return journalFormat.Remove(task.UpdateJournalPath(checkout))
}

// switchTo fails, and replaces nothing, if someone has edited one of the files or committed since the plan.
func (m *move) switchTo(client git.Client, tip string) error {
	// Git takes a file whose time alone has changed for an edited one.
	if _, err := client.Write("update-index", "-q", "--refresh"); err != nil && !git.AnsweredNo(err) {
		return err
	}
	if _, err := client.Write("read-tree", "-m", "-u", "--no-recurse-submodules", m.head, tip); err != nil {
		return err
	}
	return client.UpdateRefs(context.Background(), "rebase (discern update): onto "+m.From,
		git.RefUpdate{Name: "ORIG_HEAD", New: m.head, Force: true}, git.RefUpdate{Name: "HEAD", New: tip, Old: m.head})
}

func (m *move) rebaseConflict(client git.Client) (err error) {
	command := []string{"rebase", m.ref}
	if len(m.inherited) > 0 {
		// Git takes one commit whose history it is not to copy.
		parents := append([]string{m.Commit}, m.inherited...)
		upstream, err := client.CommitAnonymously("Scratch", m.Commit+"^{tree}", parents...)
		if err != nil {
			return err
		}
		command = []string{"rebase", "--onto", m.ref, upstream}
	}
	return m.conflict(m.trial.Conflicts, "Rebase by hand, and resolve the conflicts.", command...)
}
