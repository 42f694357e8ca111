// Package report puts findings and stats together into the data that patterns answers with.
package report

import (
	"time"

	"git-discern/git-discern-patterns/internal/detect"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/git-discern-patterns/internal/stats"
	"git-discern/lib/finding"
	"git-discern/lib/verb"
)

// findingsPerDetector is how many of a detector's findings a report keeps, unless it is asked for all.
const findingsPerDetector = 3

// Data is a report, as --json prints it.
type Data struct {
	Logbook    Logbook           `json:"logbook"`
	Population stats.Population  `json:"population"`
	Findings   []finding.Finding `json:"findings"`
	// FindingsTotal is 0 unless some findings were left out.
	FindingsTotal int            `json:"findings_total,omitempty"`
	Detectors     []detect.State `json:"detectors"`
	// Investigations rest on all findings, those that were left out too.
	Investigations []detect.Investigation `json:"investigations"`
	Stats          *stats.Stats           `json:"stats,omitempty"`
	// HasActions says that some run did more than look.
	HasActions bool `json:"-"`
}

// Logbook says what a report was made from.
type Logbook struct {
	Source struct {
		Kind     string `json:"kind"`
		Filename string `json:"filename,omitempty"`
	} `json:"source"`
	Since         time.Time `json:"since,omitzero"`
	Events        int       `json:"events"`
	Unparsed      int       `json:"unparsed"`
	OnSetupBranch int       `json:"setup_era"`
	Months        int       `json:"months"`
	FirstAt       string    `json:"first_at,omitempty"`
	LastAt        string    `json:"last_at,omitempty"`
	Branches      int       `json:"branches"`
	Recording     bool      `json:"recording"`
}

// Options choose what a report holds.
type Options struct {
	AllFindings, Stats bool
	// NoFindings spares the detectors' work, for a page that would not show it.
	NoFindings bool
	// Archive names the archive that was read. It is empty for the active logbook.
	Archive string
}

// Build runs the detectors over a logbook's history, and counts the stats if they are asked for.
func Build(log *read.Logbook, h *history.History, opts Options) *Data {
	d := &Data{Logbook: describe(log, h, opts.Archive), HasActions: len(h.Actions) > 0}
	runDetectors := func() {
		if opts.NoFindings {
			return
		}
		results := detect.All(h)
		d.addFindings(results, opts)
		d.Investigations = detect.Investigate(h, results)
	}
	count := func() {
		d.Population = stats.CountPopulation(h)
		if opts.Stats {
			d.Stats = stats.Count(h)
		}
	}
	verb.Together(runDetectors, count)
	return d
}

func describe(log *read.Logbook, h *history.History, archiveName string) Logbook {
	about := Logbook{
		Since:         h.Since,
		Events:        log.Span.Events,
		Unparsed:      log.Unparsed,
		OnSetupBranch: log.OnSetupBranch,
		Months:        log.Months(),
		Branches:      log.Branches(),
		Recording:     h.Config.Logs(),
	}
	about.FirstAt, about.LastAt = log.Span.Bounds()
	about.Source.Kind = "active"
	if archiveName != "" {
		about.Source.Kind, about.Source.Filename = "archive", archiveName
	}
	return about
}

func (d *Data) addFindings(results []detect.Result, opts Options) {
	total := 0
	d.Findings = []finding.Finding{}
	for _, r := range results {
		d.Detectors = append(d.Detectors, r.State)
		total += len(r.Findings)
		kept := r.Findings
		if !opts.AllFindings {
			kept = kept[:min(len(kept), findingsPerDetector)]
		}
		d.Findings = append(d.Findings, kept...)
	}
	finding.Sort(d.Findings)
	if total > len(d.Findings) {
		d.FindingsTotal = total
	}
}
