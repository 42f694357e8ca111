package lookup

import (
	"slices"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// Saved lists the records of all removals, newest first.
func (f Finder) Saved() []*recovery.Record { return f.records(recovery.Dir(f.Project)) }

// Interrupted lists the journals of the removals that have begun and not finished.
func (f Finder) Interrupted() []*recovery.Record { return f.records(task.RemovalsDir(f.Project)) }

// Restorable lists the removals that have not been brought back.
func (f Finder) Restorable() []*recovery.Record {
	return slices.DeleteFunc(f.Saved(), func(saved *recovery.Record) bool { return saved.Restored })
}

// MeansRemoved reports whether name fits a removed task better than the checkout that it found.
func (f Finder) MeansRemoved(name string, found project.Checkout) bool {
	return fitsRemovedBetter(name, f.namesOfLive(found), slices.Concat(f.Interrupted(), f.Restorable()))
}

// RestoredInto is the removal whose work has yet to come back into a worktree, or nil.
// A restore or a resume that was killed leaves one.
func (f Finder) RestoredInto(checkout project.Checkout) *recovery.Record {
	metadata, _ := task.ReadMetadata(checkout)
	if metadata.RestoredFrom == "" {
		return nil
	}
	for _, saved := range f.Restorable() {
		if saved.Name == metadata.RestoredFrom {
			return saved
		}
	}
	return nil
}

// records lists the records of a folder, newest first, and warns of those that cannot be read.
func (f Finder) records(dir string) []*recovery.Record {
	records, err := recovery.List(dir)
	if err != nil {
		f.Warn(err.Error())
	}
	if len(records) == 0 {
		return nil
	}
	if root, err := f.Project.TasksFolder(f.Project.Config); err == nil {
		for _, saved := range records {
			saved.FollowMove(f.Project, root)
		}
	}
	return records
}

func namesOfRemoved(records []*recovery.Record) (names []task.Names) {
	for _, saved := range records {
		names = append(names, saved.Names())
	}
	return names
}

// Removal takes the removal of that name, or else the newest one of the task that name means.
func Removal(among []*recovery.Record, name string) (*recovery.Record, error) {
	if i := slices.IndexFunc(among, func(saved *recovery.Record) bool { return saved.Name == name }); i >= 0 {
		return among[i], nil
	}
	var candidates []*recovery.Record
	for _, i := range task.Match(name, namesOfRemoved(among)) {
		candidates = append(candidates, among[i])
	}
	// What came back at a task's path after its removal is no task, and is taken only if nothing else fits.
	isLeftover := func(saved *recovery.Record) bool { return saved.GitName == "" }
	if tasks := slices.DeleteFunc(slices.Clone(candidates), isLeftover); len(tasks) > 0 {
		candidates = tasks
	}
	var ids []string
	for _, saved := range candidates {
		// Tasks that had the same branch or path one after another are told apart by time.
		if saved.Branch == git.ShortName(name) || saved.Path == project.Resolve(name) {
			return saved, nil
		}
		if !slices.Contains(ids, saved.ID) {
			ids = append(ids, saved.ID)
		}
	}
	switch len(ids) {
	case 0:
		return nil, result.Errorf(result.UnknownTarget, "nothing is saved of %q", name).
			Hint("See what is.", cmdline.Worktree("restore"))
	case 1:
		return candidates[0], nil
	}
	return nil, ambiguous(name, ids, cmdline.Worktree("restore"))
}

// fitsRemovedBetter reports whether name fits one of the removed tasks better than the task with those names.
func fitsRemovedBetter(name string, names task.Names, removed []*recovery.Record) bool {
	if name == "." || name == names.ID || git.ShortName(name) == names.Branch || project.Resolve(name) == names.Path {
		return false
	}
	// An earlier removal of the same task is no rival.
	removed = slices.DeleteFunc(removed, func(saved *recovery.Record) bool { return saved.ID == names.ID })
	best := task.Match(name, append([]task.Names{names}, namesOfRemoved(removed)...))
	return len(best) > 0 && best[0] != 0
}

// ExplainRemoved is the refusal for a name that means a task without a worktree, or nil if it means none.
func (f Finder) ExplainRemoved(name string) error {
	saved, err := Removal(f.Restorable(), name)
	if err != nil && verb.Explain(err).Slug == result.Ambiguous {
		return result.Errorf(result.UnknownTarget, "%q fits only tasks that have no worktree any more", name).
			Hint("See what is saved of them.", cmdline.Worktree("restore"))
	}
	if saved == nil {
		return nil
	}
	failure := result.Errorf(result.UnknownTarget, "%s was %s, and has no worktree", saved.ID, saved.Fate())
	refs, _ := f.Project.Git.Refs(git.Heads)
	if parked, _ := f.Parked(saved.ID, refs); parked != nil {
		return failure.Hint("Resume it.", cmdline.Resume(saved.ID))
	}
	return failure.Hint("Bring it back.", cmdline.Worktree("restore", saved.ID))
}
