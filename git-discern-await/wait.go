package main

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

type condition string

const (
	green      condition = "green"
	hasLanded  condition = "landed"
	trunkMoved condition = "trunk-moved"
)

// wait is a condition, and all that a later run must know to go on waiting for it.
type wait struct {
	condition condition
	// id and branch are those of the task, if the condition is about one.
	id, branch string
	// commit is the task's last known one, once it has done any work.
	// For trunkMoved it is where the trunk was when the wait began.
	commit string
}

// handle spells out the whole wait. So nothing is stored, and a handle never expires.
// Neither an id nor a branch's name can hold a colon.
func (w wait) handle() string {
	return strings.TrimRight(strings.Join([]string{string(w.condition), w.commit, w.id, w.branch}, ":"), ":")
}

func (o observer) resume(ctx context.Context, handle string) (wait, error) {
	parts := append(strings.Split(handle, ":"), "", "", "")
	w := wait{condition: condition(parts[0]), commit: parts[1], id: parts[2], branch: parts[3]}
	valid := w.condition == trunkMoved && w.commit != "" ||
		(w.condition == green || w.condition == hasLanded) && w.id != ""
	if valid && w.commit != "" {
		// A mistyped commit would differ from the trunk, and so end the wait at once.
		found, _ := o.project.Repo().ResolveCommit(ctx, w.commit)
		valid = found == w.commit
	}
	if !valid {
		return w, result.Errorf(result.InvalidValue, "%.200q is not the handle of a wait in this repository", handle).
			Hint("Copy it whole from the answer of the wait whose time was up, or begin a new wait.", "")
	}
	return w, nil
}

// waitForTask finds a task by name. One that has landed already has no worktree any more.
func (o observer) waitForTask(ctx context.Context, c condition, name string) (wait, error) {
	checkout, err := task.Find(o.project, name)
	switch {
	case err == nil && checkout.Main:
		return wait{}, result.Errorf(result.InvalidValue, "%s is the main checkout, and no task", name).
			Hint("To wait for the trunk:", "git discern await --trunk-moved")
	case err != nil && verb.Explain(err).Slug != result.UnknownTarget:
		return wait{}, err
	}
	// The live task competes with the removed ones: "api" means the task of that title, though api-docs lives on.
	var names []task.Names
	if err == nil {
		metadata, _ := task.ReadMetadata(checkout)
		live := task.Names{
			ID: task.ID(o.project, checkout), Branch: checkout.Branch, Path: checkout.Path, Title: metadata.Title,
		}
		if name == "." || name == live.ID || strings.EqualFold(name, live.Title) {
			return wait{condition: c, id: live.ID, branch: live.Branch}, nil
		}
		names = append(names, live)
	}
	for _, removed := range o.removals(ctx) {
		if !slices.ContainsFunc(names, func(known task.Names) bool { return known.ID == removed.ID }) {
			names = append(names, task.Names{ID: removed.ID, Branch: removed.Branch, Title: removed.Title})
		}
	}
	found := task.Match(name, names)
	if len(found) == 0 {
		return wait{}, err
	}
	// Of several that fit alike, the live one comes first, and then the one that was removed last.
	return wait{condition: c, id: names[found[0]].ID, branch: names[found[0]].Branch}, nil
}

// goal completes "waiting for".
func (w wait) goal() string {
	switch w.condition {
	case green:
		return w.id + " to pass the gate"
	case hasLanded:
		return w.id + " to land"
	}
	return "the trunk to move"
}
