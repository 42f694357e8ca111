package update

import (
	"context"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/replay"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// requireCommitted allows untracked files. Edits are refused, since an aborted merge could not keep them apart.
func requireCommitted(p *project.Project, checkout project.Checkout) error {
	if kind := checkout.Stopped().Kind; kind != "" {
		return result.Errorf(result.PreconditionFailed, "a git %s is under way", kind).
			Hint("Finish or abort it first.", checkout.GitCommand("status"))
	}
	if checkout.Head == "" {
		return result.Errorf(result.PreconditionFailed, "this worktree's branch has no commits").
			Hint("Make the first one.", checkout.GitCommand("commit"))
	}
	changes, err := (git.Client{Dir: checkout.Path}).Changes()
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return change.Untracked })
	edited := git.Paths(changes)
	if len(edited) == 0 {
		return err
	}
	failure := result.Errorf(result.DirtyWorktree, "there are uncommitted changes to %s", text.List(edited, 6))
	submodules := slices.DeleteFunc(edited, func(path string) bool {
		return !inventory.IsPopulated(filepath.Join(checkout.Path, path))
	})
	if len(submodules) > 0 {
		// To commit a submodule that lags would take the trunk's change to it back.
		return failure.Hint("If a submodule only lags behind an earlier update, bring it along.",
			updateSubmodules(checkout, submodules)).
			Hint("Commit what is your own work.", checkout.GitCommand("status"))
	}
	if advice := task.DirtyAdvice(p, checkout, changes); advice.ID != "commit" {
		failure.Hints = append(failure.Hints, advice)
		return failure
	}
	return failure.Hint("Commit them first.", checkout.GitCommand("commit", "--all"))
}

// measure fills in the counts and the trial of each move, and leaves no object behind.
func (u Updater) measure(ctx context.Context, p *Plan) error {
	return p.request.client().Quarantined(u.Project.CommonDir, func(client git.Client) (err error) {
		head := p.request.Checkout.Head
		for _, m := range p.moves {
			if err := m.measure(ctx, client, head, u.Project.Shallow); err != nil {
				return err
			}
			switch {
			case m.isBase() || len(m.trial.Conflicts) > 0:
			case m.Rebase != nil:
				head = m.Commit
			default:
				if head, err = client.CommitAnonymously("Scratch", m.trial.Tree, head, m.Commit); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// measureAgain is for a move that follows another.
func (u Updater) measureAgain(ctx context.Context, m *move) error {
	client := m.plan.request.client()
	head, err := client.Head()
	if err != nil {
		return err
	}
	return client.Quarantined(u.Project.CommonDir, func(client git.Client) error {
		return m.measure(ctx, client, head, u.Project.Shallow)
	})
}

// measure needs a client whose objects are thrown away.
func (m *move) measure(ctx context.Context, client git.Client, head string, shallow bool) error {
	*m.Incoming = Incoming{From: m.From, Commit: m.Commit, Overlap: []string{}}
	m.head, m.trial = head, git.Merge{}
	incoming, err := client.Commits(m.Commit, "^"+head)
	if m.Behind = len(incoming); err != nil || m.Behind == 0 && !m.rebases {
		return err
	}
	if err := m.findReplaced(ctx, client); err != nil {
		return err
	}
	theirs, rebases, err := m.tryBridge(ctx, client)
	if err != nil {
		return err
	}
	if err := m.compareSides(ctx, client, theirs, shallow); err != nil {
		return err
	}
	checkout := m.plan.request.Checkout
	ours := head
	if head == checkout.Head {
		// The names are those that the merge itself will use for the sides of a conflict.
		ours = "HEAD"
	}
	if m.trial, err = client.Merge(ours, theirs); err != nil {
		return err
	}
	if rebases {
		if err := m.tryRebase(ctx, client); err != nil {
			return err
		}
	}
	// A merge replaces ignored files without a word. Its result tells which,
	// since git may put a file where neither side has one.
	if inTheWay := git.InTheWay(checkout.Path, m.trial.Changes); len(inTheWay) > 0 {
		return result.Errorf(result.Conflict, "%s would replace untracked or ignored files: %s",
			m.From, text.List(inTheWay, 6)).
			Hint("Move them away first.", checkout.GitCommand("status", "--ignored"))
	}
	return nil
}

// tryBridge returns what a merge would take in, and whether the move is a rebase after all.
func (m *move) tryBridge(ctx context.Context, client git.Client) (theirs string, rebases bool, _ error) {
	if len(m.replaced) == 0 {
		return m.Commit, m.rebases, nil
	}
	theirs, err := client.CommitAnonymously("Scratch", m.Commit+"^{tree}", append([]string{m.Commit}, m.replaced...)...)
	if err != nil {
		return "", false, err
	}
	replaced, err := client.Commits(
		slices.Concat(m.replaced, []string{"--no-merges", "--not", m.Commit}, m.plan.trunk.Tips())...)
	if m.Replaced = len(replaced); err != nil || m.rebases {
		return theirs, true, err
	}
	own, err := client.Commits("-1", m.head, "^"+theirs)
	if err != nil || len(own) == 0 {
		// With no commit of its own, the task has no use for the old history.
		return theirs, true, err
	}
	return theirs, false, m.requireHarmlessBridge(ctx, client)
}

func (m *move) compareSides(ctx context.Context, client git.Client, theirs string, shallow bool) error {
	fork, err := client.MergeBase(ctx, m.head, theirs)
	if err != nil {
		return err
	}
	if fork == "" {
		failure := result.Errorf(result.PreconditionFailed,
			"%s and %s have no commit in common", m.plan.Result.ID, m.From)
		if shallow {
			return failure.Hint("This clone is shallow.", "git fetch --unshallow")
		}
		return failure.Hint("If they do belong together, merge by hand.",
			m.plan.request.Checkout.GitCommand("merge", "--ff", "--allow-unrelated-histories", m.ref))
	}
	diffs, err := client.Compare(ctx, git.Comparison{From: fork, To: m.head}, git.Comparison{From: fork, To: theirs})
	if err != nil {
		return err
	}
	own, incoming := diffs[0].Changed, diffs[1].Changed
	m.Files, m.Overlap = len(incoming), append(m.Overlap, git.Shared(own, incoming)...)
	return nil
}

// tryRebase replaces the trial of a merge by that of a rebase.
func (m *move) tryRebase(ctx context.Context, client git.Client) error {
	done, err := replay.Run(ctx, client.Fetching(), m.replayRequest())
	if err != nil || done.Tip == m.head {
		return err
	}
	merged := m.trial
	m.Rebase, m.trial = &Rebase{Commits: done.Commits, OldHead: m.head}, git.Merge{Conflicts: done.Conflicts}
	if len(done.Conflicts) > 0 {
		return nil
	}
	if done.DroppedMerges && len(merged.Conflicts) == 0 {
		lost, err := client.TreeChanges("", merged.Tree, done.Tip, "--")
		if err != nil {
			return err
		}
		if len(lost) > 0 {
			return result.Errorf(result.PreconditionFailed,
				"a rebase would lose what a merge commit of this task did to %s", lost[0].Path).
				Hint("Merge instead.", text.Command("git", "discern", "update", m.plan.Result.ID))
		}
	}
	m.trial.Changes, err = client.TreeChanges("", m.head, done.Tip, "--")
	return err
}
