package detect

import (
	"fmt"
	"slices"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
)

const todaysCheckpoints = "Checkpoints are those of today's discern.toml."

var checkpointDead = detector{find: findCheckpointDead, Rule: finding.Rule{
	ID: "checkpoint-dead", Title: "Checkpoints that never fire", Family: gateFit,
	Threshold: 8, Unit: "gated branches",
	Limits:   todaysCheckpoints + " One that guards a rare change is meant to be quiet.",
	NextStep: "Check that its paths still exist, then widen it or remove it.",
}}

func findCheckpointDead(h *history.History) (gated int, found []finding.Finding) {
	gated, uses := usesSinceLastEdit(h)
	for _, checkpoint := range h.Config.Checkpoints {
		if uses[checkpoint.Name].Cost.Fires > 0 {
			continue
		}
		found = append(found, finding.Finding{
			Subject: checkpoint.Name, Strength: 2,
			Summary:  fmt.Sprintf("The checkpoint %s never fires.", checkpoint.Name),
			Observed: fmt.Sprintf("0 of %d gated branches since the checkpoints last changed.", gated),
			Evidence: finding.Evidence{"efforts_fired": 0, "efforts": float64(gated)},
		})
	}
	return gated, found
}

var checkpointNoisy = detector{find: findCheckpointNoisy, Rule: finding.Rule{
	ID: "checkpoint-noisy", Title: "Checkpoints that always fire", Family: gateFit,
	Threshold: 8, Unit: "gated branches",
	Limits:   todaysCheckpoints,
	NextStep: "Narrow its paths to the changes that the question is about.",
}}

func findCheckpointNoisy(h *history.History) (gated int, found []finding.Finding) {
	const minPercent = 80
	gated, uses := usesSinceLastEdit(h)
	for _, checkpoint := range h.Config.Checkpoints {
		fired := uses[checkpoint.Name].Cost.EffortsFired
		if 100*fired < minPercent*gated {
			continue
		}
		found = append(found, finding.Finding{
			Subject: checkpoint.Name, Strength: float64(fired),
			Summary:  fmt.Sprintf("The checkpoint %s fires on nearly every branch.", checkpoint.Name),
			Observed: fmt.Sprintf("%d of %d gated branches since the checkpoints last changed.", fired, gated),
			Evidence: finding.Evidence{"efforts_fired": float64(fired), "efforts": float64(gated)},
		})
	}
	return gated, found
}

// usesSinceLastEdit counts the branches that ran the gate under today's checkpoints, and how each checkpoint fared.
func usesSinceLastEdit(h *history.History) (gated int, uses map[string]history.CheckpointUse) {
	edited := lastCheckpointEdit(h)
	sinceEdit := func(run *event.Event) bool { return !run.At.Before(edited) }
	gated = history.CountBranches(list.Filter(h.GateRuns, sinceEdit))
	return gated, history.CheckpointUses(list.Filter(h.Actions, sinceEdit))
}

// lastCheckpointEdit is when the checkpoints in discern.toml last changed. Every branch logs the same
// edit again when it is updated, so an edit is dated by the first action under its settings.
func lastCheckpointEdit(h *history.History) (edited time.Time) {
	firstAction := map[string]time.Time{}
	for _, run := range slices.Backward(h.Actions) {
		firstAction[run.Epoch] = run.At
	}
	for _, change := range h.ConfigChanges {
		at := change.At
		if first, seen := firstAction[change.Epoch]; seen && first.Before(at) {
			at = first
		}
		if slices.Contains(change.Sections, "checkpoints") && at.After(edited) {
			edited = at
		}
	}
	return edited
}

const minLandings = 3

var checkpointVaried = detector{find: findCheckpointVaried, Rule: finding.Rule{
	ID: "checkpoint-varied", Title: "Checkpoints that are waived", Family: gateFit,
	Threshold: minLandings, Unit: "landings where one fired",
	Limits:   "The reasons are not recorded.",
	NextStep: "Reword its question to ask for what you do require.",
}}

func findCheckpointVaried(h *history.History) (considered int, found []finding.Finding) {
	for id, use := range history.CheckpointUses(h.Actions) {
		considered = max(considered, use.Landed)
		if use.Landed < minLandings || 2*use.Waived < use.Landed {
			continue
		}
		found = append(found, finding.Finding{
			Subject: id, Strength: float64(use.Waived),
			Summary:  fmt.Sprintf("Changes often land with the checkpoint %s unmet.", id),
			Observed: fmt.Sprintf("%d of %d landings where it fired had a variance.", use.Waived, use.Landed),
			Evidence: finding.Evidence{"varied_landings": float64(use.Waived), "landings": float64(use.Landed)},
		})
	}
	return considered, found
}
