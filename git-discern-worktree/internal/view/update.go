package view

import (
	"fmt"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/distance"
	"git-discern/git-discern-worktree/internal/update"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/parent"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// UpdatePreview is the dry run of an update.
func UpdatePreview(p *update.Plan) verb.Report {
	data := p.Forecast()
	var details []string
	if data.Replaced > 0 {
		details = append(details, replacement(data))
	}
	if len(data.Overlap) > 0 {
		details = append(details, "Changed on both sides: "+text.List(data.Overlap, 20))
	}
	if len(data.Conflicts) > 0 {
		details = append(details, "It would conflict, and change nothing: "+text.List(data.Conflicts, 20))
	}
	for _, note := range p.Notes() {
		details = append(details, note.String())
	}
	preview := Preview("Update "+data.ID, p.Steps, details...)
	preview.Data = data
	return preview
}

// Updated reports an update, given the steps that ran.
func Updated(data update.Result, steps []result.Step, hints []result.Hint) verb.Report {
	var sentences []string
	if data.Remote != nil {
		sentences = append(sentences, moved(data.ID, *data.Remote)+".")
	}
	sentences = append(sentences, moved(data.ID, data.Incoming)+exceptFailures(steps)+".")
	if data.Replaced > 0 {
		sentences = append(sentences, replacement(data))
	}
	return Sentence(data, strings.Join(sentences, " "), hints...)
}

func moved(id string, incoming update.Incoming) string {
	switch {
	case incoming.Rebase != nil:
		return "Rebased " + id + " onto " + incoming.From + ", from " + git.ShortID(incoming.Rebase.OldHead)
	case incoming.Behind > 0:
		return "Merged " + text.Count(incoming.Behind, "commit") + " of " + incoming.From + " into " + id
	}
	return id + " already has all of " + incoming.From
}

// replacement says what becomes of the commits that the task had from a parent.
func replacement(data update.Result) string {
	commits := text.Count(data.Replaced, "commit")
	for _, link := range data.Parents {
		switch link.State {
		case parent.Landed:
			return "Its parent " + link.ID + " has landed, so " + data.From + " replaces the parent's " + commits + "."
		case parent.Open:
			return "Its parent " + link.ID + " was rewritten, so the new version replaces its old " + commits + "."
		}
	}
	return "That leaves out " + commits + " of its former parent."
}

// Distance reports how far a checkout is from the remote trunk.
func Distance(d distance.Result) verb.Report {
	report := verb.Report{Data: d, Message: d.Message}
	if d.Remedy != "" {
		report.Hints = []result.Hint{{ID: "trunk-behind", Text: "Catch up with " + d.RemoteTrunk + ".",
			Command: d.Remedy}}
	}
	report.Render = func(p *page.Page) {
		counts := func(of *distance.Counts, standing trunk.Standing) string {
			if of == nil {
				return ""
			}
			return p.Join(string(standing), fmt.Sprintf("%d behind, %d ahead", of.Behind, of.Ahead))
		}
		fetched := "never"
		if !d.FetchedAt.IsZero() {
			fetched = text.Ago(d.FetchedAt, time.Now())
		}
		p.Title(string(d.Standing) + ": " + d.Message)
		if d.RemoteTrunk != "" {
			p.Fields(
				page.Field{Label: "This checkout", Value: counts(d.Checkout, d.Standing)},
				page.Field{Label: "Local " + d.Trunk, Value: counts(d.LocalTrunk, d.LocalTrunkStanding)},
				page.Field{Label: "Fetched", Value: fetched},
			)
		}
		p.Hints("Next action", report.Hints)
	}
	return report
}
