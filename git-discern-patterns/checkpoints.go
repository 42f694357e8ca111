package main

import (
	"cmp"
	"fmt"
	"slices"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

type checkpointStats struct {
	Efforts int             `json:"efforts"`
	Omitted int             `json:"omitted"`
	Rows    []checkpointRow `json:"rows"`
}

type checkpointRow struct {
	ID                string   `json:"id"`
	EffortsFired      int      `json:"efforts_fired"`
	EffortsLanded     int      `json:"efforts_landed"`
	Fires             int      `json:"fires"`
	Declared          int      `json:"declared"`
	DeclaredUnchanged int      `json:"declared_unchanged"`
	DeclaredUnmet     int      `json:"declared_unmet"`
	Reopened          int      `json:"reopened"`
	Variances         int      `json:"variances"`
	Abandoned         int      `json:"abandoned"`
	MedianDeclareS    *float64 `json:"median_declare_s,omitempty"`

	// These are sets of branches.
	firedOn, landedOn, variedOn map[string]bool
	declareSeconds              []float64
}

type checkpointTally map[string]*checkpointRow

func (t checkpointTally) row(id string) *checkpointRow {
	if t[id] == nil {
		t[id] = &checkpointRow{ID: id, firedOn: map[string]bool{}, landedOn: map[string]bool{}, variedOn: map[string]bool{}}
	}
	return t[id]
}

func tallyCheckpoints(actions []*event) checkpointTally {
	tally := checkpointTally{}
	firedOn := setsOf[string]{}
	for _, run := range actions {
		branch := run.task()
		if log := run.checkpoints; log != nil {
			tally.add(log, branch, run.landed())
			for _, note := range slices.Concat(log.Fired, log.Reopened, log.Advise) {
				tally.row(note.ID).Fires++
				if branch != "" {
					tally.row(note.ID).firedOn[branch] = true
					firedOn.add(branch, note.ID)
				}
			}
		}
		if run.landed() {
			for id := range firedOn[branch] {
				tally[id].landedOn[branch] = true
			}
		}
	}
	for _, row := range tally {
		row.EffortsFired, row.EffortsLanded = len(row.firedOn), len(row.landedOn)
		if len(row.declareSeconds) > 0 {
			row.MedianDeclareS = new(tenths(logbook.Median(row.declareSeconds)))
		}
	}
	return tally
}

func (t checkpointTally) add(log *checkpointLog, branch string, landed bool) {
	for _, note := range log.Reopened {
		t.row(note.ID).Reopened++
	}
	for _, note := range log.Abandoned {
		t.row(note.ID).Abandoned++
	}
	for _, note := range log.Variances {
		if t.row(note.ID).Variances++; landed {
			t.row(note.ID).variedOn[branch] = true
		}
	}
	for _, note := range log.Declared {
		row := t.row(note.ID)
		row.Declared++
		if note.Revised != nil && !*note.Revised {
			row.DeclaredUnchanged++
		}
		if note.Conclusion == "unmet" {
			row.DeclaredUnmet++
		}
		if note.ElapsedMS != nil && *note.ElapsedMS >= 0 {
			row.declareSeconds = append(row.declareSeconds, *note.ElapsedMS/1000)
		}
	}
}

func countCheckpoints(h *history) *checkpointStats {
	const mostRows = 16
	tally := tallyCheckpoints(h.actions)
	if len(tally) == 0 {
		return nil
	}
	rows := collect(sortedKeys(tally), func(id string) checkpointRow { return *tally[id] })
	slices.SortStableFunc(rows, func(a, b checkpointRow) int { return cmp.Compare(b.Fires, a.Fires) })
	shown := min(len(rows), mostRows)
	return &checkpointStats{Efforts: countBranches(h.dones), Omitted: len(rows) - shown, Rows: rows[:shown]}
}

// underPresentCheckpoints tallies the runs since the checkpoints were last edited.
func underPresentCheckpoints(h *history) (gated int, tally checkpointTally) {
	actions, dones := h.actions, h.dones
	for _, note := range slices.Backward(h.notes) {
		if slices.Contains(note.sections, "checkpoints") {
			since := func(run *event) bool { return !run.At.Before(note.At) }
			actions, dones = where(actions, since), where(dones, since)
			break
		}
	}
	return countBranches(dones), tallyCheckpoints(actions)
}

func checkpointDead(h *history) (gated int, found []finding.Finding) {
	gated, tally := underPresentCheckpoints(h)
	for _, checkpoint := range h.config.Checkpoints {
		if tally.row(checkpoint.Name).Fires == 0 {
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
		if fired := tally.row(checkpoint.Name).EffortsFired; 5*fired >= 4*gated {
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
	tally := tallyCheckpoints(h.actions)
	for id, row := range tally {
		considered = max(considered, row.EffortsLanded)
		varied := count(sortedKeys(row.variedOn), func(branch string) bool { return row.landedOn[branch] })
		if row.EffortsLanded >= landingsNeeded && 2*varied >= row.EffortsLanded {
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
