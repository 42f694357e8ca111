// Package stats counts and times what a history holds. Each section of the card has a file.
package stats

import (
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
)

// Stats is data.stats of a report. A section that is nil has nothing to show.
type Stats struct {
	DaysPerPoint int          `json:"series_days_per_point,omitempty"`
	Accepted     Accepted     `json:"accepted"`
	Gate         Gate         `json:"gate"`
	Reuse        *Reuse       `json:"reuse,omitempty"`
	Cycles       *Cycles      `json:"cycles,omitempty"`
	Workflows    Workflows    `json:"validation_workflows"`
	Standards    Standards    `json:"standards"`
	Checkpoints  *Checkpoints `json:"checkpoints,omitempty"`
	Agents       Agents       `json:"agents"`
	Breadth      Breadth      `json:"breadth"`
}

// Count works out every section.
func Count(h *history.History) *Stats {
	span := newCalendar(h.Runs)
	s := new(Stats)
	// The slowest come first, so that the cores finish together.
	list.Parallel(
		func() { s.Workflows = countWorkflows(h) },
		func() { s.Breadth = countBreadth(h, span) },
		func() { s.Gate = countGate(h, span) },
		func() { s.Cycles = countCycles(h) },
		func() { s.Standards = countStandards(h, span) },
		func() { s.Checkpoints = countCheckpoints(h) },
		func() { s.Agents = countAgents(h, span) },
		func() { s.Accepted = countAccepted(h, span) },
		func() { s.Reuse = countReuse(h) },
	)
	if span.points() > 0 {
		s.DaysPerPoint = span.daysPerPoint
	}
	return s
}
