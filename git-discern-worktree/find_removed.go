package main

import (
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// recoveries lists the records of a folder, newest first, and warns of those that cannot be read.
func (r *run) recoveries(dir string) []*recovery.Record {
	records, err := recovery.List(dir)
	if err != nil {
		r.Warn(err.Error())
	}
	if len(records) == 0 {
		return nil
	}
	if root, err := r.worktreeRoot(r.project.Config); err == nil {
		for _, saved := range records {
			saved.FollowMove(r.project, root)
		}
	}
	return records
}

func (r *run) restorable() []*recovery.Record {
	return slices.DeleteFunc(r.recoveries(recovery.Dir(r.project)), func(saved *recovery.Record) bool {
		return saved.Restored
	})
}

func namesOfRemoved(records []*recovery.Record) (names []task.Names) {
	for _, saved := range records {
		names = append(names, saved.Names())
	}
	return names
}

// findRecovery takes the removal of that name, or else the newest one of the task that name means.
func findRecovery(among []*recovery.Record, name string) (*recovery.Record, error) {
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
			Hint("See what is.", ours("restore"))
	case 1:
		return candidates[0], nil
	}
	return nil, ambiguous(name, ids, ours("restore"))
}

func ambiguous(name string, ids []string, listing string) error {
	return result.Errorf(result.Ambiguous, "%q could be any of %s", name, strings.Join(ids, ", ")).
		Hint("Give the whole id. To see which is which:", listing)
}

func (r *run) namesOfLive(checkout project.Checkout) task.Names {
	metadata, _ := task.ReadMetadata(checkout)
	return task.Names{ID: task.ID(r.project, checkout), Branch: checkout.Branch, Path: checkout.Path,
		Title: metadata.Title}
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

// explainRemoved is the refusal for a name that means a task without a worktree, or nil if it means none.
func (r *run) explainRemoved(name string) error {
	saved, err := findRecovery(r.restorable(), name)
	if err != nil && verb.Explain(err).Slug == result.Ambiguous {
		return result.Errorf(result.UnknownTarget, "%q fits only tasks that have no worktree any more", name).
			Hint("See what is saved of them.", ours("restore"))
	}
	if saved == nil {
		return nil
	}
	failure := result.Errorf(result.UnknownTarget, "%s was %s, and has no worktree", saved.ID, saved.Fate())
	refs, _ := r.project.Git.Refs(git.Heads)
	if parked, _ := r.findParked(saved.ID, refs); parked != nil {
		return failure.Hint("Resume it.", resumeCommand(saved.ID))
	}
	return failure.Hint("Bring it back.", ours("restore", saved.ID))
}
