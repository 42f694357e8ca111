package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

var archiveName = regexp.MustCompile(`^logbook-\d{8}T\d{6}Z(-[1-9]\d*)?\.jsonl$`)

func archivesDir(stateDir string) string { return filepath.Join(stateDir, "logbook-archives") }

// archiveNames lists the archives, oldest first. Links and folders are none.
func archiveNames(stateDir string) (names []string, _ error) {
	entries, err := os.ReadDir(archivesDir(stateDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && archiveName.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		secondA, _, _ := strings.Cut(a, "Z")
		secondB, _, _ := strings.Cut(b, "Z")
		return cmp.Or(cmp.Compare(secondA, secondB), len(a)-len(b), cmp.Compare(a, b))
	})
	return names, err
}

func findArchive(stateDir, name string) (string, error) {
	names, err := archiveNames(stateDir)
	if err != nil || slices.Contains(names, name) {
		return filepath.Join(archivesDir(stateDir), name), err
	}
	failure := result.Errorf(result.UnknownTarget, "there is no archive named %q", name)
	if !archiveName.MatchString(name) {
		failure = result.Errorf(result.InvalidValue, "--logbook-file takes the bare name of an archive, not %q", name)
	}
	return "", failure.Hint("See which there are.", "git discern patterns archives")
}

// freeArchivePath stays free only under the lifecycle lock.
func freeArchivePath(stateDir string, now time.Time) string {
	stem := filepath.Join(archivesDir(stateDir), now.UTC().Format("logbook-20060102T150405Z"))
	path := stem + ".jsonl"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d.jsonl", stem, n)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// extent says how much history some files hold.
type extent struct {
	Events   int    `json:"events"`
	Unparsed int    `json:"unparsed"`
	Bytes    int64  `json:"bytes"`
	FirstAt  string `json:"first_at,omitempty"`
	LastAt   string `json:"last_at,omitempty"`
}

type archive struct {
	Filename string `json:"filename"`
	extent
	// ReadFailure stands in for the counts.
	ReadFailure string `json:"read_failure,omitempty"`
}

func listArchives(call *verb.Call) (verb.Report, error) {
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	names, err := archiveNames(p.StateDir())
	if err != nil {
		return verb.Report{}, err
	}
	var d struct {
		Archives []archive `json:"archives"`
	}
	d.Archives = collect(names, func(name string) archive {
		found, err := surveyFiles([]string{filepath.Join(archivesDir(p.StateDir()), name)})
		if err != nil {
			return archive{Filename: name, ReadFailure: err.Error()}
		}
		return archive{Filename: name, extent: found.extent}
	})
	hints := strandedHints(p.StateDir())
	if len(names) > 0 {
		hints = append(hints, readArchiveHint("Read the newest.", names[len(names)-1]))
	}
	return verb.Report{Data: d, Hints: hints, Render: func(p *page.Page) {
		p.Title(counted(len(names), "sealed archive"))
		p.Table([]page.Column{{Heading: "NAME"}, {Heading: "EVENTS"}, {Heading: "SIZE", Optional: true}, {Heading: "DATES", Optional: true}}, collect(d.Archives, archive.row))
		p.Hints("Next", hints)
	}}, nil
}

func readArchiveHint(sentence, name string) result.Hint {
	return result.Hint{ID: "read-archive", Text: sentence, Command: text.Command("git", "discern", "patterns", "--logbook-file", name)}
}

func (a archive) row() page.Row {
	if a.ReadFailure != "" {
		return page.Row{Cells: []page.Cell{{Text: a.Filename}, {Text: "unknown", Tone: page.Bad}, {}, {}}, Notes: []string{a.ReadFailure}}
	}
	return page.Row{Cells: []page.Cell{{Text: a.Filename}, {Text: grouped(a.Events)}, {Text: text.Size(a.Bytes)}, {Text: dates(a.FirstAt, a.LastAt)}}}
}
