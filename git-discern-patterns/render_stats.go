package main

import (
	"fmt"
	"strconv"
	"strings"

	"git-discern/lib/page"
)

const (
	// Labels are padded alike, so that the values of all sections line up.
	labelWidth = 16
	barWidth   = mostPoints
)

// card lays out the stats.
type card struct{ *page.Page }

func (v view) card(p *page.Page) {
	v.heading(p, "stats")
	s, c := v.Stats, card{p}
	if v.actions == 0 {
		p.Gap()
		p.Text(page.Normal, "No stats yet. Check back after some work has been started, checked or landed.")
		p.Hints("Next", v.hints)
		return
	}
	c.headline(s)
	c.accepted(s.Accepted)
	c.gate(s.Gate)
	c.cycles(s.Cycles)
	c.workflows(&s.Workflows)
	c.standards(s.Standards)
	c.checkpoints(s.Checkpoints)
	c.agents(s.Agents)
	c.breadth(s.Breadth)
	scale := ""
	if s.DaysPerPoint > 0 {
		scale = "Sparklines: " + counted(s.DaysPerPoint, "day") + " a mark."
	}
	p.Gap()
	p.Text(page.Dim, strings.TrimSpace("CI, previews and setup are left out. Days are UTC. "+scale))
	p.Hints("Next", v.hints)
}

// headline gives the few figures that sum up the rest.
func (c card) headline(s *stats) {
	var columns []page.Column
	var figures []page.Cell
	add := func(heading, figure string) {
		columns = append(columns, page.Column{Heading: c.pad(heading, -labelWidth), Optional: len(columns) > 0})
		figures = append(figures, page.Cell{Text: figure, Tone: page.Strong})
	}
	add("LANDED", counted(s.Accepted.Count, "change"))
	add("GATE", when(s.Gate.Runs > 0, grouped(s.Gate.Greens)+" of "+grouped(s.Gate.Runs)+" green"))
	if s.Cycles != nil {
		add("MEDIAN TASK", lasting(s.Cycles.medianSeconds))
	}
	if peak := s.Breadth.PeakInFlight; peak != nil && peak.Branches > 1 {
		add("MOST AT ONCE", counted(peak.Branches, "task"))
	}
	c.Gap()
	c.Table(columns, []page.Row{{Cells: figures}})
}

// pad aligns text to the right of a width, or to the left of a negative one.
// A narrow page has no room to spare.
func (c card) pad(s string, width int) string {
	if c.Markdown || c.Width > 0 && c.Width < 72 {
		return s
	}
	return fmt.Sprintf("%*s", width, s)
}

func (c card) section(heading, sparkline string) {
	c.MeterSection(labelWidth, heading, page.Cell{Text: sparkline, Tone: page.Accent})
}

// note writes lesser facts below a bar.
func (c card) note(facts ...string) {
	c.Meter(labelWidth, page.Field{Value: c.Join(facts...), Tone: page.Dim})
}

func some(n int, what string) string { return when(n > 0, grouped(n)+" "+what) }

// row writes facts beside a label, unless there are none.
func (c card) row(label string, facts ...string) {
	c.Meter(labelWidth, page.Field{Label: label, Value: c.Join(facts...)})
}

// share writes a bar beside its count and denominator. Only none is empty, and only all is full.
func (c card) share(label string, part, whole int, noun string, tone page.Tone) {
	if whole == 0 {
		return
	}
	filled := min(max(min(part, 1), rounded(part, whole, barWidth)), barWidth-min(whole-part, 1))
	percent := strconv.Itoa(rounded(part, whole, 100))
	if percent == "0" && part > 0 {
		percent = "<1"
	} else if percent == "100" && part < whole {
		percent = ">99"
	}
	value := fmt.Sprintf("%3s%%  %s of %s", percent, grouped(part), counted(whole, noun))
	c.Meter(labelWidth, page.Field{Label: label, Value: value},
		page.Cell{Text: strings.Repeat(c.Glyph("■", "#"), filled), Tone: tone},
		page.Cell{Text: strings.Repeat(c.Glyph("·", "."), barWidth-filled), Tone: page.Dim})
}

func rounded(part, whole, scale int) int { return (2*part*scale + whole) / (2 * whole) }

func (c card) accepted(s acceptedStats) {
	c.section("Accepted", when(s.Count > 0, sparkline(c.Page, s.PerDay, true)))
	if s.Count == 0 {
		c.row("Landed", "nothing yet")
		return
	}
	c.row("Landed", counted(s.Count, "change"), counted(s.Branches, "branch"), when(s.sized > 0, counted(s.Commits, "commit")))
	if s.sized > 0 {
		lines := "+" + grouped(s.Insertions) + " " + c.Glyph("−", "-") + grouped(s.Deletions)
		c.row("Lines", lines, counted(s.Files, "file"), when(s.sized < s.Count, "known for "+grouped(s.sized)))
	}
	if s.Cleanups > 0 {
		c.share("Net deletions", s.Cleanups, s.sized, "change", page.Accent)
	}
	if s.Count > 1 && s.Biggest != nil {
		c.row("Biggest", counted(s.Biggest.Lines, "line"), s.Biggest.Branch, s.Biggest.Day.String())
	}
	if s.BestDay.Accepted > 1 {
		c.row("Best day", counted(s.BestDay.Accepted, "change"), s.BestDay.Day.String())
	}
	c.row("Longest streak", when(s.LongestStreak > 1, counted(s.LongestStreak, "day")))
}

func (c card) gate(s gateStats) {
	c.section("Gate", when(s.Greens > 0, sparkline(c.Page, s.GreensPerDay, true)))
	c.share("Green", s.Greens, s.Runs, "run", page.Good)
	c.share("Green first try", s.FirstTry, s.GatedBranches, "branch", page.Good)
	c.row("Green in a row", when(s.LongestStreak > 1, grouped(s.LongestStreak)+" at best"), when(s.CurrentStreak > 1, grouped(s.CurrentStreak)+" now"))
	took := lasting(s.checkSeconds)
	if s.CheckHours >= 48 {
		took = counted(int(s.CheckHours+0.5), "hour")
	}
	c.row("Time in checks", when(s.checkSeconds > 0, took))
}

func (c card) cycles(s *cycleStats) {
	if s == nil {
		return
	}
	c.section("Start to landing", "")
	c.share("Landed", s.Completed, s.Started, "start", page.Good)
	c.share("Within a day", s.UnderDay, s.Completed, "landing", page.Good)
	c.row("Time", "median "+lasting(s.medianSeconds), when(s.Completed > 1, "fastest "+lasting(s.fastestSeconds)))
}

// table sets counts flush right under headings, after a first column as wide as the labels.
func (c card) table(headings []string, names []string, counts [][]int) {
	const countWidth = 7
	columns := []page.Column{{Heading: c.pad(headings[0], -labelWidth), Elastic: true}}
	for _, heading := range headings[1:] {
		columns = append(columns, page.Column{Heading: c.pad(heading, countWidth), Optional: true})
	}
	rows := make([]page.Row, len(names))
	for i, name := range names {
		rows[i].Cells = []page.Cell{{Text: name}}
		for j, n := range counts[i] {
			rows[i].Cells = append(rows[i].Cells, page.Cell{Text: c.pad(grouped(n), len(columns[j+1].Heading))})
		}
	}
	c.Table(columns, rows)
}

var routeLabels = map[string]string{testFirst: "Test first", commitFirst: "Commit first", noRoute: "Route unknown"}

func (c card) workflows(s *workflowStats) {
	c.section("Validation workflows", "")
	for _, route := range where(s.Cycles.Routes, func(route routeCycles) bool { return route.Cycles > 0 }) {
		c.share(routeLabels[route.Route], route.Cycles, s.Cycles.Total, "cycle", page.Accent)
		c.note(grouped(route.Successful)+" went green", some(route.Failed, "had a failure"), some(route.Retried, "retried"))
	}
	if s.Cycles.Precommit.Cycles > 0 {
		c.share("Dirty then green", s.Cycles.Precommit.Cycles, s.Cycles.Total, "cycle", page.Accent)
	}
	evidence, dirty := s.Runs.Evidence, s.Runs.DirtyState
	c.share("Full evidence", evidence.Complete, evidence.Denominator, "run", page.Accent)
	c.note(some(evidence.Incomplete, "with part of it"), some(evidence.Unattributed, "with none"))
	c.row("Dirty runs had", some(dirty.TrackedOnly, "edits"), some(dirty.UntrackedOnly, "new files"), some(dirty.Mixed, "both"), some(dirty.Unclassified, "unclassified"))

	var names []string
	var counts [][]int
	for _, verb := range where(s.Runs.ByVerb, func(verb verbRuns) bool { return verb.Runs > 0 }) {
		names, counts = append(names, verb.Verb), append(counts, []int{verb.Runs, verb.Successes, verb.Failures, verb.Retries, verb.Dirty})
	}
	c.table([]string{"VERB", "RUNS", "PASSED", "FAILED", "RETRIES", "DIRTY"}, names, counts)
	if s.Cohorts != nil {
		c.workflowCohorts(s.Cohorts)
	}
}

func (c card) workflowCohorts(s *workflowCohorts) {
	c.table(
		[]string{"AGENT", "RUNS", "CYCLES", "GREEN", "HAD RED", "TEST FIRST"},
		collect(s.Identities, func(own cohortCycles) string { return own.Label }),
		collect(s.Identities, func(own cohortCycles) []int {
			return []int{own.Runs, own.Cycles, own.Successful, own.Failed, own.TestFirst}
		}),
	)
	rest := func(r remainder) string {
		return when(r.Cycles > 0, counted(r.Runs, "run")+" in "+counted(r.Cycles, "cycle"))
	}
	c.row("Rare agents", rest(s.BelowMinimum.remainder))
	c.row("Unattributed", rest(s.Unattributed))
}

func (c card) standards(s standardStats) {
	c.section("Standards", sparkline(c.Page, s.Trend, false))
	c.row("Pinned", when(s.Pins > 0, c.Join(counted(s.Pins, "time"), counted(s.Standards, "standard"))))
	if best := s.MostImproved; best != nil {
		c.row("Most improved", best.Standard, figure(best.From)+" to "+figure(best.To), figure(best.BetterPercent)+"% better")
	}
	if len(s.Trend) > 0 {
		c.row("Mean gain", figure(s.Trend[len(s.Trend)-1])+"% over first readings")
	}
}

func (c card) checkpoints(s *checkpointStats) {
	if s == nil {
		return
	}
	c.section("Checkpoints", "")
	for _, row := range s.Rows {
		c.share(row.ID, row.EffortsFired, max(s.Efforts, row.EffortsFired), "branch", page.Accent)
		answer := ""
		if row.MedianDeclareS != nil {
			answer = " in " + lasting(*row.MedianDeclareS)
		}
		c.note(counted(row.Fires, "fire"), some(row.Declared, "answered"+answer), some(row.DeclaredUnmet, "unmet"), some(row.Variances, "waived"))
	}
	c.row("Not shown", when(s.Omitted > 0, counted(s.Omitted, "checkpoint")))
}

func (c card) agents(s agentStats) {
	c.section("Agents", when(s.Detected > 0, sparkline(c.Page, s.PerDay, true)))
	for _, agent := range s.Identities {
		c.share(agent.Label, agent.Runs, s.runs, "run", page.Accent)
		greens := when(agent.DoneRuns > 0, fmt.Sprintf("      %s of %s green", grouped(agent.Greens), counted(agent.DoneRuns, "gate")))
		usage := page.Cell{Text: fmt.Sprintf("%-*s", barWidth, sparkline(c.Page, agent.PerDay, true)), Tone: page.Dim}
		if greens != "" || agent.PerDay != nil {
			c.Meter(labelWidth, page.Field{Value: greens, Tone: page.Dim}, usage)
		}
	}
	if small := s.BelowMinimum; small != nil {
		c.share(counted(small.Agents, "rare agent"), small.Runs, s.runs, "run", page.Accent)
	}
	c.share("Unattributed", s.Unattributed, s.runs, "run", page.Normal)
}

func (c card) breadth(s breadthStats) {
	c.section("Breadth", sparkline(c.Page, s.BranchesPerDay, true))
	if s.SpanDays > 1 {
		c.share("Active", s.ActiveDays, s.SpanDays, "day", page.Accent)
	}
	if busiest := s.BusiestDay; busiest != nil {
		c.row("Busiest day", grouped(busiest.Branches)+" of "+counted(s.Branches, "branch"), busiest.Day.String())
	}
	if peak := s.PeakInFlight; peak != nil && peak.Branches > 1 {
		c.row("Most at once", counted(peak.Branches, "task"), peak.Day.String())
	}
}
