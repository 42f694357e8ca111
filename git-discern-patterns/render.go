package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/page"
	"git-discern/lib/result"
)

// view is a report as a reader sees it.
type view struct {
	*data
	project string
	all     bool
	// actions counts the runs that did more than look.
	actions int
	hints   []result.Hint
}

func (v view) heading(p *page.Page, what string) {
	p.Title(p.Join(v.project, what, v.Logbook.Source.Filename))
	since := ""
	if !v.Logbook.Since.IsZero() {
		since = "since " + v.Logbook.Since.Format(time.DateOnly)
	}
	unreadable := ""
	if v.Logbook.Unparsed > 0 {
		unreadable = counted(v.Logbook.Unparsed, "unreadable line") + " skipped"
	}
	p.Text(page.Dim, p.Join(dates(v.Logbook.FirstAt, v.Logbook.LastAt), since, counted(v.Population.Analyzed, "run"), counted(v.Logbook.Branches, "branch"), unreadable))
}

// dates words a span whose ends are given as timestamps.
func dates(first, last string) string {
	first, _, _ = strings.Cut(first, "T")
	if last, _, _ = strings.Cut(last, "T"); first == last {
		return first
	}
	return first + " to " + last
}

func (v view) findings(p *page.Page) {
	v.heading(p, "patterns")
	for _, group := range []struct {
		tone, heading string
		paint         page.Tone
	}{{finding.Attention, "Worth a look", page.Warn}, {finding.Good, "Going well", page.Good}, {finding.Neutral, "For information", page.Strong}} {
		findings := where(v.Findings, func(f finding.Finding) bool { return f.Tone == group.tone })
		for _, detector := range v.detectorsOf(findings) {
			p.Section(group.heading + ": " + strings.ToLower(detector.Title) + " (" + detector.ID + ")")
			renderFindings(p, group.paint, where(findings, func(f finding.Finding) bool { return f.Detector == detector.ID }))
		}
	}
	v.detectorStates(p)
	p.Hints("Next", v.hints)
}

// detectorsOf lists the detectors behind findings, in the order of their first.
func (v view) detectorsOf(findings []finding.Finding) (detectors []detectorState) {
	for _, f := range findings {
		behind := func(d detectorState) bool { return d.ID == f.Detector }
		if !slices.ContainsFunc(detectors, behind) {
			detectors = append(detectors, v.Detectors[slices.IndexFunc(v.Detectors, behind)])
		}
	}
	return detectors
}

// renderFindings says once what neighbouring findings have in common.
func renderFindings(p *page.Page, tone page.Tone, findings []finding.Finding) {
	for i, f := range findings {
		p.Item(tone, f.Summary, "")
		fields := []page.Field{{Label: "Seen", Value: f.Observed}, {Label: "Trend", Value: sparkline(p, f.Series, false), Tone: page.Accent}}
		advice := func(f finding.Finding) [3]string { return [3]string{f.Limits, f.NextStep, f.Command} }
		if i+1 < len(findings) && advice(findings[i+1]) == advice(f) {
			p.Details(fields...)
			continue
		}
		p.Details(append(fields, page.Field{Label: "Limit", Value: f.Limits, Tone: page.Dim}, page.Field{Label: "Next", Value: f.NextStep})...)
		p.Command(f.Command)
	}
}

func (v view) detectorStates(p *page.Page) {
	states := map[string]int{}
	var rows []page.Row
	for _, d := range v.Detectors {
		states[d.Status]++
		state := page.Cell{Text: "quiet"}
		switch d.Status {
		case fired:
			state = page.Cell{Text: counted(d.Findings, "finding"), Tone: page.Strong}
		case insufficient:
			state = page.Cell{Text: fmt.Sprintf("needs %d", d.Threshold), Tone: page.Dim}
		}
		rows = append(rows, page.Row{Cells: []page.Cell{{Text: d.ID}, state, {Text: d.unit + ": " + grouped(d.Considered), Tone: page.Dim}}})
	}
	p.Gap()
	if states[insufficient] == len(v.Detectors) {
		p.Text(page.Normal, "There is too little evidence for any finding yet. Check back after some work.")
	} else {
		p.Text(page.Normal, fmt.Sprintf("Of %d detectors, %d found something, %d found nothing, and %d had too little evidence to say.",
			len(v.Detectors), states[fired], states[quiet], states[insufficient]))
	}
	if v.all {
		p.Section("Detectors")
		p.Table([]page.Column{{Heading: "DETECTOR"}, {Heading: "RESULT"}, {Heading: "EVIDENCE", Optional: true}}, rows)
	}
}

// sparkline draws a series. Counts stand on zero, and only zero gets the lowest mark.
func sparkline[T int | float64](p *page.Page, series []T, counts bool) string {
	if len(series) < 2 {
		return ""
	}
	marks := []rune(p.Glyph("▁▂▃▄▅▆▇█", "_.-:=+*#"))
	low, high := float64(slices.Min(series)), float64(slices.Max(series))
	if counts {
		low = 0
	}
	var line strings.Builder
	for _, value := range series {
		level := 0
		if above := float64(value) - low; above > 0 {
			level = max(1, int(above/(high-low)*float64(len(marks)-1)+0.5))
		}
		line.WriteRune(marks[level])
	}
	return line.String()
}
