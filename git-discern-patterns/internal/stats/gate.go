package stats

import (
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
)

// Gate counts the runs of done, refused ones too, and the time spent in all checks.
type Gate struct {
	Runs          int     `json:"runs"`
	Greens        int     `json:"greens"`
	GatedBranches int     `json:"gated_branches"`
	FirstTry      int     `json:"first_try_green_branches"`
	LongestStreak int     `json:"longest_green_streak"`
	CurrentStreak int     `json:"current_green_streak"`
	CheckHours    float64 `json:"check_hours"`
	GreensPerDay  []int   `json:"greens_per_day,omitempty"`
	CheckSeconds  float64 `json:"-"`
}

func countGate(h *history.History, span calendar) Gate {
	greens, branches := list.Filter(h.GateRuns, (*event.Event).OK), history.ByBranch(h.GateRuns)
	s := Gate{Runs: len(h.GateRuns), Greens: len(greens), GatedBranches: len(branches)}
	s.GreensPerDay = span.series(greens)
	for _, runs := range branches {
		if runs[0].OK() {
			s.FirstTry++
		}
	}
	for _, run := range h.GateRuns {
		if run.OK() {
			s.CurrentStreak++
		} else {
			s.CurrentStreak = 0
		}
		s.LongestStreak = max(s.LongestStreak, s.CurrentStreak)
	}
	for _, run := range list.Filter(h.Actions, (*event.Event).IsCheck) {
		s.CheckSeconds += run.Duration.Seconds()
	}
	s.CheckHours = number.Tenths(s.CheckSeconds / 3600)
	return s
}
