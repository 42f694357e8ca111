package stats

import (
	"cmp"
	"slices"

	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// Checkpoints lists the checkpoints that fired most.
type Checkpoints struct {
	// Branches counts those that ran the gate.
	Branches int             `json:"efforts"`
	Omitted  int             `json:"omitted"`
	Rows     []checkpointRow `json:"rows"`
}

type checkpointRow struct {
	ID string `json:"id"`
	logbook.CheckpointCost
	// Landed counts the branches that landed after it fired.
	Landed int `json:"efforts_landed"`
}

func countCheckpoints(h *history.History) *Checkpoints {
	const maxRows = 16
	uses := history.CheckpointUses(h.Actions)
	if len(uses) == 0 {
		return nil
	}
	rows := list.Map(list.SortedKeys(uses), func(id string) checkpointRow {
		return checkpointRow{id, uses[id].Cost, uses[id].Landed}
	})
	slices.SortStableFunc(rows, func(a, b checkpointRow) int { return cmp.Compare(b.Fires, a.Fires) })
	shown := min(len(rows), maxRows)
	return &Checkpoints{Branches: history.CountBranches(h.GateRuns), Omitted: len(rows) - shown, Rows: rows[:shown]}
}
