package view

import (
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type standardsData struct {
	RunData
	Pinned []logbook.Pin `json:"pinned,omitempty"`
	// Commit holds the pinned limits.
	Commit string `json:"commit,omitempty"`
}

var pinHint = result.Hint{
	ID:      "pin_standards",
	Text:    "A standard does better than its limit. Hold it there.",
	Command: "git discern standards --pin",
}

// StandardsHeld is the report of `standards`. pinned is nil unless the user asked to pin.
func StandardsHeld(ran *runner.Result, pinned *standards.Pinned) verb.Report {
	measurements := ran.Measurements()
	data := standardsData{RunData: NewRunData(ran)}
	message := text.Count(len(measurements), "standard") + " held"
	targetHeading := "COULD BE"
	var hints []result.Hint
	if pinned != nil {
		data.Pinned, data.Commit, targetHeading = pinned.Pins, pinned.Commit, "PINNED AT"
		var outcome string
		outcome, hints = describePins(*pinned)
		message += "; " + outcome
	} else if len(standards.Pins(measurements)) > 0 {
		hints = append(hints, pinHint)
	}
	return verb.Report{Data: data, Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Title(message)
		p.Gap()
		renderMeasurements(p, measurements, targetHeading)
		p.Hints("Next action", hints)
	}}
}

func describePins(pinned standards.Pinned) (outcome string, next []result.Hint) {
	limits := text.Count(len(pinned.Pins), "limit")
	switch {
	case len(pinned.Pins) == 0:
		return "no limit can be tightened", nil
	case pinned.Commit != "":
		return limits + " pinned in commit " + git.ShortID(pinned.Commit), []result.Hint{{
			ID: "prove_pin", Text: "The new commit needs Proof of its own.", Command: "git discern done",
		}}
	}
	return limits + " pinned in discern.toml", []result.Hint{{
		ID:      "commit_pin",
		Text:    "This checkout is on the trunk, so committing that is left to you.",
		Command: text.Command("git", "commit", "-m", standards.PinSubject(pinned.Pins), "--", ":/"+config.FileName),
	}}
}

func renderMeasurements(p *page.Page, measurements []standards.Measurement, targetHeading string) {
	var rows []page.Row
	for _, m := range measurements {
		targetCell := page.Cell{Tone: page.Good}
		if target, eligible := m.PinTarget(); eligible {
			targetCell.Text = text.Number(target)
		}
		rows = append(rows, page.Row{Cells: []page.Cell{
			{Text: m.Name}, {Text: m.ForProof().Figure()}, {Text: proof.Bound(m.Direction, m.Limit)}, targetCell,
		}})
	}
	p.Table([]page.Column{
		{Heading: "STANDARD", Elastic: true}, {Heading: "VALUE"}, {Heading: "LIMIT"}, {Heading: targetHeading},
	}, rows)
}
