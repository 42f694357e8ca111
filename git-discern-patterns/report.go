package main

import (
	"cmp"
	"fmt"
	"time"

	"git-discern/git-discern-patterns/internal/archive"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/git-discern-patterns/internal/report"
	"git-discern/git-discern-patterns/internal/view"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type reportFlags struct {
	all, stats, json bool
	since, archive   string
	// These tell a flag that was left out from one with an empty value, as an unset shell variable gives.
	hasSince, hasArchive bool
}

// runReport answers with findings or stats. If live is set, it may show its progress on stderr.
func runReport(p *project.Project, flags reportFlags, live bool) (verb.Report, error) {
	since, err := flags.sinceTime()
	if err != nil {
		return verb.Report{}, err
	}
	paths, err := flags.logbookFiles(p.StateDir())
	if err != nil {
		return verb.Report{}, err
	}
	trunk, err := p.Trunk()
	if err != nil {
		return verb.Report{}, err
	}
	log, err := readLogbook(paths, since, live)
	if err != nil {
		return verb.Report{}, err
	}
	h := history.New(log, since, history.Project{Trunk: trunk, Config: p.Config, Installed: verb.Installed})
	data := report.Build(log, h, report.Options{
		AllFindings: flags.all, Stats: flags.stats, NoFindings: flags.stats && !flags.json, Archive: flags.archive,
	})
	shown := view.Report{
		Data:          data,
		Project:       cmp.Or(p.Config.Project.Name, p.Config.Project.Slug),
		ListDetectors: flags.all,
		Hints:         reportHints(p, flags, data),
	}
	render := shown.Findings
	if flags.stats {
		render = shown.Card
	}
	return verb.Report{Data: data, Hints: shown.Hints, Render: render}, nil
}

func (f reportFlags) sinceTime() (time.Time, error) {
	if !f.hasSince {
		return time.Time{}, nil
	}
	return read.ParseSince(f.since, time.Now())
}

func (f reportFlags) logbookFiles(stateDir string) ([]string, error) {
	if !f.hasArchive {
		return read.MonthPaths(logbook.Dir(stateDir))
	}
	path, err := archive.Find(stateDir, f.archive)
	return []string{path}, err
}

func readLogbook(paths []string, since time.Time, live bool) (*read.Logbook, error) {
	collectGarbageLate()
	progress := view.NewProgress(read.TotalSize(paths), live)
	defer progress.Erase()
	return read.Files(paths, since, progress)
}

func reportHints(p *project.Project, flags reportFlags, data *report.Data) (hints []result.Hint) {
	if data.FindingsTotal > 0 && !flags.stats {
		const sentence = "%d of %d findings are shown, three at most of a kind."
		hints = append(hints, result.Hint{
			ID:      "more-findings",
			Text:    fmt.Sprintf(sentence, len(data.Findings), data.FindingsTotal),
			Command: flags.commandForAll(),
		})
	}
	if !flags.hasArchive && !data.Logbook.Recording {
		reason := "Nothing new is recorded while discern.toml has record_logbook = false."
		if p.Config.Path == "" {
			reason = "Nothing is recorded without a discern.toml at the root of the checkout. An empty one will do."
		}
		hints = append(hints, result.Hint{ID: "logbook-off", Text: reason})
	}
	return append(hints, archive.UnfinishedHints(p.StateDir())...)
}

// commandForAll is the command that reads the same events, and shows every finding.
func (f reportFlags) commandForAll() string {
	words := []string{"git", "discern", "patterns", "--all"}
	if f.hasSince {
		words = append(words, "--since", f.since)
	}
	if f.hasArchive {
		words = append(words, "--logbook-file", f.archive)
	}
	return text.Command(words...)
}
