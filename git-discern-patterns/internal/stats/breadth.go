package stats

import (
	"slices"
	"time"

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
	lastDay := map[string]event.Day{}
	for _, runs := range days {
		today := branchesDay{Day: event.DayOf(runs[0].At)}
		for i, run := range runs {
			if run.Branch == "" || i > 0 && run.Branch == runs[i-1].Branch {
				continue
			}
			if day, seen := lastDay[run.Branch]; !seen || day != today.Day {
				today.Branches++
				lastDay[run.Branch] = today.Day
			}
		}
		s.BusiestDay = busier(s.BusiestDay, today)
		if s.BranchesPerDay != nil {
			point := &s.BranchesPerDay[span.pointOf(today.Day)]
			*point = max(*point, today.Branches)
		}
	}
	s.Branches = len(lastDay)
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
	var starts, ends []time.Time
	index := map[string]int{}
	for _, run := range h.Runs {
		task := run.Task()
		if i, seen := index[task]; seen {
			ends[i] = run.At
		} else if h.IsTask(task) {
			index[task] = len(starts)
			starts, ends = append(starts, run.At), append(ends, run.At)
		}
	}
	slices.SortFunc(ends, time.Time.Compare)
	ended := 0
	for i, start := range starts {
		// A task that ends at the very moment another begins overlaps it.
		for ends[ended].Before(start) {
			ended++
		}
		peak = busier(peak, branchesDay{event.DayOf(start), i + 1 - ended})
	}
	return peak
}
