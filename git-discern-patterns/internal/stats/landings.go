package stats

import (
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/logbook"
)

// Accepted counts the landings and their sizes.
type Accepted struct {
	Count      int `json:"count"`
	Branches   int `json:"branches"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
	Files      int `json:"files"`
	Commits    int `json:"commits"`
	// Cleanups counts the changes that remove more lines than they add.
	Cleanups      int            `json:"cleanups"`
	Biggest       *biggestChange `json:"biggest,omitempty"`
	BestDay       *bestDay       `json:"best_day,omitempty"`
	LongestStreak int            `json:"longest_streak"`
	PerDay        []int          `json:"per_day,omitempty"`
	// Sized counts the changes whose size is on record.
	Sized int `json:"-"`
}

type biggestChange struct {
	Branch string    `json:"branch,omitempty"`
	Lines  int       `json:"lines"`
	Files  int       `json:"files"`
	Day    event.Day `json:"day"`
}

type bestDay struct {
	Day      event.Day `json:"day"`
	Accepted int       `json:"accepted"`
}

func countAccepted(h *history.History, span calendar) Accepted {
	landings := list.Filter(h.Actions, (*event.Event).Landed)
	s := Accepted{Count: len(landings), Branches: history.CountBranches(landings), PerDay: span.series(landings)}
	for _, run := range landings {
		size := run.Change
		if size == nil {
			continue
		}
		s.Sized++
		s.Insertions += size.Insertions
		s.Deletions += size.Deletions
		s.Files += size.Files
		s.Commits += size.Commits
		if size.Deletions > size.Insertions {
			s.Cleanups++
		}
		if s.Biggest == nil || run.ChangedLines() > s.Biggest.Lines {
			s.Biggest = &biggestChange{run.Task(), run.ChangedLines(), size.Files, event.DayOf(run.At)}
		}
	}
	var streak int
	var previous event.Day
	for _, runs := range byDay(landings) {
		today := event.DayOf(runs[0].At)
		if today != previous+1 {
			streak = 0
		}
		streak++
		previous = today
		s.LongestStreak = max(s.LongestStreak, streak)
		if s.BestDay == nil || len(runs) > s.BestDay.Accepted {
			s.BestDay = &bestDay{today, len(runs)}
		}
	}
	return s
}

// Cycles says how long tasks took from start to landing.
type Cycles struct {
	Started      int     `json:"started"`
	Completed    int     `json:"completed"`
	UnderDay     int     `json:"under_day"`
	MedianHours  float64 `json:"median_hours"`
	FastestHours float64 `json:"fastest_hours"`
	// The card shows seconds, since a tenth of an hour is too coarse for a quick task.
	MedianSeconds  float64 `json:"-"`
	FastestSeconds float64 `json:"-"`
}

func countCycles(h *history.History) *Cycles {
	starts, cycles := h.Cycles()
	if len(cycles) == 0 {
		return nil
	}
	hours := list.Map(cycles, func(cycle history.Cycle) float64 { return cycle.Hours })
	median, fastest := logbook.Median(hours), slices.Min(hours)
	return &Cycles{
		Started:        starts,
		Completed:      len(cycles),
		UnderDay:       list.Count(hours, func(took float64) bool { return took < 24 }),
		MedianHours:    number.Tenths(median),
		FastestHours:   number.Tenths(fastest),
		MedianSeconds:  median * 3600,
		FastestSeconds: fastest * 3600,
	}
}
