package view

import (
	"fmt"
	"strings"

	"git-discern/git-discern-patterns/internal/number"
	"git-discern/git-discern-patterns/internal/stats"
	"git-discern/lib/page"
)

// Card writes a report's stats.
func (r Report) Card(p *page.Page) {
	r.heading(p, "stats")
	s, c := r.Data.Stats, card{p}
	if !r.Data.HasActions {
		p.Gap()
		p.Text(page.Normal, "No stats yet. Check back after some work has been started, checked or landed.")
		p.Hints("Next action", r.Hints)
		return
	}
	c.headline(s)
	c.accepted(s.Accepted)
	c.gate(s.Gate)
	c.reuse(s.Reuse)
	c.cycles(s.Cycles)
	c.workflows(&s.Workflows)
	c.standards(s.Standards)
	c.checkpoints(s.Checkpoints)
	c.agents(s.Agents)
	c.breadth(s.Breadth)
	scale := ""
	if s.DaysPerPoint > 0 {
		scale = "Sparklines: " + number.Count(s.DaysPerPoint, "day") + " a mark."
	}
	p.Gap()
	p.Text(page.Dim, strings.TrimSpace("CI, previews and setup are left out. Days are UTC. "+scale))
	p.Hints("Next action", r.Hints)
}

// headline gives the few figures that sum up the rest.
func (c card) headline(s *stats.Stats) {
	var columns []page.Column
	var figures []page.Cell
	add := func(heading, figure string) {
		columns = append(columns, page.Column{Heading: c.pad(heading, -labelWidth), Optional: len(columns) > 0})
		figures = append(figures, page.Cell{Text: figure, Tone: page.Strong})
	}
	add("LANDED", textIf(s.Accepted.Count > 0, number.Count(s.Accepted.Count, "change")))
	add("GATE", textIf(s.Gate.Runs > 0, number.Commas(s.Gate.Greens)+" of "+number.Commas(s.Gate.Runs)+" green"))
	if s.Cycles != nil {
		add("MEDIAN TASK", number.Duration(s.Cycles.MedianSeconds))
	}
	if peak := s.Breadth.PeakInFlight; peak != nil && peak.Branches > 1 {
		add("MOST AT ONCE", number.Count(peak.Branches, "task"))
	}
	c.Gap()
	c.Table(columns, []page.Row{{Cells: figures}})
}

func (c card) accepted(s stats.Accepted) {
	c.section("Accepted", textIf(s.Count > 0, countSparkline(c.Page, s.PerDay)))
	if s.Count == 0 {
		c.row("Landed", "nothing by accept", "pull requests are not counted")
		return
	}
	c.row("Landed", number.Count(s.Count, "change"), number.Count(s.Branches, "branch"),
		textIf(s.Sized > 0, number.Count(s.Commits, "commit")))
	if s.Sized > 0 {
		lines := "+" + number.Commas(s.Insertions) + " " + c.Glyph("−", "-") + number.Commas(s.Deletions)
		c.row("Lines", lines, number.Count(s.Files, "file"),
			textIf(s.Sized < s.Count, "known for "+number.Commas(s.Sized)))
	}
	if s.Cleanups > 0 {
		c.share("Net deletions", s.Cleanups, s.Sized, "change", page.Accent)
	}
	if s.Count > 1 && s.Biggest != nil {
		c.row("Biggest", number.Count(s.Biggest.Lines, "line"), s.Biggest.Branch, s.Biggest.Day.String())
	}
	if s.BestDay.Accepted > 1 {
		c.row("Best day", number.Count(s.BestDay.Accepted, "change"), s.BestDay.Day.String())
	}
	c.row("Longest streak", textIf(s.LongestStreak > 1, number.Count(s.LongestStreak, "day")))
}

func (c card) gate(s stats.Gate) {
	c.section("Gate", textIf(s.Greens > 0, countSparkline(c.Page, s.GreensPerDay)))
	c.share("Green", s.Greens, s.Runs, "run", page.Good)
	c.share("Green first try", s.FirstTry, s.GatedBranches, "branch", page.Good)
	c.row("Green in a row", textIf(s.LongestStreak > 1, number.Commas(s.LongestStreak)+" at best"),
		textIf(s.CurrentStreak > 1, number.Commas(s.CurrentStreak)+" now"))
	took := number.Duration(s.CheckSeconds)
	if s.CheckHours >= 48 {
		took = number.Count(int(s.CheckHours+0.5), "hour")
	}
	c.row("Time in checks", textIf(s.CheckSeconds > 0, took))
}

// reuse goes on with the gate's section.
func (c card) reuse(s *stats.Reuse) {
	if s == nil {
		return
	}
	c.row("Checks", number.Commas(s.Executed)+" run", number.Commas(s.Reused)+" reused",
		textIf(s.SavedSeconds > 0, number.Duration(s.SavedSeconds)+" saved"))
}

func (c card) cycles(s *stats.Cycles) {
	if s == nil {
		return
	}
	c.section("Start to landing", "")
	c.share("Landed", s.Completed, s.Started, "start", page.Good)
	c.share("Within a day", s.UnderDay, s.Completed, "landing", page.Good)
	c.row("Time", "median "+number.Duration(s.MedianSeconds),
		textIf(s.Completed > 1, "fastest "+number.Duration(s.FastestSeconds)))
}

var routeLabels = map[string]string{
	stats.TestFirst:    "Test first",
	stats.CommitFirst:  "Commit first",
	stats.UnknownRoute: "Route unknown",
}

func (c card) workflows(s *stats.Workflows) {
	c.section("Validation workflows", "")
	for _, route := range s.Cycles.Routes {
		if route.Cycles == 0 {
			continue
		}
		c.share(routeLabels[route.Route], route.Cycles, s.Cycles.Total, "cycle", page.Accent)
		c.note(number.Commas(route.Successful)+" went green", countIfAny(route.Failed, "had a failure"),
			countIfAny(route.Retried, "retried"))
	}
	if s.Cycles.Precommit.Cycles > 0 {
		c.share("Dirty then green", s.Cycles.Precommit.Cycles, s.Cycles.Total, "cycle", page.Accent)
	}
	evidence, dirty := s.Runs.Evidence, s.Runs.DirtyState
	c.share("Full evidence", evidence.Complete, evidence.Denominator, "run", page.Accent)
	c.note(countIfAny(evidence.Incomplete, "with part of it"), countIfAny(evidence.Unattributed, "with none"))
	c.row("Dirty runs had", countIfAny(dirty.TrackedOnly, "edits"), countIfAny(dirty.UntrackedOnly, "new files"),
		countIfAny(dirty.Mixed, "both"), countIfAny(dirty.Unclassified, "unclassified"))

	var names []string
	var counts [][]int
	for _, row := range s.Runs.ByVerb {
		if row.Runs > 0 {
			names = append(names, row.Verb)
			counts = append(counts, []int{row.Runs, row.Successes, row.Failures, row.Retries, row.Dirty})
		}
	}
	c.table([]string{"VERB", "RUNS", "PASSED", "FAILED", "RETRIES", "DIRTY"}, names, counts)
	if s.Cohorts != nil {
		c.workflowCohorts(s.Cohorts)
	}
}

func (c card) workflowCohorts(s *stats.WorkflowCohorts) {
	var names []string
	var counts [][]int
	for _, row := range s.Identities {
		names = append(names, row.Label)
		counts = append(counts, []int{row.Runs, row.Cycles, row.Successful, row.Failed, row.TestFirst})
	}
	c.table([]string{"AGENT", "RUNS", "CYCLES", "GREEN", "HAD RED", "TEST FIRST"}, names, counts)
	rest := func(r stats.Remainder) string {
		return textIf(r.Cycles > 0, number.Count(r.Runs, "run")+" in "+number.Count(r.Cycles, "cycle"))
	}
	c.row("Rare agents", rest(s.BelowMinimum.Remainder))
	c.row("Unattributed", rest(s.Unattributed))
}

func (c card) standards(s stats.Standards) {
	c.section("Standards", trendSparkline(c.Page, s.Trend))
	c.row("Pinned", textIf(s.Pins > 0, c.Join(number.Count(s.Pins, "time"), number.Count(s.Standards, "standard"))))
	if best := s.MostImproved; best != nil {
		c.row("Most improved", best.Standard, number.Decimal(best.From)+" to "+number.Decimal(best.To),
			number.Decimal(best.BetterPercent)+"% better")
	}
	if len(s.Trend) > 0 {
		c.row("Mean gain", number.Decimal(s.Trend[len(s.Trend)-1])+"% over first readings")
	}
}

func (c card) checkpoints(s *stats.Checkpoints) {
	if s == nil {
		return
	}
	c.section("Checkpoints", "")
	for _, row := range s.Rows {
		c.share(row.ID, row.EffortsFired, max(s.Branches, row.EffortsFired), "branch", page.Accent)
		answer := ""
		if row.MedianDeclareS != nil {
			answer = " in " + number.Duration(*row.MedianDeclareS)
		}
		c.note(number.Count(row.Fires, "fire"), countIfAny(row.Declared, "answered"+answer),
			countIfAny(row.DeclaredUnmet, "unmet"), countIfAny(row.Variances, "waived"))
	}
	c.row("Not shown", textIf(s.Omitted > 0, number.Count(s.Omitted, "checkpoint")))
}

func (c card) agents(s stats.Agents) {
	c.section("Agents", textIf(s.Detected > 0, countSparkline(c.Page, s.PerDay)))
	for _, row := range s.Identities {
		c.share(row.Label, row.Runs, s.Runs, "run", page.Accent)
		greens := ""
		if row.DoneRuns > 0 {
			greens = "      " + number.Commas(row.Greens) + " of " + number.Count(row.DoneRuns, "gate") + " green"
		}
		usage := page.Cell{Text: fmt.Sprintf("%-*s", barWidth, countSparkline(c.Page, row.PerDay)), Tone: page.Dim}
		if greens != "" || row.PerDay != nil {
			c.Meter(labelWidth, page.Field{Value: greens, Tone: page.Dim}, usage)
		}
	}
	if small := s.BelowMinimum; small != nil {
		c.share(number.Count(small.Agents, "rare agent"), small.Runs, s.Runs, "run", page.Accent)
	}
	c.share("Unattributed", s.Unattributed, s.Runs, "run", page.Normal)
}

func (c card) breadth(s stats.Breadth) {
	c.section("Breadth", countSparkline(c.Page, s.BranchesPerDay))
	if s.SpanDays > 1 {
		c.share("Active", s.ActiveDays, s.SpanDays, "day", page.Accent)
	}
	if busiest := s.BusiestDay; busiest != nil {
		c.row("Busiest day", number.Commas(busiest.Branches)+" of "+number.Count(s.Branches, "branch"),
			busiest.Day.String())
	}
	if peak := s.PeakInFlight; peak != nil && peak.Branches > 1 {
		c.row("Most at once", number.Count(peak.Branches, "task"), peak.Day.String())
	}
}
