package detect

import (
	"fmt"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/finding"
)

const minUpdates = 6

var updateFriction = detector{find: findUpdateFriction, Rule: finding.Rule{
	ID: "update-friction", Title: "Updates that grow", Family: funnel,
	Threshold: minUpdates, Unit: "updates",
	Limits:   "A busier trunk looks the same as later updates.",
	NextStep: "Update sooner, or land smaller changes.",
}}

func findUpdateFriction(h *history.History) (int, []finding.Finding) {
	updates := list.Filter(h.Actions, func(run *event.Event) bool { return run.Updated() && run.Update != nil })
	return len(updates), amongComparable(updates, minUpdates, findUpdateGrowth)
}

func findUpdateGrowth(updates []*event.Event) []finding.Finding {
	behind := func(run *event.Event) float64 { return float64(run.Update.Behind) }
	overlap := func(run *event.Event) float64 { return float64(run.Update.Overlap) }
	earlierBehind, laterBehind := medianOfHalves(updates, behind)
	earlierOverlap, laterOverlap := medianOfHalves(updates, overlap)
	growth := max(laterBehind/max(1, earlierBehind), laterOverlap/max(1, earlierOverlap))
	if growth < 2 {
		return nil
	}
	const observed = "Between the halves of %d updates, median commits behind went from %s to %s, " +
		"and files changed on both sides from %s to %s."
	return []finding.Finding{{
		Strength: number.Tenths(growth),
		Summary:  "Each update has more to catch up on than it used to.",
		Observed: fmt.Sprintf(observed, len(updates), number.Decimal(earlierBehind), number.Decimal(laterBehind),
			number.Decimal(earlierOverlap), number.Decimal(laterOverlap)),
		Evidence: finding.Evidence{
			"updates":        float64(len(updates)),
			"earlier_behind": earlierBehind, "later_behind": laterBehind,
			"earlier_overlap": earlierOverlap, "later_overlap": laterOverlap,
		},
	}}
}

var recurringMergeConflicts = detector{find: findRecurringMergeConflicts, Rule: finding.Rule{
	ID: "recurring-merge-conflicts", Title: "Files that keep conflicting", Family: funnel,
	Threshold: 3, Unit: "merges",
	Limits:   "Merges made with plain git are not recorded.",
	NextStep: "Split the file, or generate it from parts that tasks do not share.",
}}

func findRecurringMergeConflicts(h *history.History) (int, []finding.Finding) {
	merges := map[string]bool{}
	mergesByPath, tasksByPath := list.Sets[string]{}, list.Sets[string]{}
	for _, run := range h.Actions {
		for _, attempt := range run.Merges {
			if attempt.Head == "" || attempt.Incoming == "" {
				continue
			}
			// Another try at the same two commits is no new evidence, so it gets the same key.
			merge := attempt.Task + " " + attempt.Head + " " + attempt.Incoming
			merges[merge] = true
			for _, conflict := range attempt.Conflicts {
				if !conflict.Generated {
					mergesByPath.Add(conflict.Path, merge)
					tasksByPath.Add(conflict.Path, attempt.Task)
				}
			}
		}
	}
	var found []finding.Finding
	for path := range mergesByPath {
		conflicts, tasks := len(mergesByPath[path]), len(tasksByPath[path])
		if conflicts < minRepeats || tasks < 2 {
			continue
		}
		found = append(found, finding.Finding{
			Subject: path, Strength: float64(5 * conflicts),
			Summary:  fmt.Sprintf("Tasks keep conflicting in %s.", path),
			Observed: fmt.Sprintf("%d of %d distinct merges, in %d tasks.", conflicts, len(merges), tasks),
			Evidence: finding.Evidence{
				"conflicts": float64(conflicts), "merges": float64(len(merges)), "efforts": float64(tasks),
			},
		})
	}
	return len(merges), found
}
