package lookup

import (
	"context"
	"errors"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Resumable lists the parked tasks whose branch exists, and is checked out nowhere.
func (f Finder) Resumable(refs map[string]git.Ref) ([]*task.Parked, error) {
	checkouts, err := f.Project.Checkouts()
	if err != nil {
		return nil, err
	}
	return task.ListParked(f.Project, func(branch string) bool {
		return refs[git.Heads+branch].ID != "" && project.Holder(checkouts, branch) == nil
	})
}

// Parked is the parked task that name means. It is nil if there is none, or if name is a revision of its own.
func (f Finder) Parked(name string, refs map[string]git.Ref) (*task.Parked, error) {
	parked, err := f.Resumable(refs)
	if err != nil {
		f.Warn(err.Error())
	}
	var names []task.Names
	for _, candidate := range parked {
		if candidate.ID == name || candidate.Branch == git.ShortName(name) {
			return candidate, nil
		}
		names = append(names, task.Names{ID: candidate.ID, Branch: candidate.Branch, Title: candidate.Task.Title})
	}
	if len(task.Match(name, names)) == 0 {
		return nil, nil
	}
	// Git fails for some names that are no revision at all, and those may still be a task's.
	if commit, _ := f.Project.Git.ResolveCommit(context.Background(), name); commit != "" {
		return nil, nil
	}
	// The parked tasks compete with the live ones, and then with those that were dropped.
	checkouts, err := f.Project.Checkouts()
	if err != nil {
		return nil, err
	}
	for _, live := range checkouts {
		if !live.Main && !task.IsTemporary(live) {
			names = append(names, f.namesOfLive(live))
		}
	}
	found := task.Match(name, names)
	if found[0] >= len(parked) {
		return nil, nil
	}
	if len(found) > 1 {
		var ids []string
		for _, i := range found {
			ids = append(ids, names[i].ID)
		}
		return nil, ambiguous(name, ids, "git discern status --verbose")
	}
	if fitsRemovedBetter(name, names[found[0]], f.Restorable()) {
		return nil, nil
	}
	return parked[found[0]], nil
}

// SavedWith is what was saved when a task was parked. If someone has deleted that, it is an empty record in its place.
func (f Finder) SavedWith(parked *task.Parked) (*recovery.Record, error) {
	root, err := f.Project.TasksFolder(f.Project.Config)
	if err != nil {
		return nil, err
	}
	saved := recovery.New(f.Project, parked.ID, recovery.ByPark, "")
	saved.Name = filepath.Base(parked.Recovery)
	stored, err := recovery.Format.Read(saved.File(f.Project))
	switch {
	case errors.Is(err, record.ErrNewer):
		return nil, err
	case err != nil:
		return nil, result.Errorf(result.ReadFailed, "cannot read what was saved of %s: %w", parked.ID, err).
			Hint("The task and its files can come back without that record.", text.Command("rm", saved.File(f.Project)))
	case stored != nil:
		stored.FollowMove(f.Project, root)
		return stored, nil
	}
	saved.Path, saved.GitName = filepath.Join(root, parked.ID), parked.ID
	saved.Branch, saved.Head, saved.Task = parked.Branch, parked.Head, parked.Task
	return saved, nil
}
