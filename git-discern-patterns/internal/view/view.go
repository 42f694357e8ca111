// Package view words and lays out what the other packages worked out, for the terminal and for Markdown.
// It reads no file, and decides nothing but what is worth showing.
package view

import (
	"strings"
	"time"

	"git-discern/git-discern-patterns/internal/number"
	"git-discern/git-discern-patterns/internal/report"
	"git-discern/lib/page"
	"git-discern/lib/result"
)

// Report is a report with all that it takes to show it.
type Report struct {
	Data    *report.Data
	Project string
	// ListDetectors adds a table with the state of every detector.
	ListDetectors bool
	Hints         []result.Hint
}

func (r Report) heading(p *page.Page, what string) {
	log := r.Data.Logbook
	p.Title(p.Join(r.Project, what, log.Source.Filename))
	p.Text(page.Dim, p.Join(
		dateRange(log.FirstAt, log.LastAt),
		textIf(!log.Since.IsZero(), "since "+log.Since.Format(time.DateOnly)),
		number.Count(r.Data.Population.Analyzed, "run"),
		number.Count(log.Branches, "branch"),
		textIf(log.Unparsed > 0, number.Count(log.Unparsed, "unreadable line")+" skipped"),
	))
}

// dateRange words the days from one timestamp to another.
func dateRange(firstAt, lastAt string) string {
	first, _, _ := strings.Cut(firstAt, "T")
	last, _, _ := strings.Cut(lastAt, "T")
	if first == last {
		return first
	}
	return first + " to " + last
}
