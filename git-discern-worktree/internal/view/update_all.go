package view

import (
	"strings"

	"git-discern/git-discern-worktree/internal/update"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type allData struct {
	Tasks []update.Row `json:"tasks"`
}

// UpdatedAll reports an update of all tasks, given the steps that ran.
func UpdatedAll(rows []update.Row, steps []result.Step, dryRun bool) verb.Report {
	report := verb.Report{Data: allData{rows}}
	var fields []page.Field
	updated := 0
	for _, row := range rows {
		fields = append(fields, rowField(row))
		if row.Outcome == update.Updated {
			updated++
		}
		for _, hint := range row.Hints {
			hint.Text = row.ID + ": " + hint.Text
			report.Hints = append(report.Hints, hint)
		}
	}
	share := text.Number(float64(updated)) + " of " + text.Count(len(rows), "task")
	report.Message = "Updated " + share + exceptFailures(steps)
	if dryRun {
		report.Message = "Would update " + share + " (dry run)"
	}
	report.Render = func(p *page.Page) {
		p.Title(report.Message)
		p.Fields(fields...)
		if dryRun && updated > 0 {
			p.Gap()
			p.Text(page.Dim, "A task that is built on another is measured against that one as it is now.")
		}
		// A failure carries the hints itself.
		if dryRun || Unfinished(rows, report) == nil {
			p.Hints("Next action", report.Hints)
		}
	}
	return report
}

func rowField(row update.Row) page.Field {
	field := page.Field{Label: row.ID}
	switch r := row.Update; {
	case row.Reason != "":
		field.Value, field.Tone = string(row.Outcome)+": "+row.Reason, page.Bad
		if row.Outcome == update.Skipped {
			field.Tone = page.Dim
		}
	case row.Outcome == update.Conflicted:
		field.Value, field.Tone = "conflict, so left as it was: "+text.List(r.Conflicts, 6), page.Bad
	case row.Outcome == update.Current:
		field.Value = "has all of " + r.From
	default:
		var parts []string
		for _, incoming := range []*update.Incoming{r.Remote, &r.Incoming} {
			switch {
			case incoming == nil:
			case incoming.Rebase != nil:
				parts = append(parts, "rebase onto "+incoming.From)
			case incoming.Behind > 0:
				parts = append(parts, text.Count(incoming.Behind, "commit")+" of "+incoming.From)
			}
		}
		field.Value, field.Tone = strings.Join(parts, ", then "), page.Good
	}
	return field
}

// Unfinished is the failure of an update of all that has left tasks behind. It is nil if it has left none.
func Unfinished(rows []update.Row, report verb.Report) error {
	slug := result.Conflict
	var ids []string
	for _, row := range rows {
		if row.Outcome == update.Failed {
			slug = result.ApplyFailed
		}
		if row.Outcome == update.Failed || row.Outcome == update.Conflicted {
			ids = append(ids, row.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	failure := result.Errorf(slug, "could not update %s", text.List(ids, 6))
	failure.Data, failure.Hints = report.Data, report.Hints
	return failure
}
