// Package advance moves a checked-out branch, and its files, to another commit. It overwrites nothing
// that is not committed, and a run that was killed halfway is finished by the next.
package advance

import (
	"context"
	"path/filepath"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Move takes a branch from one commit to another. It is its own journal while it is under way.
type Move struct {
	Version int    `json:"version"`
	Branch  string `json:"branch"`
	From    string `json:"from"`
	To      string `json:"to"`
	// Reason goes into the reflog.
	Reason string `json:"reason"`
}

const format record.Format[Move] = 1

func journalPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "advance.json")
}

// clientFor runs no hook and enters no submodule: the new files may be a stranger's, or half written.
func clientFor(checkout project.Checkout) git.Client {
	return git.Client{Dir: checkout.Path, Settings: []string{"submodule.recurse=false"}}.WithoutHooks().Fetching()
}

// Check says what stands in the way, if anything. Edits to files that the move leaves alone do not.
func (m Move) Check(checkout project.Checkout) error {
	refuse := func(slug result.Slug, problem, advice string) error {
		return result.Errorf(slug, "%s", problem).Hint(advice, checkout.GitCommand("status"))
	}
	if !checkout.Linked() {
		return result.Errorf(result.PreconditionFailed, "the folder of its checkout is missing").
			Hint("See how to mend that.", "git discern status --all")
	}
	if stopped := checkout.Stopped().Kind; stopped != "" {
		return refuse(result.PreconditionFailed, "a "+stopped+" is under way in "+checkout.Path, "Finish or abort it.")
	}
	client := clientFor(checkout)
	incoming, err := client.TreeChanges("", m.From, m.To)
	if err != nil {
		return err
	}
	edits, err := client.Changes()
	if err != nil {
		return err
	}
	var paths []string
	for _, change := range incoming {
		paths = append(paths, change.Path)
	}
	if edited := git.Shared(git.Paths(edits), paths); len(edited) > 0 {
		problem := "the new commits would overwrite uncommitted changes to " + text.List(edited, 5)
		return refuse(result.DirtyWorktree, problem, "Put those changes aside first.")
	}
	if untracked := git.InTheWay(checkout.Path, incoming); len(untracked) > 0 {
		return result.Errorf(result.DirtyWorktree, "the new commits would overwrite %s, which git does not track here",
			text.List(untracked, 5)).Hint("Move that out of "+checkout.Path+" first.", "")
	}
	return nil
}

// Apply carries out a move that has passed Check. The caller holds the checkout's lock.
func (m Move) Apply(ctx context.Context, checkout project.Checkout) error {
	m.Version = format.Version()
	if err := format.Write(journalPath(checkout), m); err != nil {
		return err
	}
	client := clientFor(checkout)
	// To read-tree, a file whose time has changed is edited. The exit status only tells that some really are.
	_, _ = client.Write("update-index", "-q", "--refresh")
	if _, err := client.Write("read-tree", "-m", "-u", m.From, m.To); err != nil {
		return err
	}
	// With the files written, an interruption must not keep the branch from following.
	update := git.RefUpdate{Name: git.Heads + m.Branch, New: m.To, Old: m.From}
	if err := client.UpdateRefs(context.WithoutCancel(ctx), m.Reason, update); err != nil {
		return err
	}
	return format.Remove(journalPath(checkout))
}

// Interrupted is the move that was left halfway in a checkout, if its branch has not gone elsewhere since.
func Interrupted(checkout project.Checkout) (*Move, error) {
	m, err := format.Read(journalPath(checkout))
	if m == nil || m.Branch != checkout.Branch || m.From != checkout.Head || checkout.Stopped().Kind != "" {
		return nil, err
	}
	return m, nil
}

// Resume takes back the files that an interrupted move had written, and begins it again.
func (m Move) Resume(ctx context.Context, checkout project.Checkout) error {
	client := clientFor(checkout)
	changes, err := client.TreeChanges("", m.From, m.To)
	if err != nil {
		return err
	}
	written, edited, err := client.HalfWritten(changes)
	if err != nil {
		return err
	}
	if len(edited) > 0 {
		return result.Errorf(result.DirtyWorktree, "a move of %s was interrupted, and %s has been edited since",
			m.Branch, text.List(edited, 5)).Hint("Put those changes aside first.", checkout.GitCommand("status"))
	}
	if _, err := client.UndoCheckout(changes, written); err != nil {
		return err
	}
	return m.Apply(ctx, checkout)
}
