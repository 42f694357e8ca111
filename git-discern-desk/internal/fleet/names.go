package fleet

import (
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Unread is the group of a checkout of which status has not spoken yet.
const Unread = "unread"

// Names lists the checkouts with no more than their titles, to be shown while status reads a large fleet.
func Names(p *project.Project) (*Fleet, error) {
	checkouts, err := p.Checkouts()
	section := Section{Group: Unread, Heading: "READING"}
	for _, c := range checkouts {
		if c.Path == "" || c.Prunable || task.IsTemporary(c) {
			continue
		}
		t := &Task{Key: c.Path, Path: c.Path, Branch: c.Branch, Group: Unread}
		t.Filesystem.State = "directory"
		if c.Main {
			t.Kind = Main
		}
		metadata, err := task.ReadMetadata(c)
		t.Summary = metadata.Summarize("", c.Branch, err)
		section.Tasks = append(section.Tasks, t)
	}
	return &Fleet{Project: p.Config.Project.Slug, Sections: []Section{section}}, err
}
