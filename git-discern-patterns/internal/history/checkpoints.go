package history

import (
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// CheckpointUse says how often a checkpoint fired, and what came of it.
type CheckpointUse struct {
	Cost logbook.CheckpointCost
	// Landed counts the branches that landed after it fired, and Waived those of them that left it unmet.
	Landed, Waived int
}

// CheckpointUses returns the use of each checkpoint that the actions mention, by its id.
func CheckpointUses(actions []*event.Event) map[string]CheckpointUse {
	mentions := map[string][]*logbook.Entry{}
	firedByBranch, landed, waived := list.Sets[string]{}, list.Sets[string]{}, list.Sets[string]{}
	for _, run := range actions {
		branch := run.Task()
		fired, mentioned := checkpointsOf(run)
		for _, checkpoint := range fired {
			firedByBranch.Add(branch, checkpoint.ID)
		}
		for _, checkpoint := range mentioned {
			if runs := mentions[checkpoint.ID]; len(runs) == 0 || runs[len(runs)-1] != run.Entry {
				mentions[checkpoint.ID] = append(runs, run.Entry)
			}
		}
		if !run.Landed() {
			continue
		}
		for id := range firedByBranch[branch] {
			landed.Add(id, branch)
			if waives(run, id) {
				waived.Add(id, branch)
			}
		}
	}
	uses := map[string]CheckpointUse{}
	for id, runs := range mentions {
		uses[id] = CheckpointUse{Cost: logbook.CostOf(id, runs), Landed: len(landed[id]), Waived: len(waived[id])}
	}
	return uses
}

// checkpointsOf returns the checkpoints that fired in a run, and all that its line mentions.
func checkpointsOf(run *event.Event) (fired, mentioned []logbook.Checkpoint) {
	log := run.Checkpoints
	if log == nil {
		return nil, nil
	}
	fired = slices.Concat(log.Fired, log.Reopened, log.Advise)
	return fired, slices.Concat(fired, log.Declared, log.Variances, log.Abandoned)
}

func waives(run *event.Event, id string) bool {
	return run.Checkpoints != nil &&
		slices.ContainsFunc(run.Checkpoints.Variances, func(waived logbook.Checkpoint) bool { return waived.ID == id })
}
