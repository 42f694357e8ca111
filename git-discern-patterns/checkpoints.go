package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

type checkpointStats struct {
	Efforts int             `json:"efforts"`
	Omitted int             `json:"omitted"`
	Rows    []checkpointRow `json:"rows"`
}

type checkpointRow struct {
	ID string `json:"id"`
	logbook.CheckpointCost
	// EffortsLanded counts the branches that landed after it fired, and varied those that waived it.
	EffortsLanded int `json:"efforts_landed"`
	varied        int
}

// tallyCheckpoints has a row for each checkpoint that came up.
func tallyCheckpoints(actions []*event) map[string]checkpointRow {
	runsOf := map[string][]*logbook.Entry{}
	firedOn, landedOn, variedOn := setsOf[string]{}, setsOf[string]{}, setsOf[string]{}
	for _, run := range actions {
		branch := run.Task()
		var waived []logbook.Checkpoint
		if log := run.Checkpoints; log != nil {
			fires := slices.Concat(log.Fired, log.Reopened, log.Advise)
			for _, note := range fires {
				firedOn.add(branch, note.ID)
			}
			for _, note := range slices.Concat(fires, log.Declared, log.Variances, log.Abandoned) {
				if runs := runsOf[note.ID]; len(runs) == 0 || runs[len(runs)-1] != run.Entry {
					runsOf[note.ID] = append(runs, run.Entry)
				}
			}
			waived = log.Variances
		}
		if !run.landed() {
			continue
		}
		for id := range firedOn[branch] {
			if landedOn.add(id, branch); slices.ContainsFunc(waived, func(note logbook.Checkpoint) bool { return note.ID == id }) {
				variedOn.add(id, branch)
			}
		}
	}
	tally := map[string]checkpointRow{}
	for id, runs := range runsOf {
		tally[id] = checkpointRow{id, logbook.CostOf(id, runs), len(landedOn[id]), len(variedOn[id])}
	}
	return tally
}

func countCheckpoints(h *history) *checkpointStats {
	const mostRows = 16
	tally := tallyCheckpoints(h.actions)
	if len(tally) == 0 {
		return nil
	}
	rows := collect(sortedKeys(tally), func(id string) checkpointRow { return tally[id] })
	slices.SortStableFunc(rows, func(a, b checkpointRow) int { return cmp.Compare(b.Fires, a.Fires) })
	shown := min(len(rows), mostRows)
	return &checkpointStats{Efforts: countBranches(h.dones), Omitted: len(rows) - shown, Rows: rows[:shown]}
}

// underPresentCheckpoints tallies the runs since the checkpoints were last edited.
func underPresentCheckpoints(h *history) (gated int, tally map[string]checkpointRow) {
	// Each branch notes the edit when it catches up, so it dates from the first action under its settings.
	firstUnder := map[string]time.Time{}
	for _, run := range slices.Backward(h.actions) {
		firstUnder[run.Epoch] = run.At
	}
	var edited time.Time
	for _, note := range h.notes {
		at := note.At
		if first, seen := firstUnder[note.Epoch]; seen && first.Before(at) {
			at = first
		}
		if slices.Contains(note.sections, "checkpoints") && at.After(edited) {
			edited = at
		}
	}
	since := func(run *event) bool { return !run.At.Before(edited) }
	return countBranches(where(h.dones, since)), tallyCheckpoints(where(h.actions, since))
}

func checkpointDead(h *history) (gated int, found []finding.Finding) {
	gated, tally := underPresentCheckpoints(h)
	for _, checkpoint := range h.config.Checkpoints {
		if tally[checkpoint.Name].Fires == 0 {
			found = append(found, finding.Finding{
				Subject: checkpoint.Name, Strength: 2,
				Summary:  fmt.Sprintf("The checkpoint %s never fires.", checkpoint.Name),
				Observed: fmt.Sprintf("0 of %d gated branches since the checkpoints last changed.", gated),
				Evidence: finding.Evidence{"efforts_fired": 0, "efforts": float64(gated)},
			})
		}
	}
	return gated, found
}

func checkpointNoisy(h *history) (gated int, found []finding.Finding) {
	gated, tally := underPresentCheckpoints(h)
	for _, checkpoint := range h.config.Checkpoints {
		if fired := tally[checkpoint.Name].EffortsFired; 5*fired >= 4*gated {
			found = append(found, finding.Finding{
				Subject: checkpoint.Name, Strength: float64(fired),
				Summary:  fmt.Sprintf("The checkpoint %s fires on nearly every branch.", checkpoint.Name),
				Observed: fmt.Sprintf("%d of %d gated branches since the checkpoints last changed.", fired, gated),
				Evidence: finding.Evidence{"efforts_fired": float64(fired), "efforts": float64(gated)},
			})
		}
	}
	return gated, found
}

func checkpointVaried(h *history) (considered int, found []finding.Finding) {
	for id, row := range tallyCheckpoints(h.actions) {
		considered = max(considered, row.EffortsLanded)
		if varied := row.varied; row.EffortsLanded >= landingsNeeded && 2*varied >= row.EffortsLanded {
			found = append(found, finding.Finding{
				Subject: id, Strength: float64(varied),
				Summary:  fmt.Sprintf("Changes often land with the checkpoint %s unmet.", id),
				Observed: fmt.Sprintf("%d of %d landings where it fired had a variance.", varied, row.EffortsLanded),
				Evidence: finding.Evidence{"varied_landings": float64(varied), "landings": float64(row.EffortsLanded)},
			})
		}
	}
	return considered, found
}
