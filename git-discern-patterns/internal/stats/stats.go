// Package stats counts and times what a history holds. Each section of the card has a file.
package stats

import "git-discern/git-discern-patterns/internal/history"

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
	s := &Stats{
		Accepted:    countAccepted(h, span),
		Gate:        countGate(h, span),
		Reuse:       countReuse(h),
		Cycles:      countCycles(h),
		Workflows:   countWorkflows(h),
		Standards:   countStandards(h, span),
		Checkpoints: countCheckpoints(h),
		Agents:      countAgents(h, span),
		Breadth:     countBreadth(h, span),
	}
	if span.points() > 0 {
		s.DaysPerPoint = span.daysPerPoint
	}
	return s
}
