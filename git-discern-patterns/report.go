package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const findingsPerDetector = 3

type data struct {
	Logbook       logbookData       `json:"logbook"`
	Population    population        `json:"population"`
	Findings      []finding.Finding `json:"findings"`
	FindingsTotal int               `json:"findings_total,omitempty"`
	Detectors     []detectorState   `json:"detectors"`
	Stats         *stats            `json:"stats,omitempty"`
}

type logbookData struct {
	Source struct {
		Kind     string `json:"kind"`
		Filename string `json:"filename,omitempty"`
	} `json:"source"`
	Since     time.Time `json:"since,omitzero"`
	Events    int       `json:"events"`
	Unparsed  int       `json:"unparsed"`
	SetupEra  int       `json:"setup_era"`
	Months    int       `json:"months"`
	FirstAt   string    `json:"first_at,omitempty"`
	LastAt    string    `json:"last_at,omitempty"`
	Branches  int       `json:"branches"`
	Recording bool      `json:"recording"`
}

type population struct {
	Analyzed   int         `json:"analyzed"`
	Agent      int         `json:"agent"`
	Human      int         `json:"human"`
	Automation int         `json:"automation"`
	Unknown    int         `json:"unknown"`
	Identities []agentRuns `json:"identities"`
}

type agentRuns struct {
	Agent string `json:"agent"`
	Label string `json:"label"`
	Runs  int    `json:"runs"`
}

type detectorState struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Family     string `json:"family"`
	Scope      string `json:"scope"`
	Tier       string `json:"tier"`
	Status     string `json:"status"`
	Considered int    `json:"considered"`
	Threshold  int    `json:"threshold"`
	Findings   int    `json:"findings"`
	unit       string
}

// The states of a detector.
const (
	fired        = "fired"
	quiet        = "quiet"
	insufficient = "insufficient-evidence"
)

func (opts *options) report(call *verb.Call) (verb.Report, error) {
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	var d data
	h, err := opts.observe(call, p, &d.Logbook)
	if err != nil {
		return verb.Report{}, err
	}
	verb.Together(func() { d.detect(h, opts.all) }, func() {
		if d.Population = countPopulation(h); opts.stats {
			d.Stats = countStats(h)
		}
	})
	for i, f := range d.Findings {
		d.Findings[i].Command = ifInstalled(f.Command)
	}

	v := view{data: &d, project: cmp.Or(p.Config.Project.Name, p.Config.Project.Slug), all: opts.all, actions: len(h.actions), hints: opts.hints(p, &d)}
	return verb.Report{Data: d, Hints: v.hints, Render: func(p *page.Page) {
		if opts.stats {
			v.card(p)
		} else {
			v.findings(p)
		}
	}}, nil
}

func (opts *options) observe(call *verb.Call, p *project.Project, about *logbookData) (_ *history, err error) {
	if opts.hasSince {
		if about.Since, err = parseSince(opts.since, time.Now()); err != nil {
			return nil, err
		}
	}
	var paths []string
	if about.Source.Kind = "active"; opts.hasArchive {
		about.Source.Kind, about.Source.Filename = "archive", opts.archive
		paths = make([]string, 1)
		paths[0], err = findArchive(p.StateDir(), opts.archive)
	} else {
		paths, err = monthPaths(logbook.Dir(p.StateDir()))
	}
	if err != nil {
		return nil, err
	}
	trunk, err := p.Trunk()
	if err != nil {
		return nil, err
	}
	bytes := totalSize(paths)
	spareCollector(bytes)
	meter := newProgress(call, bytes)
	defer meter.erase()
	c, err := readFiles(paths, about.Since, meter)
	if err != nil {
		return nil, err
	}
	about.Events, about.Unparsed, about.SetupEra, about.Months, about.Branches = c.events, c.unparsed, c.setupEra, len(c.months), len(c.branches)
	about.FirstAt, about.LastAt = c.bounds()
	about.Recording = p.Config.Logs()
	return newHistory(c, about.Since, trunk, p.Config), nil
}

// bounds gives the times of the first and last event as the logbook spells them.
func (c *contents) bounds() (first, last string) {
	if c.events == 0 {
		return "", ""
	}
	return c.first.Format(logbook.TimeLayout), c.last.Format(logbook.TimeLayout)
}

func countPopulation(h *history) population {
	kinds := map[string]int{}
	for _, run := range h.runs {
		kinds[run.By()]++
	}
	runsOf := runsByAgent(h.runs)
	return population{
		Analyzed: len(h.runs), Agent: kinds[logbook.ByAgent], Human: kinds[logbook.ByHuman],
		Automation: kinds[logbook.ByAutomation], Unknown: kinds[logbook.ByUnknown],
		Identities: collect(mostFirst(runsOf), func(agent string) agentRuns { return agentRuns{agent, agentLabel(agent), runsOf[agent]} }),
	}
}

func (d detector) run(h *history) (detectorState, []finding.Finding) {
	considered, found := d.detect(h)
	found = d.Judge(considered, found)
	state := detectorState{d.ID, d.Title, d.Family, d.Scope, "batch", quiet, considered, d.Threshold, len(found), d.Unit}
	if d.inline {
		state.Tier = "inline"
	}
	if considered < d.Threshold {
		state.Status = insufficient
	} else if len(found) > 0 {
		state.Status = fired
	}
	return state, found
}

func (d *data) detect(h *history, all bool) {
	total := 0
	d.Findings = []finding.Finding{}
	d.Detectors = make([]detectorState, len(registry))
	findings := make([][]finding.Finding, len(registry))
	sideBySide(len(registry), func(i int) { d.Detectors[i], findings[i] = registry[i].run(h) })
	for _, found := range findings {
		if total += len(found); !all {
			found = found[:min(len(found), findingsPerDetector)]
		}
		d.Findings = append(d.Findings, found...)
	}
	if finding.Sort(d.Findings); total > len(d.Findings) {
		d.FindingsTotal = total
	}
}

// ifInstalled drops a finding's command if its verb is missing. All but status are the gate's.
func ifInstalled(command string) string {
	executable := "gate"
	if strings.HasPrefix(command, "git discern status") {
		executable = "status"
	}
	return when(command != "" && verb.Installed(executable), command)
}

func (opts *options) hints(p *project.Project, d *data) (hints []result.Hint) {
	if d.FindingsTotal > 0 && !opts.stats {
		command := []string{"git", "discern", "patterns", "--all"}
		if opts.hasSince {
			command = append(command, "--since", opts.since)
		}
		if opts.hasArchive {
			command = append(command, "--logbook-file", opts.archive)
		}
		more := fmt.Sprintf("%d of %d findings are shown, three at most of a kind.", len(d.Findings), d.FindingsTotal)
		hints = append(hints, result.Hint{ID: "more-findings", Text: more, Command: text.Command(command...)})
	}
	switch {
	case opts.hasArchive:
	case p.Config.Path == "":
		hints = append(hints, result.Hint{ID: "logbook-off", Text: "Nothing is recorded without a discern.toml at the root of the checkout. An empty one will do."})
	case !d.Logbook.Recording:
		hints = append(hints, result.Hint{ID: "logbook-off", Text: "Nothing new is recorded while discern.toml has record_logbook = false."})
	}
	return append(hints, strandedHints(p.StateDir())...)
}
