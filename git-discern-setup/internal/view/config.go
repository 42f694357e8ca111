package view

import (
	"fmt"
	"strings"

	"git-discern/git-discern-setup/internal/commits"
	"git-discern/git-discern-setup/internal/keys"
	"git-discern/lib/adoption"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Value prints a value and nothing else, and a list with one item on each line.
// A script gets every byte of it, and a terminal no control character.
func Value(reading keys.Reading, toTerminal bool) verb.Report {
	var items []string
	switch value := reading.Value.(type) {
	case []string:
		items = value
	case float64:
		items = []string{text.Number(value)}
	default:
		items = []string{fmt.Sprint(value)}
	}
	return verb.Report{Data: reading, Render: func(p *page.Page) {
		for _, item := range items {
			for line := range strings.SplitSeq(item, "\n") {
				if toTerminal {
					line = text.Printable(line)
				}
				p.Verbatim(line)
			}
		}
	}}
}

type editData struct {
	Key     string `json:"key"`
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Diff    string `json:"diff,omitempty"`
}

func describeEdit(key string, edit adoption.Edit) editData {
	return editData{Key: key, Path: edit.Path, Changed: edit.New != edit.Old, Diff: diffOf(edit)}
}

// EditPreview is the dry run of `config set` and `config set-job`.
func EditPreview(key string, edit adoption.Edit, actions []verb.Action) verb.Report {
	data := describeEdit(key, edit)
	preview := verb.Preview("Set "+key, actions, text.Count(len(actions), "file")+" would change.")
	preview.Data = data
	return withDiff(preview, data.Diff)
}

// Edited reports a key that has been set.
func Edited(key string, edit adoption.Edit, p *project.Project) verb.Report {
	data := describeEdit(key, edit)
	if !data.Changed {
		return Titled(key+" has that value already", data, nil)
	}
	title := "Set " + key + " in " + edit.Path
	if edit.Creates {
		title = "Set " + key + " in a new " + edit.Path
	}
	return Titled(title, data, []result.Hint{commits.Advice(p, "commit-config", "Set "+key, edit.Path)})
}
