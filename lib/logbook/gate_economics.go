package logbook

import "math"

// CheckpointCost is what one checkpoint has asked of people, and what came of it.
type CheckpointCost struct {
	// EffortsFired counts branches, and Fires the times that it was asked, reopened or shown as advice.
	EffortsFired int `json:"efforts_fired"`
	Fires        int `json:"fires"`
	Declared     int `json:"declared"`
	// DeclaredUnchanged are the answers given without an edit to the files in question.
	DeclaredUnchanged int      `json:"declared_unchanged"`
	DeclaredUnmet     int      `json:"declared_unmet"`
	Reopened          int      `json:"reopened"`
	Variances         int      `json:"variances"`
	Abandoned         int      `json:"abandoned"`
	MedianDeclareS    *float64 `json:"median_declare_s,omitempty"`
}

// CostOf sums up a checkpoint over runs.
func CostOf(id string, runs []*Entry) (cost CheckpointCost) {
	firedOn := map[string]bool{}
	var seconds []float64
	count := func(notes []Checkpoint) (n int) {
		for _, note := range notes {
			if note.ID == id {
				n++
			}
		}
		return n
	}
	for _, run := range runs {
		log := run.Checkpoints
		if log == nil || !run.Analyzed() {
			continue
		}
		fires := count(log.Fired) + count(log.Reopened) + count(log.Advise)
		if cost.Fires += fires; fires > 0 && run.Branch != "" {
			firedOn[run.Branch] = true
		}
		cost.Reopened += count(log.Reopened)
		cost.Variances += count(log.Variances)
		cost.Abandoned += count(log.Abandoned)
		for _, answer := range log.Declared {
			if answer.ID != id {
				continue
			}
			if cost.Declared++; answer.Conclusion == "unmet" {
				cost.DeclaredUnmet++
			}
			if answer.Revised != nil && !*answer.Revised {
				cost.DeclaredUnchanged++
			}
			if answer.ElapsedMS != nil && *answer.ElapsedMS >= 0 {
				seconds = append(seconds, float64(*answer.ElapsedMS)/1000)
			}
		}
	}
	if cost.EffortsFired = len(firedOn); len(seconds) > 0 {
		cost.MedianDeclareS = new(math.Round(Median(seconds)*10) / 10)
	}
	return cost
}
