package stats

import (
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/number"
)

// Reuse counts the single checks that the gate ran or reused, those of landings too.
type Reuse struct {
	Executed int `json:"executed"`
	Reused   int `json:"reused"`
	// SavedSeconds sums what the reused checks took when they ran. Checks run side by side, so the wait saved is less.
	SavedSeconds float64 `json:"saved_seconds"`
}

func countReuse(h *history.History) *Reuse {
	if len(h.CheckUses) == 0 {
		return nil
	}
	var s Reuse
	var savedMS float64
	// A line that was copied twice, as into an archive that was merged by hand, counts once.
	seen := make(map[uint64]bool, len(h.CheckUses))
	for _, use := range h.CheckUses {
		if use.ID != 0 && seen[use.ID] {
			continue
		}
		seen[use.ID] = true
		switch {
		case use.Executed:
			s.Executed++
		case use.Reused:
			s.Reused++
			savedMS += use.DurationMS
		}
	}
	s.SavedSeconds = number.Tenths(savedMS / 1000)
	return &s
}
