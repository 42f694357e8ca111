package view

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/detect"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/finding"
	"git-discern/lib/page"
)

// toneGroups are the headings under which findings are shown, in order.
var toneGroups = []struct {
	tone, heading string
	colour        page.Tone
}{
	{finding.Attention, "Worth a look", page.Warn},
	{finding.Good, "Going well", page.Good},
	{finding.Neutral, "For information", page.Strong},
}

// Findings writes a report's investigations, and then its findings by tone and by detector.
func (r Report) Findings(p *page.Page) {
	r.heading(p, "patterns")
	for _, investigation := range r.Data.Investigations {
		writeInvestigation(p, investigation)
	}
	titles := map[string]string{}
	for _, state := range r.Data.Detectors {
		titles[state.ID] = strings.ToLower(state.Title)
	}
	for _, group := range toneGroups {
		findings := list.Filter(r.Data.Findings, func(f finding.Finding) bool { return f.Tone == group.tone })
		for _, id := range detectorsOf(findings) {
			p.Section(group.heading + ": " + titles[id] + " (" + id + ")")
			own := list.Filter(findings, func(f finding.Finding) bool { return f.Detector == id })
			writeFindings(p, group.colour, own)
		}
	}
	writeDetectorSummary(p, r.Data.Detectors)
	if r.ListDetectors {
		writeDetectorTable(p, r.Data.Detectors)
	}
	p.Hints("Next action", r.Hints)
}

func writeInvestigation(p *page.Page, i detect.Investigation) {
	p.Section("To investigate: " + strings.ToLower(i.Title) + " (" + i.ID + ")")
	p.Item(page.Warn, i.Summary, "")
	p.Details(
		page.Field{Label: "Seen", Value: i.Observed},
		page.Field{Label: "From", Value: strings.Join(i.FindingIDs, ", ")},
		page.Field{Label: "Limit", Value: i.EvidenceBoundary, Tone: page.Dim},
		page.Field{Label: "Test", Value: i.Falsifier},
		page.Field{Label: "Next", Value: i.DiagnosticAction},
	)
	p.Command(i.Command)
}

// detectorsOf lists the detectors behind findings, in the order of each one's first finding.
func detectorsOf(findings []finding.Finding) (ids []string) {
	for _, f := range findings {
		if !slices.Contains(ids, f.Detector) {
			ids = append(ids, f.Detector)
		}
	}
	return ids
}

// writeFindings gives advice that several findings in a row share only once, after the last of them.
func writeFindings(p *page.Page, colour page.Tone, findings []finding.Finding) {
	adviceOf := func(f finding.Finding) [3]string { return [3]string{f.Limits, f.NextStep, f.Command} }
	for i, f := range findings {
		p.Item(colour, f.Summary, "")
		seen := page.Field{Label: "Seen", Value: f.Observed}
		trend := page.Field{Label: "Trend", Value: trendSparkline(p, f.Series), Tone: page.Accent}
		if i+1 < len(findings) && adviceOf(findings[i+1]) == adviceOf(f) {
			p.Details(seen, trend)
			continue
		}
		limit := page.Field{Label: "Limit", Value: f.Limits, Tone: page.Dim}
		p.Details(seen, trend, limit, page.Field{Label: "Next", Value: f.NextStep})
		p.Command(f.Command)
	}
}

func writeDetectorSummary(p *page.Page, states []detect.State) {
	counts := map[string]int{}
	for _, state := range states {
		counts[state.Status]++
	}
	p.Gap()
	if counts[detect.Insufficient] == len(states) {
		p.Text(page.Normal, "There is too little evidence for any finding yet. Check back after some work.")
		return
	}
	const summary = "Of %d detectors, %d found something, %d found nothing, and %d had too little evidence to say."
	p.Text(page.Normal,
		fmt.Sprintf(summary, len(states), counts[detect.Fired], counts[detect.Quiet], counts[detect.Insufficient]))
}

func writeDetectorTable(p *page.Page, states []detect.State) {
	p.Section("Detectors")
	columns := []page.Column{{Heading: "DETECTOR"}, {Heading: "RESULT"}, {Heading: "EVIDENCE", Optional: true}}
	p.Table(columns, list.Map(states, detectorRow))
}

func detectorRow(state detect.State) page.Row {
	outcome := page.Cell{Text: "quiet"}
	switch state.Status {
	case detect.Fired:
		outcome = page.Cell{Text: number.Count(state.Findings, "finding"), Tone: page.Strong}
	case detect.Insufficient:
		outcome = page.Cell{Text: fmt.Sprintf("needs %d", state.Threshold), Tone: page.Dim}
	}
	evidence := page.Cell{Text: state.Unit + ": " + number.Commas(state.Considered), Tone: page.Dim}
	return page.Row{Cells: []page.Cell{{Text: state.ID}, outcome, evidence}}
}
