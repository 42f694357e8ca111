package main

import (
	"slices"

	"git-discern/lib/logbook"
)

type stats struct {
	DaysPerPoint int              `json:"series_days_per_point,omitempty"`
	Accepted     acceptedStats    `json:"accepted"`
	Gate         gateStats        `json:"gate"`
	Cycles       *cycleStats      `json:"cycles,omitempty"`
	Workflows    workflowStats    `json:"validation_workflows"`
	Standards    standardStats    `json:"standards"`
	Checkpoints  *checkpointStats `json:"checkpoints,omitempty"`
	Agents       agentStats       `json:"agents"`
	Breadth      breadthStats     `json:"breadth"`
}

func countStats(h *history) *stats {
	span := newCalendar(h.runs)
	s := &stats{
		Accepted: countAccepted(h, span), Gate: countGate(h, span), Cycles: countCycles(h), Workflows: countWorkflows(h),
		Standards: countStandards(h, span), Checkpoints: countCheckpoints(h), Agents: countAgents(h, span), Breadth: countBreadth(h, span),
	}
	if span.points() > 0 {
		s.DaysPerPoint = span.perPoint
	}
	return s
}

type acceptedStats struct {
	Count         int            `json:"count"`
	Branches      int            `json:"branches"`
	Insertions    int            `json:"insertions"`
	Deletions     int            `json:"deletions"`
	Files         int            `json:"files"`
	Commits       int            `json:"commits"`
	Cleanups      int            `json:"cleanups"`
	Biggest       *biggestChange `json:"biggest,omitempty"`
	BestDay       *bestDay       `json:"best_day,omitempty"`
	LongestStreak int            `json:"longest_streak"`
	PerDay        []int          `json:"per_day,omitempty"`
	// sized counts the changes whose size is on record.
	sized int
}

type biggestChange struct {
	Branch string `json:"branch,omitempty"`
	Lines  int    `json:"lines"`
	Files  int    `json:"files"`
	Day    day    `json:"day"`
}

type bestDay struct {
	Day      day `json:"day"`
	Accepted int `json:"accepted"`
}

func countAccepted(h *history, span calendar) acceptedStats {
	landings := where(h.actions, (*event).landed)
	s := acceptedStats{Count: len(landings), Branches: countBranches(landings), PerDay: span.series(landings)}
	for _, run := range landings {
		size := run.change
		if size == nil {
			continue
		}
		s.sized++
		s.Insertions += size.Insertions
		s.Deletions += size.Deletions
		s.Files += size.Files
		s.Commits += size.Commits
		if size.Deletions > size.Insertions {
			s.Cleanups++
		}
		if s.Biggest == nil || linesOf(size) > s.Biggest.Lines {
			s.Biggest = &biggestChange{run.Task(), linesOf(size), size.Files, dayOf(run.At)}
		}
	}
	var streak int
	var previous day
	for _, runs := range byDay(landings) {
		today := dayOf(runs[0].At)
		if today != previous+1 {
			streak = 0
		}
		streak, previous = streak+1, today
		s.LongestStreak = max(s.LongestStreak, streak)
		if s.BestDay == nil || len(runs) > s.BestDay.Accepted {
			s.BestDay = &bestDay{today, len(runs)}
		}
	}
	return s
}

func countBranches(runs []*event) int {
	branches := map[string]bool{}
	for _, run := range runs {
		branches[run.Task()] = true
	}
	delete(branches, "")
	return len(branches)
}

type gateStats struct {
	Runs          int     `json:"runs"`
	Greens        int     `json:"greens"`
	GatedBranches int     `json:"gated_branches"`
	FirstTry      int     `json:"first_try_green_branches"`
	LongestStreak int     `json:"longest_green_streak"`
	CurrentStreak int     `json:"current_green_streak"`
	CheckHours    float64 `json:"check_hours"`
	GreensPerDay  []int   `json:"greens_per_day,omitempty"`
	checkSeconds  float64
}

func countGate(h *history, span calendar) gateStats {
	greens, branches := where(h.dones, (*event).ok), byBranch(h.dones)
	s := gateStats{Runs: len(h.dones), Greens: len(greens), GatedBranches: len(branches), GreensPerDay: span.series(greens)}
	for _, runs := range branches {
		if runs[0].ok() {
			s.FirstTry++
		}
	}
	for _, run := range h.dones {
		if s.CurrentStreak++; !run.ok() {
			s.CurrentStreak = 0
		}
		s.LongestStreak = max(s.LongestStreak, s.CurrentStreak)
	}
	for _, run := range where(h.actions, (*event).validates) {
		s.checkSeconds += run.Duration.Seconds()
	}
	s.CheckHours = tenths(s.checkSeconds / 3600)
	return s
}

type cycleStats struct {
	Started      int     `json:"started"`
	Completed    int     `json:"completed"`
	UnderDay     int     `json:"under_day"`
	MedianHours  float64 `json:"median_hours"`
	FastestHours float64 `json:"fastest_hours"`
	// A tenth of an hour is too coarse for the card.
	medianSeconds, fastestSeconds float64
}

func countCycles(h *history) *cycleStats {
	starts, cycles := taskCycles(h)
	if len(cycles) == 0 {
		return nil
	}
	hours := cycleHours(cycles)
	median, fastest := logbook.Median(hours), slices.Min(hours)
	return &cycleStats{
		Started: starts, Completed: len(cycles), UnderDay: count(hours, func(took float64) bool { return took < 24 }),
		MedianHours: tenths(median), FastestHours: tenths(fastest), medianSeconds: median * 3600, fastestSeconds: fastest * 3600,
	}
}

type agentStats struct {
	Detected     int          `json:"detected"`
	PerDay       []int        `json:"per_day,omitempty"`
	Identities   []agentUsage `json:"identities"`
	BelowMinimum *smallAgents `json:"below_minimum,omitempty"`
	Unattributed int          `json:"unattributed_runs"`
	runs         int
}

type agentUsage struct {
	agentRuns
	DoneRuns int   `json:"done_runs"`
	Greens   int   `json:"greens"`
	PerDay   []int `json:"per_day,omitempty"`
}

type smallAgents struct {
	Agents int `json:"agents"`
	Runs   int `json:"runs"`
}

func countAgents(h *history, span calendar) agentStats {
	s := agentStats{PerDay: span.series(nil), Identities: []agentUsage{}}
	usages, runsOf := map[string]*agentUsage{}, map[string]int{}
	for _, run := range h.runs {
		if run.automated {
			continue
		}
		if s.runs++; run.agent == "" {
			s.Unattributed++
			continue
		}
		usage := usages[run.agent]
		if usage == nil {
			usage = &agentUsage{agentRuns: agentRuns{Agent: run.agent, Label: agentLabel(run.agent)}, PerDay: span.series(nil)}
			usages[run.agent] = usage
		}
		usage.Runs++
		span.add(usage.PerDay, run)
		span.add(s.PerDay, run)
		if run.Verb == "done" {
			usage.DoneRuns++
		}
		if run.green() {
			usage.Greens++
		}
	}
	for agent, usage := range usages {
		runsOf[agent] = usage.Runs
	}
	s.Detected = len(usages)
	small := smallAgents{s.Detected, s.runs - s.Unattributed}
	// With a tenth of the runs each, there are ten at most.
	for _, agent := range cohorts(runsOf) {
		s.Identities = append(s.Identities, *usages[agent])
		small = smallAgents{small.Agents - 1, small.Runs - runsOf[agent]}
	}
	if small.Agents > 0 {
		s.BelowMinimum = &small
	}
	return s
}

type breadthStats struct {
	Branches       int          `json:"branches"`
	ActiveDays     int          `json:"active_days"`
	SpanDays       int          `json:"span_days"`
	FirstDay       *day         `json:"first_day,omitempty"`
	LastDay        *day         `json:"last_day,omitempty"`
	BusiestDay     *branchesDay `json:"busiest_day,omitempty"`
	BranchesPerDay []int        `json:"branches_per_day,omitempty"`
	PeakInFlight   *branchesDay `json:"peak_in_flight,omitempty"`
}

type branchesDay struct {
	Day      day `json:"day"`
	Branches int `json:"branches"`
}

func countBreadth(h *history, span calendar) breadthStats {
	days := byDay(h.runs)
	s := breadthStats{ActiveDays: len(days), SpanDays: span.days, BranchesPerDay: span.series(nil)}
	if len(days) > 0 {
		s.FirstDay, s.LastDay = new(span.first), new(span.first+day(span.days-1))
	}
	lastRun := map[string]*event{}
	for _, runs := range days {
		today := branchesDay{Day: dayOf(runs[0].At)}
		for _, run := range runs {
			if run.Branch == "" {
				continue
			}
			if before := lastRun[run.Branch]; before == nil || before.At.Before(runs[0].At) {
				today.Branches++
			}
			lastRun[run.Branch] = run
		}
		s.BusiestDay = busier(s.BusiestDay, today)
		if s.BranchesPerDay != nil {
			point := &s.BranchesPerDay[span.pointOf(today.Day)]
			*point = max(*point, today.Branches)
		}
	}
	s.Branches, s.PeakInFlight = len(lastRun), peakInFlight(h)
	return s
}

func busier(best *branchesDay, other branchesDay) *branchesDay {
	if other.Branches > 0 && (best == nil || other.Branches > best.Branches) {
		return &other
	}
	return best
}

// peakInFlight finds when most tasks were between their first run and their last.
func peakInFlight(h *history) (peak *branchesDay) {
	lastRun := map[string]*event{}
	for _, run := range h.runs {
		lastRun[run.Task()] = run
	}
	inFlight := map[string]bool{}
	var ending []*event
	for _, run := range h.runs {
		// A task that ends at the very moment another begins overlaps it.
		for len(ending) > 0 && ending[0].At.Before(run.At) {
			delete(inFlight, ending[0].Task())
			ending = ending[1:]
		}
		if !h.isTask(run.Task()) {
			continue
		}
		if !inFlight[run.Task()] {
			inFlight[run.Task()] = true
			peak = busier(peak, branchesDay{dayOf(run.At), len(inFlight)})
		}
		if lastRun[run.Task()] == run {
			ending = append(ending, run)
		}
	}
	return peak
}
