package parent

import (
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// NoteOwnLanding records that a task's commits up to head were squashed or rebased onto the trunk. More work
// on its branch is then built on those as on a parent that has landed, and every verb treats it so.
func NoteOwnLanding(checkout project.Checkout, id, head string) error {
	// No branch or task has this name, so the commit alone is judged, and a landing that is undone shows.
	name := id + "@" + git.ShortID(head)
	metadata, err := task.ReadMetadata(checkout)
	if err != nil || metadata.Parent != nil && metadata.Parent.ID == name {
		return err
	}
	metadata.Parent = &task.Parent{
		ID: name, Branch: name, Title: "its earlier work", Commits: []string{head}, Parent: metadata.Parent,
	}
	return metadata.Write(checkout)
}
