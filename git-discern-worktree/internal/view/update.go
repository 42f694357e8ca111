package view

import (
	"fmt"
	"time"

	"git-discern/git-discern-worktree/internal/distance"
	"git-discern/git-discern-worktree/internal/update"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// UpdatePreview is the dry run of an update.
func UpdatePreview(p *update.Plan) verb.Report {
	data := p.Result
	data.Conflicts = p.Trial.Conflicts
	var details []string
	if len(data.Overlap) > 0 {
		details = append(details, "Changed on both sides: "+text.List(data.Overlap, 20))
	}
	if len(data.Conflicts) > 0 {
		details = append(details, "It would conflict, and change nothing: "+text.List(data.Conflicts, 20))
	}
	preview := Preview("Update "+data.ID, p.Steps, details...)
	preview.Data = data
	return preview
}

// Updated reports an update, given the steps that ran.
func Updated(data update.Result, steps []result.Step, hints []result.Hint) verb.Report {
	sentence := data.ID + " already has all of " + data.From
	if data.Behind > 0 {
		sentence = "Merged " + text.Count(data.Behind, "commit") + " of " + data.From + " into " + data.ID
	}
	return Sentence(data, sentence+exceptFailures(steps)+".", hints...)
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
