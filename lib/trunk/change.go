package trunk

import (
	"context"
	"slices"

	"git-discern/lib/git"
)

// Change is what a commit has changed since it left the trunk.
type Change struct {
	// Forks are where it left. There are several if it merged both a local and a remote trunk,
	// and none if history does not tell, as in a shallow clone. The change is then unknown.
	Forks []string
	// Files differ from every fork.
	Files []git.TreeChange
}

// OwnChange is a task's own work: what neither the local nor the remote trunk holds, be it squashed or rebased.
// It decides which scopes and checkpoints the task sets off.
func (t Trunk) OwnChange(repo git.Client, head string) (Change, error) {
	rewritten, err := t.awaitingUpdate(repo, head)
	if err != nil {
		return Change{}, err
	}
	return changeSince(repo, head, append(rewritten, t.Tips()...))
}

// LandingChange is what would reach the local trunk if head landed, and so what consent must cover.
// It is more than OwnChange only if head holds commits of the remote trunk that the local one lacks.
func (t Trunk) LandingChange(repo git.Client, head string) (Change, error) {
	if head == "" || t.Local.ID == "" {
		return Change{}, nil
	}
	rewritten, err := t.awaitingUpdate(repo, head)
	if err != nil {
		return Change{}, err
	}
	return changeSince(repo, head, append(rewritten, t.Local.ID))
}

// awaitingUpdate lists the commits of head that the local trunk has squashed or rebased, and whose copy head lacks.
// Once head has the copy, they are no fork: a file that head has put back as they left it would pass for unchanged.
func (t Trunk) awaitingUpdate(repo git.Client, head string) ([]string, error) {
	if head == "" || t.Local.ID == "" {
		return nil, nil
	}
	originals, err := Originals(repo, t.Local.ID)
	if len(originals) == 0 {
		return nil, err
	}
	updated, err := Originals(repo, head)
	if err != nil {
		return nil, err
	}
	notUpdated, err := commitsWithout(repo, head, t.Local.ID, updated)
	if len(notUpdated) == 0 {
		return nil, err
	}
	unlanded, err := commitsWithout(repo, head, t.Local.ID, originals)
	return slices.DeleteFunc(notUpdated, func(id string) bool { return slices.Contains(unlanded, id) }), err
}

// Paths are those of Files.
func (c Change) Paths() (paths []string) {
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func changeSince(repo git.Client, head string, tips []string) (Change, error) {
	if head == "" || len(tips) == 0 {
		return Change{}, nil
	}
	forks, err := repo.MergeBases(context.Background(), head, tips...)
	if err != nil {
		return Change{}, err
	}
	change := Change{Forks: forks}
	for i, fork := range change.Forks {
		files, err := repo.TreeChanges("", fork, head)
		if err != nil {
			return change, err
		}
		if i == 0 {
			change.Files = files
			continue
		}
		differs := map[string]bool{}
		for _, file := range files {
			differs[file.Path] = true
		}
		change.Files = slices.DeleteFunc(change.Files, func(file git.TreeChange) bool { return !differs[file.Path] })
	}
	return change, nil
}
