package stats

import (
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
)

// Breadth counts the days and branches that had a run.
type Breadth struct {
	Branches       int          `json:"branches"`
	ActiveDays     int          `json:"active_days"`
	SpanDays       int          `json:"span_days"`
	FirstDay       *event.Day   `json:"first_day,omitempty"`
	LastDay        *event.Day   `json:"last_day,omitempty"`
	BusiestDay     *branchesDay `json:"busiest_day,omitempty"`
	BranchesPerDay []int        `json:"branches_per_day,omitempty"`
	PeakInFlight   *branchesDay `json:"peak_in_flight,omitempty"`
}

type branchesDay struct {
	Day      event.Day `json:"day"`
	Branches int       `json:"branches"`
}

func countBreadth(h *history.History, span calendar) Breadth {
	days := byDay(h.Runs)
	s := Breadth{ActiveDays: len(days), SpanDays: span.days, BranchesPerDay: span.series(nil)}
	if len(days) > 0 {
		s.FirstDay, s.LastDay = new(span.first), new(span.first+event.Day(span.days-1))
	}
	lastRun := map[string]*event.Event{}
	for _, runs := range days {
		today := branchesDay{Day: event.DayOf(runs[0].At)}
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
	s.Branches = len(lastRun)
	s.PeakInFlight = peakInFlight(h)
	return s
}

// busier returns the day with more branches, and the earlier one, best, if they have as many.
func busier(best *branchesDay, other branchesDay) *branchesDay {
	if other.Branches > 0 && (best == nil || other.Branches > best.Branches) {
		return &other
	}
	return best
}

// peakInFlight finds when most tasks were between their first run and their last.
func peakInFlight(h *history.History) (peak *branchesDay) {
	lastRun := map[string]*event.Event{}
	for _, run := range h.Runs {
		lastRun[run.Task()] = run
	}
	inFlight := map[string]bool{}
	var ending []*event.Event
	for _, run := range h.Runs {
		// A task that ends at the very moment another begins overlaps it.
		for len(ending) > 0 && ending[0].At.Before(run.At) {
			delete(inFlight, ending[0].Task())
			ending = ending[1:]
		}
		if !h.IsTask(run.Task()) {
			continue
		}
		if !inFlight[run.Task()] {
			inFlight[run.Task()] = true
			peak = busier(peak, branchesDay{event.DayOf(run.At), len(inFlight)})
		}
		if lastRun[run.Task()] == run {
			ending = append(ending, run)
		}
	}
	return peak
}
