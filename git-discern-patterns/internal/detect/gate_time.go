package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// ranToEnd reports a step that was neither skipped nor cancelled.
func ranToEnd(step logbook.Step) bool {
	return step.Outcome == result.StepOK || step.Outcome == result.StepFailed
}

// workSeconds is how long a run took, without its wait for a test slot.
func workSeconds(run *event.Event) float64 { return run.Execution().Seconds() }

const minTimedRuns = 5

var dominantStage = detector{find: findDominantStage, Rule: finding.Rule{
	ID: "dominant-stage", Title: "One job takes most of the time", Family: gateFit,
	Threshold: minTimedRuns, Unit: "timed done runs",
	Limits:   "Jobs overlap, so job time is more than wall time.",
	NextStep: "Remove those needless runs or waits before tuning the job itself.",
}}

func timedGateRuns(h *history.History) []*event.Event {
	return list.Filter(h.GateRuns, func(run *event.Event) bool {
		return slices.ContainsFunc(run.Steps, func(step logbook.Step) bool { return step.DurationS > 0 })
	})
}

func findDominantStage(h *history.History) (int, []finding.Finding) {
	timed := timedGateRuns(h)
	find := func(runs []*event.Event) []finding.Finding { return findDominantJob(runs, h.Config.Scopes) }
	return len(timed), amongComparable(timed, minTimedRuns, find)
}

func findDominantJob(runs []*event.Event, scopes []config.Scope) []finding.Finding {
	total, seconds := 0.0, map[string]float64{}
	for _, run := range runs {
		for _, step := range run.Steps {
			total += step.DurationS
			seconds[step.Label] += step.DurationS
		}
	}
	job := slices.MaxFunc(list.SortedKeys(seconds), func(a, b string) int {
		return cmp.Compare(seconds[a], seconds[b])
	})
	underHalf := 2*seconds[job] < total
	underASecondEach := seconds[job] < float64(len(runs))
	if underHalf || underASecondEach || strings.HasPrefix(job, config.GeneratorLabel) {
		return nil
	}
	avoidable := countAvoidableRuns(job, runs, scopes)
	if avoidable == (avoidableRuns{}) {
		return nil
	}
	share := number.Tenths(100 * seconds[job] / total)
	const observed = "%s of %s in %d done runs. It ran for only neutral scopes in %d, " +
		"on content it had passed in %d, and after a wait in %d."
	return []finding.Finding{{
		Subject: job, Strength: number.Tenths(share / 10),
		Summary: fmt.Sprintf("The job %s takes %s%% of the gate's job time, and some of that is avoidable.",
			job, number.Decimal(share)),
		Observed: fmt.Sprintf(observed, number.Duration(seconds[job]), number.Duration(total), len(runs),
			avoidable.outOfScope, avoidable.repeated, avoidable.waited),
		Evidence: finding.Evidence{
			"share_pct":         share,
			"runs":              float64(len(runs)),
			"out_of_scope_runs": float64(avoidable.outOfScope),
			"repeated_runs":     float64(avoidable.repeated),
			"contended_runs":    float64(avoidable.waited),
		},
	}}
}

// avoidableRuns counts the runs of a job that need not have happened, or need not have waited for a test slot.
type avoidableRuns struct{ outOfScope, repeated, waited int }

func countAvoidableRuns(job string, runs []*event.Event, scopes []config.Scope) (n avoidableRuns) {
	neutral := map[string]bool{}
	for _, scope := range scopes {
		if scope.Neutral {
			neutral[scope.Name] = true
		}
	}
	passedContent := map[uint64]bool{}
	for _, run := range runs {
		i := slices.IndexFunc(run.Steps, func(step logbook.Step) bool { return step.Label == job && ranToEnd(step) })
		if i < 0 {
			continue
		}
		if changesOnlyNeutralScopes(run, neutral) {
			n.outOfScope++
		}
		if run.Waited >= time.Second {
			n.waited++
		}
		if v := run.Validation; v != nil && v.Complete {
			if passedContent[v.Content] {
				n.repeated++
			}
			passedContent[v.Content] = run.Steps[i].Outcome == result.StepOK
		}
	}
	return n
}

func changesOnlyNeutralScopes(run *event.Event, neutral map[string]bool) bool {
	if len(run.Scopes) == 0 {
		// Our gate records no scope for a change that is all neutral. Other programs name the scopes.
		return len(neutral) > 0 && run.Change != nil && run.Change.Files > 0
	}
	needsChecks := func(scope string) bool { return scope != "previewable" && !neutral[scope] }
	return !slices.ContainsFunc(run.Scopes, needsChecks)
}

var slotContention = detector{find: findSlotContention, Rule: finding.Rule{
	ID: "slot-contention", Title: "Waiting for a test slot", Family: gateFit,
	Threshold: 6, Unit: "capped runs",
	Limits:   "More runs at once may slow each of them.",
	NextStep: "Raise [gate].concurrent_test_runs if the machine has room.",
}}

func recentCappedRuns(h *history.History) []*event.Event {
	const window = 20
	return list.Last(list.Filter(h.Actions, func(run *event.Event) bool { return run.Capped }), window)
}

func findSlotContention(h *history.History) (int, []finding.Finding) {
	const minWaitSeconds = 30
	runs := recentCappedRuns(h)
	wait := logbook.Median(list.Map(runs, func(run *event.Event) float64 { return run.Waited.Seconds() }))
	work := logbook.Median(list.Map(runs, workSeconds))
	if wait < minWaitSeconds || wait < work/4 {
		return len(runs), nil
	}
	return len(runs), []finding.Finding{{
		Strength: number.Tenths(wait / 10),
		Summary:  fmt.Sprintf("Runs typically wait %s for a test slot.", number.Duration(wait)),
		Observed: fmt.Sprintf("The median of the last %d capped runs, against %s of work.",
			len(runs), number.Duration(work)),
		Evidence: finding.Evidence{
			"median_wait_s": number.Tenths(wait), "median_execution_s": number.Tenths(work), "runs": float64(len(runs)),
		},
	}}
}

const minMeasuredRuns = 8

var durationCreep = detector{find: findDurationCreep, Rule: finding.Rule{
	ID: "duration-creep", Title: "A gate that slows", Family: gateFit,
	Threshold: minMeasuredRuns, Unit: "measured green done runs",
	Limits:   "The machine's load is not recorded.",
	NextStep: "Compare the jobs' times, and find the one that grew.",
}}

func findDurationCreep(h *history.History) (int, []finding.Finding) {
	measured := list.Filter(h.GateRuns, func(run *event.Event) bool {
		return run.OK() && run.GateRan == logbook.Yes && run.Capped && run.Change != nil
	})
	return len(measured), amongComparable(measured, minMeasuredRuns, findSlowdown)
}

func findSlowdown(runs []*event.Event) []finding.Finding {
	files := func(run *event.Event) float64 { return float64(run.Change.Files) }
	earlier, later := medianOfHalves(runs, workSeconds)
	earlierFiles, laterFiles := medianOfHalves(runs, files)
	if earlier < 0.001 || later < 1.5*earlier || laterFiles > 1.25*max(1, earlierFiles) {
		return nil
	}
	const observed = "Medians of the earlier and later half of %d runs, without waits. Files changed: %s, then %s."
	return []finding.Finding{{
		Strength: number.Tenths(3 * later / earlier),
		Series:   number.Downsample(list.Map(runs, workSeconds)),
		Summary: fmt.Sprintf("A passing gate has slowed from %s to %s, on changes of like size.",
			number.Duration(earlier), number.Duration(later)),
		Observed: fmt.Sprintf(observed, len(runs), number.Decimal(earlierFiles), number.Decimal(laterFiles)),
		Evidence: finding.Evidence{
			"earlier_s": number.Tenths(earlier), "later_s": number.Tenths(later), "runs": float64(len(runs)),
		},
	}}
}

const minFixerRuns = 10

var fixStageIdle = detector{find: findFixStageIdle, Rule: finding.Rule{
	ID: "fix-stage-idle", Title: "Fixers with nothing to fix", Family: gateFit,
	Threshold: minFixerRuns, Unit: "runs with a fixer",
	Limits:   "Edits that a fixer makes to uncommitted work leave no record.",
	NextStep: "Narrow the fixers to changed files, or make them checks, which run side by side.",
}}

func isFixer(step logbook.Step) bool { return step.Group == "Fix" && ranToEnd(step) }

func findFixStageIdle(h *history.History) (int, []finding.Finding) {
	runs := list.Filter(h.Actions, func(run *event.Event) bool { return slices.ContainsFunc(run.Steps, isFixer) })
	return len(runs), amongComparable(runs, minFixerRuns, findIdleFixers)
}

func findIdleFixers(runs []*event.Event) []finding.Finding {
	const minMeanSeconds = 3
	seconds := 0.0
	for _, run := range runs {
		for _, step := range list.Filter(run.Steps, isFixer) {
			isOfStep := func(d event.Diagnostic) bool { return d.Tool == step.Label }
			if step.Outcome == result.StepFailed || run.Drifted() || slices.ContainsFunc(run.Diagnostics, isOfStep) {
				return nil
			}
			seconds += step.DurationS
		}
	}
	mean := seconds / float64(len(runs))
	if mean < minMeanSeconds {
		return nil
	}
	return []finding.Finding{{
		Strength: number.Tenths(mean),
		Summary:  fmt.Sprintf("The fixers add %s to each run, and have caught nothing.", number.Duration(mean)),
		Observed: fmt.Sprintf("No failure, edit or diagnostic in %d runs.", len(runs)),
		Evidence: finding.Evidence{"mean_s": number.Tenths(mean), "runs": float64(len(runs))},
	}}
}
