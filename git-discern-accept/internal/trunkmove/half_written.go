package trunkmove

import (
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// reached reports whether the index has the changes. Git writes it last, so the files then had them too.
func (i lockedIndex) reached(changes []git.TreeChange) (bool, error) {
	index, err := i.git.Index()
	staged := map[string]string{}
	for entry := range index.Entries() {
		staged[entry.Path] = entry.ID
	}
	return !slices.ContainsFunc(changes, func(change git.TreeChange) bool {
		id, listed := staged[change.Path]
		return listed != (change.New.Mode != git.Absent) || listed && id != change.New.ID
	}), err
}

// putBack undoes a checkout that was cut short, and refuses if anyone has edited one of its files since.
// It returns the files that git cannot write again.
func (i lockedIndex) putBack(changes []git.TreeChange) (missing []string, _ error) {
	written, edited, err := i.git.HalfWritten(changes)
	if err != nil {
		return nil, err
	}
	if len(edited) > 0 {
		return nil, i.editedSince(edited)
	}
	if missing, err = i.git.UndoCheckout(changes, written); err != nil {
		return nil, err
	}
	if inTheWay := git.InTheWay(i.root, changes); len(inTheWay) > 0 {
		return nil, i.editedSince(inTheWay)
	}
	return missing, nil
}

func (i lockedIndex) editedSince(paths []string) error {
	const problem = "a landing was interrupted, and files that it changes have been edited since in %s: %s"
	return result.Errorf(result.DirtyWorktree, problem, i.root, text.List(paths, 10)).
		Hint("Move them aside, and finish the landing.", moveAsideCommand(i.project, i.root, paths)+" && "+
			text.Command("git", "-C", i.root, "discern", "accept"))
}
