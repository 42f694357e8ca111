package main

import (
	"fmt"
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
		renderHints(p, v.hints)
		return
	}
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
	renderHints(p, v.hints)
}

func (c card) section(heading, sparkline string) {
	if c.Markdown || sparkline == "" {
		c.Section(strings.TrimSpace(heading + " " + sparkline))
	} else {
		c.Section(fmt.Sprintf("%-*s%s", labelWidth+4, heading, sparkline))
	}
}

// row writes facts beside a label, unless there are none.
func (c card) row(label string, facts ...string) {
	c.Meter(labelWidth, page.Field{Label: label, Value: c.Join(facts...)})
}

// share writes a bar beside its count and denominator. Only none is empty, and only all is full.
func (c card) share(label string, part, whole int, noun string, tone page.Tone) {
	if whole == 0 {
		return
	}
	filled, percent := rounded(part, whole, barWidth), rounded(part, whole, 100)
	value := fmt.Sprintf("%3d%%  %s of %s", percent, grouped(part), counted(whole, noun))
	c.Meter(labelWidth, page.Field{Label: label, Value: value},
		page.Cell{Text: strings.Repeat(c.Glyph("█", "#"), filled), Tone: tone},
		page.Cell{Text: strings.Repeat(c.Glyph("░", "."), barWidth-filled), Tone: page.Dim})
}

func rounded(part, whole, scale int) int {
	if part <= 0 || part >= whole {
		return min(part, whole) * scale / whole
	}
	return min(max(1, (2*part*scale+whole)/(2*whole)), scale-1)
}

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
	if s.Count > 1 {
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

// table sets counts under headings, after a first column as wide as the labels.
func (c card) table(headings []string, names []string, counts [][]int) {
	columns := []page.Column{{Heading: headings[0], Elastic: true}}
	if !c.Markdown {
		columns[0].Heading = fmt.Sprintf("%-*s", labelWidth, headings[0])
	}
	for _, heading := range headings[1:] {
		columns = append(columns, page.Column{Heading: heading, Optional: true})
	}
	rows := make([]page.Row, len(names))
	for i, name := range names {
		rows[i].Cells = append([]page.Cell{{Text: name}}, collect(counts[i], func(n int) page.Cell { return page.Cell{Text: grouped(n)} })...)
	}
	c.Table(columns, rows)
}

func (c card) workflows(s *workflowStats) {
	c.section("Validation workflows", "")
	var names []string
	var counts [][]int
	for _, verb := range where(s.Runs.ByVerb, func(verb verbRuns) bool { return verb.Runs > 0 }) {
		names, counts = append(names, verb.Verb), append(counts, []int{verb.Runs, verb.Successes, verb.Failures, verb.Retries, verb.Clean, verb.Dirty})
	}
	c.table([]string{"VERB", "RUNS", "PASSED", "FAILED", "RETRIES", "CLEAN", "DIRTY"}, names, counts)

	names, counts = nil, nil
	for _, route := range where(s.Cycles.Routes, func(route routeCycles) bool { return route.Cycles > 0 }) {
		names, counts = append(names, route.Route), append(counts, []int{route.Cycles, route.Runs, route.Successful, route.Failed, route.RetryRuns})
	}
	c.table([]string{"ROUTE", "CYCLES", "RUNS", "WENT GREEN", "HAD A FAILURE", "RETRIES"}, names, counts)

	if cohorts := s.Cohorts; cohorts != nil {
		names, counts = nil, nil
		for _, own := range cohorts.Identities {
			names, counts = append(names, own.Label), append(counts, []int{own.Cycles, own.Runs, own.Successful, own.Failed, own.TestFirst})
		}
		c.table([]string{"AGENT", "CYCLES", "RUNS", "WENT GREEN", "HAD A FAILURE", "TEST-FIRST"}, names, counts)
		rest := func(r remainder) string {
			return when(r.Cycles > 0, c.Join(counted(r.Cycles, "cycle"), counted(r.Runs, "run")))
		}
		c.row("Rare agents", rest(cohorts.BelowMinimum.remainder))
		c.row("No one agent", rest(cohorts.Unattributed))
	}
	c.share("Dirty to green", s.Cycles.Precommit.Cycles, s.Cycles.Total, "cycle", page.Accent)
	evidence, dirty := s.Runs.Evidence, s.Runs.DirtyState
	c.share("Full evidence", evidence.Complete, evidence.Denominator, "run", page.Accent)
	some := func(n int, what string) string { return when(n > 0, grouped(n)+" "+what) }
	c.row("Other runs", some(evidence.Incomplete, "with part of it"), some(evidence.Unattributed, "with none"))
	c.row("Dirty with", some(dirty.TrackedOnly, "edits"), some(dirty.UntrackedOnly, "new files"), some(dirty.Mixed, "both"), some(dirty.Unclassified, "unclassified"))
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
		c.row("", counted(row.Fires, "fire"), when(row.Declared > 0, grouped(row.Declared)+" answered"+answer),
			when(row.DeclaredUnmet > 0, grouped(row.DeclaredUnmet)+" unmet"), when(row.Variances > 0, grouped(row.Variances)+" waived"))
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
	c.share("Active", s.ActiveDays, s.SpanDays, "day", page.Accent)
	if busiest := s.BusiestDay; busiest != nil {
		c.row("Busiest day", grouped(busiest.Branches)+" of "+counted(s.Branches, "branch"), busiest.Day.String())
	}
	if peak := s.PeakInFlight; peak != nil {
		c.row("Most at once", counted(peak.Branches, "task"), peak.Day.String())
	}
}
