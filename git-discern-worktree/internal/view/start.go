package view

import (
	"strconv"
	"strings"

	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type startData struct {
	ID          string       `json:"id"`
	Branch      string       `json:"branch"`
	Path        string       `json:"path"`
	Port        int          `json:"port"`
	From        string       `json:"from"`
	Parent      string       `json:"parent,omitempty"`
	BehindTrunk int          `json:"behind_trunk,omitempty"`
	Task        task.Summary `json:"task"`
	NameNote    string       `json:"name_note,omitempty"`
	provision.Outcome
}

func describeStart(d *create.Draft) startData {
	id := d.Setup.Worktree.Identity
	var parent string
	if d.Metadata.Parent != nil {
		parent = d.Metadata.Parent.ID
	}
	return startData{
		ID: id.ID, Branch: d.Checkout.Branch, Path: d.Checkout.Path, Port: id.Port(),
		From: d.From, Parent: parent, BehindTrunk: d.BehindTrunk, NameNote: d.NameNote,
		Task: d.Metadata.Summarize(id.ID, d.Checkout.Branch, nil), Outcome: d.Setup.Outcome,
	}
}

// StartPreview is the dry run of a start.
func StartPreview(d *create.Draft, more ...string) verb.Report {
	data := describeStart(d)
	details := []string{"A real run draws the end of a new id afresh."}
	if len(data.PassedOver) > 0 {
		details = append(details, "Without --trust, the trunk's settings replace the branch's "+
			strings.Join(data.PassedOver, ", ")+".")
	}
	preview := Preview("Start "+data.Task.Title, d.Steps, append(details, more...)...)
	preview.Data = data
	return preview
}

// Started reports a new worktree. With onlyPath, its page is the path alone.
func Started(d *create.Draft, onlyPath, parentIsLive bool) verb.Report {
	data := describeStart(d)
	hints := []result.Hint{{ID: "enter-worktree", Text: "Work in the new worktree.",
		Command: text.Command("cd", data.Path)}}
	if command := catchUp(d, data.ID, parentIsLive); data.BehindTrunk > 0 && command != "" {
		hints = append(hints, result.Hint{ID: "update",
			Text: "It lacks " + text.Count(data.BehindTrunk, "commit") + " of the trunk.", Command: command})
	}
	if s := d.Setup.Worktree.Settings; len(s.Config.Dev) > 0 && s.Trusted() && verb.Installed("dev") {
		hints = append(hints, result.Hint{ID: "dev", Text: "To see its app, serve it.",
			Command: text.Command("git", "discern", "dev", data.ID)})
	}
	hints = append(hints, data.Hints(data.ID)...)
	return verb.Report{Data: data, Hints: hints, Render: func(p *page.Page) {
		if onlyPath {
			p.Verbatim(data.Path)
			return
		}
		p.Title("Ready: " + data.Task.Title)
		p.Fields(
			page.Field{Label: "Id", Value: data.ID},
			page.Field{Label: "Branch", Value: p.Join(data.Branch, "from "+data.From)},
			page.Field{Label: "Port", Value: strconv.Itoa(data.Port)},
		)
		p.Hints("Next action", hints)
	}}
}

// catchUp is the command that brings the trunk into a new task. A child gets it through its parent.
func catchUp(d *create.Draft, id string, parentIsLive bool) string {
	update := text.Command("git", "discern", "update", id)
	switch parent := d.Metadata.Parent; {
	case parent == nil || len(parent.Commits) == 0:
		return update
	case parentIsLive:
		return text.Command("git", "discern", "update", parent.ID) + " && " + update
	}
	return ""
}
