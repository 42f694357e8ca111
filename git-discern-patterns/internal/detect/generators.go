package detect

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

var generatorGateShare = detector{find: findGeneratorGateShare, commandVerb: "gate", Rule: finding.Rule{
	ID: "generator-gate-share", Title: "Generators take most of the time", Family: gateFit,
	Threshold: minTimedRuns, Unit: "timed done runs",
	Limits: "Jobs overlap, so job time is more than wall time. A run with --rerun reuses nothing.",
	NextStep: "Split off its slow part, or let the gate reuse it: on the trunk, declare its inputs " +
		"and what the other checks need. Impact then says why it still runs.",
	Command: "git discern impact",
}}

func isGenerator(step logbook.Step) bool { return strings.HasPrefix(step.Label, config.GeneratorLabel) }

func hasGenerator(run *event.Event) bool { return slices.ContainsFunc(run.Steps, isGenerator) }

func findGeneratorGateShare(h *history.History) (int, []finding.Finding) {
	timed := timedGateRuns(h)
	// A project without generators needs no note that its runs cannot be compared.
	if !slices.ContainsFunc(timed, hasGenerator) {
		return len(timed), nil
	}
	return len(timed), amongComparable(timed, minTimedRuns, findCostlyGenerators)
}

func findCostlyGenerators(runs []*event.Event) (found []finding.Finding) {
	var total, generated float64
	seconds := map[string]float64{}
	for _, run := range runs {
		for _, step := range run.Steps {
			total += step.DurationS
			if isGenerator(step) && step.DurationS > 0 {
				generated += step.DurationS
				seconds[step.Label] += step.DurationS
			}
		}
	}
	count := float64(len(runs))
	underHalf, underASecondEach := 2*generated < total, generated < count
	if underHalf || underASecondEach {
		return nil
	}
	reruns := countUnchangedReruns(runs)
	if reruns == 0 {
		return nil
	}
	const observed = "All generators take %s%%, in %d done runs. In %d of them they ran again on unchanged files."
	generatedShare := number.Tenths(100 * generated / total)
	for label, own := range seconds {
		name, share := strings.TrimPrefix(label, config.GeneratorLabel), number.Tenths(100*own/total)
		found = append(found, finding.Finding{
			Subject: name, Strength: number.Tenths(share / 10),
			Summary: fmt.Sprintf("The generator %s takes %s%% of the gate's job time, %s a run.",
				name, number.Decimal(share), number.Duration(own/count)),
			Observed: fmt.Sprintf(observed, number.Decimal(generatedShare), len(runs), reruns),
			Evidence: finding.Evidence{
				"runs": count, "unchanged_reruns": float64(reruns),
				"group_share_pct": share, "group_mean_seconds": number.Tenths(own / count),
				"generated_share_pct": generatedShare, "generated_mean_seconds": number.Tenths(generated / count),
			},
		})
	}
	return found
}

// countUnchangedReruns counts the runs whose generators ran on the same files as those of an earlier run.
func countUnchangedReruns(runs []*event.Event) (reruns int) {
	generatorRan := func(step logbook.Step) bool { return isGenerator(step) && ranToEnd(step) }
	seen := map[uint64]bool{}
	for _, run := range runs {
		v := run.Validation
		if v == nil || !v.Complete || !slices.ContainsFunc(run.Steps, generatorRan) {
			continue
		}
		if seen[v.Content] {
			reruns++
		}
		seen[v.Content] = true
	}
	return reruns
}
