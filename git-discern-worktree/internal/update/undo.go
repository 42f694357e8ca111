package update

import (
	"context"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// journal is a merge or rebase whose files git may have begun to write. The checkout had no uncommitted edits then.
type journal struct {
	Version int `json:"version"`
	// Commit is being merged into Head, or with Rebase is taking its place.
	Head   string `json:"head"`
	Commit string `json:"commit"`
	Rebase bool   `json:"rebase,omitempty"`
}

// A release that knows only merges must not take back a rebase as one.
const mergeVersion, rebaseVersion = 1, 2

const journalFormat record.Format[journal] = rebaseVersion

func readJournal(checkout project.Checkout) (*journal, error) {
	path := task.UpdateJournalPath(checkout)
	entry, err := journalFormat.Read(path)
	if err == nil && (entry == nil || entry.Head != "" && entry.Commit != "") {
		return entry, nil
	}
	failure := result.Errorf(result.ReadFailed, "the journal of an interrupted update is damaged: %s", path)
	if err != nil {
		failure = result.Errorf(result.ReadFailed, "cannot read the journal of an interrupted update: %w", err)
	}
	return nil, failure.Hint("Take back any changes that are not yours.", checkout.GitCommand("status")).
		Hint("Then delete the journal.", text.Command("rm", path))
}

// UndoSteps take back the merge or rebase of an update that was killed. There are none if there was no such update.
func UndoSteps(checkout project.Checkout) ([]plan.Step, error) {
	entry, err := readJournal(checkout)
	if entry == nil {
		return nil, err
	}
	effect := undoInterrupted{checkout, *entry}
	return []plan.Step{{Kind: "git", Label: "undo", Note: "what an interrupted update had begun", Effect: effect}}, nil
}

type undoInterrupted struct {
	checkout project.Checkout
	entry    journal
}

func (u undoInterrupted) Apply(context.Context) error { return undo(u.checkout, u.entry) }

// undo takes back as much of the journal's move as git has done without committing it, and removes the
// journal. Whatever someone has edited or staged since stays. It may be cut short and run again.
func undo(checkout project.Checkout, entry journal) error {
	// The hooks may be among the files that are half written.
	client := git.Client{Dir: checkout.Path}.WithoutHooks().Fetching()
	if err := client.ClearKilled(); err != nil {
		return result.Errorf(result.PreconditionFailed, "%w", err).
			Hint("Try again when it has ended.", checkout.GitCommand("discern", "update"))
	}
	head, err := client.Head()
	if err != nil {
		return err
	}
	committed, err := client.Contains(head, entry.Commit)
	if err != nil {
		return err
	}
	// A rebase that only drops commits leads to one that the old head has too.
	committed = committed && head != entry.Head
	merging := slices.Equal(checkout.MergeHeads(), []string{entry.Commit})
	switch {
	case checkout.Stopped().Kind != "" && !merging:
		// Someone has gone on to other things, and the files are theirs.
	case !committed:
		err = undoFiles(client, checkout, entry, head, merging)
	case merging:
		_, err = client.Write("merge", "--quit")
	}
	if err != nil {
		return err
	}
	return journalFormat.Remove(task.UpdateJournalPath(checkout))
}

func undoFiles(client git.Client, checkout project.Checkout, entry journal, head string, merging bool) error {
	merged, err := mergeAgain(client, entry, head)
	if err != nil {
		return err
	}
	written, edited, err := client.HalfWritten(merged.Changes)
	if err != nil {
		return err
	}
	byMerge, others, err := stagedBy(client, merged)
	if err != nil {
		return err
	}
	if merging && len(git.Shared(merged.Conflicts, append(edited, others...))) > 0 {
		// Someone has begun to resolve the conflicts, so the merge is theirs to finish.
		return nil
	}
	if err := unstage(client, byMerge, len(others) == 0); err != nil {
		return err
	}
	if _, err := client.Write("merge", "--quit"); err != nil {
		return err
	}
	// A file that someone has staged comes back as they staged it.
	missing, err := client.UndoCheckout(merged.Changes, written)
	if len(missing) > 0 {
		return result.Errorf(result.ApplyFailed, "git cannot put back %s", text.List(missing, 6)).
			Hint("See why, and mend that.", checkout.GitCommand("--literal-pathspecs", "restore", "--", missing[0])).
			Hint("Then update again.", checkout.GitCommand("discern", "update"))
	}
	return err
}

// mergeAgain works out what the merge was writing, less the paths that have been committed since.
func mergeAgain(client git.Client, entry journal, head string) (git.Merge, error) {
	var merged git.Merge
	var err error
	switch {
	case entry.Rebase:
		merged.Changes, err = client.TreeChanges("", entry.Head, entry.Commit, "--")
	case head == entry.Head:
		// The markers of a conflict name its sides, and must be those that git wrote.
		merged, err = client.Merge("HEAD", entry.Commit)
	default:
		merged, err = client.Merge(entry.Head, entry.Commit)
	}
	if err != nil || head == entry.Head {
		return merged, err
	}
	since, err := client.TreeChanges("", entry.Head, head, "--")
	committed := map[string]bool{}
	for _, change := range since {
		committed[change.Path] = true
	}
	merged.Changes = slices.DeleteFunc(merged.Changes, func(c git.TreeChange) bool { return committed[c.Path] })
	return merged, err
}

// stagedBy divides the paths at which the index differs from HEAD into the merge's and anyone else's.
func stagedBy(client git.Client, merged git.Merge) (byMerge, others []string, _ error) {
	output, err := client.Read("diff-index",
		"--cached", "-z", "--raw", "--no-renames", "--ignore-submodules=none", "HEAD", "--")
	wanted := map[string]git.Entry{}
	for _, change := range merged.Changes {
		wanted[change.Path] = change.New
	}
	for pair := range slices.Chunk(git.Records(output), 2) {
		// The fields are the old mode, the new mode, the old id, the new id and a letter.
		fields, path := strings.Fields(pair[0]), pair[1]
		if fields[4] == "U" || wanted[path] == (git.Entry{Mode: fields[1], ID: fields[3]}) {
			byMerge = append(byMerge, path)
		} else {
			others = append(others, path)
		}
	}
	return byMerge, others, err
}

// unstage names the paths only if it must, since git compares each of them with every file.
func unstage(client git.Client, paths []string, nothingElseStaged bool) (err error) {
	switch {
	case len(paths) == 0:
	case nothingElseStaged:
		_, err = client.Write("reset", "--quiet", "--", ":/")
	default:
		_, err = client.WriteFrom(git.Terminated(paths),
			"--literal-pathspecs", "reset", "--quiet", "--pathspec-file-nul", "--pathspec-from-file=-")
	}
	return err
}
