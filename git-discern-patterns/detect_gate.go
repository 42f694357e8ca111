package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

func stepRan(step logbook.Step) bool {
	return step.Outcome == result.StepOK || step.Outcome == result.StepFailed
}

func execution(run *event) float64 { return run.Execution().Seconds() }

func dominantStage(h *history) (int, []finding.Finding) {
	timed := where(h.dones, func(run *event) bool {
		return slices.ContainsFunc(run.Steps, func(step logbook.Step) bool { return step.DurationS > 0 })
	})
	return underOneSetup(timed, timedDonesNeeded, func(runs []*event) []finding.Finding {
		total, seconds := 0.0, map[string]float64{}
		for _, run := range runs {
			for _, step := range run.Steps {
				total += step.DurationS
				seconds[step.Label] += step.DurationS
			}
		}
		labels := sortedKeys(seconds)
		job := slices.MaxFunc(labels, func(a, b string) int { return cmp.Compare(seconds[a], seconds[b]) })
		outOfScope, repeated, waited := wasteOf(job, runs, h.config)
		// Under a second a run, there is nothing to gain.
		if 2*seconds[job] < total || seconds[job] < float64(len(runs)) || strings.HasPrefix(job, "generated:") || outOfScope+repeated+waited == 0 {
			return nil
		}
		share := tenths(100 * seconds[job] / total)
		return []finding.Finding{{
			Subject: job, Strength: tenths(share / 10),
			Summary: fmt.Sprintf("The job %s takes %s%% of the gate's job time, and some of that is avoidable.", job, figure(share)),
			Observed: fmt.Sprintf("%s of %s in %d done runs. It ran for only neutral scopes in %d, on content it had passed in %d, and after a wait in %d.",
				lasting(seconds[job]), lasting(total), len(runs), outOfScope, repeated, waited),
			Evidence: finding.Evidence{
				"share_pct": share, "runs": float64(len(runs)),
				"out_of_scope_runs": float64(outOfScope), "repeated_runs": float64(repeated), "contended_runs": float64(waited),
			},
		}}
	})
}

// wasteOf counts the runs of a job that need not have happened, or not have waited.
func wasteOf(job string, runs []*event, settings *config.Config) (outOfScope, repeated, waited int) {
	matters := func(name string) bool {
		return name != "previewable" && !slices.ContainsFunc(settings.Scopes, func(scope config.Scope) bool { return scope.Name == name && scope.Neutral })
	}
	hasNeutral := slices.ContainsFunc(settings.Scopes, func(scope config.Scope) bool { return scope.Neutral })
	passed := map[uint64]bool{}
	for _, run := range runs {
		i := slices.IndexFunc(run.Steps, func(step logbook.Step) bool { return step.Label == job && stepRan(step) })
		if i < 0 {
			continue
		}
		// We list no scope for a change that is all neutral.
		if changed := len(run.scopes) > 0 || hasNeutral && run.change != nil && run.change.Files > 0; changed && !slices.ContainsFunc(run.scopes, matters) {
			outOfScope++
		}
		if run.Waited >= time.Second {
			waited++
		}
		if v := run.validation; v != nil && v.comparable {
			if passed[v.state] {
				repeated++
			}
			passed[v.state] = run.Steps[i].Outcome == result.StepOK
		}
	}
	return outOfScope, repeated, waited
}

func slotContention(h *history) (int, []finding.Finding) {
	runs := newest(where(h.actions, func(run *event) bool { return run.Capped }), 20)
	wait := logbook.Median(collect(runs, func(run *event) float64 { return run.Waited.Seconds() }))
	work := logbook.Median(collect(runs, execution))
	if wait < 30 || 4*wait < work {
		return len(runs), nil
	}
	return len(runs), []finding.Finding{{
		Strength: tenths(wait / 10),
		Summary:  fmt.Sprintf("Runs typically wait %s for a test slot.", lasting(wait)),
		Observed: fmt.Sprintf("The median of the last %d capped runs, against %s of work.", len(runs), lasting(work)),
		Evidence: finding.Evidence{"median_wait_s": tenths(wait), "median_execution_s": tenths(work), "runs": float64(len(runs))},
	}}
}

func maskedFailures(h *history) (retries int, _ []finding.Finding) {
	var masked int
	var lost, saved float64
	previous := map[[2]string]*event{}
	for _, next := range h.dones {
		if next.Outcome == logbook.Refused || next.Branch == "" {
			continue
		}
		session := [2]string{next.Branch, next.Driver.Session}
		first := previous[session]
		if previous[session] = next; first == nil || !first.Red() || next.At.Sub(first.At) > 6*time.Hour {
			continue
		}
		retries++
		hidden, unrun := compareRetry(first, next)
		if saved += unrun; hidden {
			masked, lost = masked+1, lost+execution(next)
		}
	}
	if masked < habitual {
		return retries, nil
	}
	found := finding.Finding{
		Strength: float64(masked),
		Summary:  "Stopping at the first failure keeps hiding a second one.",
		Observed: fmt.Sprintf("In %d of %d retries, a job that had been cut short failed. Those runs took %s; stopping early saved at most %s.",
			masked, retries, lasting(lost), lasting(saved)),
		Evidence: finding.Evidence{"masked": float64(masked), "pairs": float64(retries), "lost_s": tenths(lost), "saved_s": tenths(saved)},
	}
	if saved > lost {
		found.Tone = finding.Neutral
	}
	return retries, []finding.Finding{found}
}

// compareRetry reports whether the first run's failure gave way to that of a job
// it had cut short, and how long the slowest such job takes.
func compareRetry(first, next *event) (hidden bool, unrunSeconds float64) {
	before := map[string]string{}
	for _, step := range first.Steps {
		before[step.Label] = step.Outcome
	}
	mended := true
	for _, step := range next.Steps {
		switch before[step.Label] {
		case result.StepFailed:
			mended = mended && step.Outcome != result.StepFailed
		case result.StepCancelled, result.StepSkipped:
			hidden = hidden || step.Outcome == result.StepFailed
			unrunSeconds = max(unrunSeconds, step.DurationS)
		}
	}
	return hidden && mended, unrunSeconds
}

func durationCreep(h *history) (int, []finding.Finding) {
	measured := where(h.dones, func(run *event) bool {
		return run.ok() && run.GateRan == logbook.Yes && run.Capped && run.change != nil
	})
	return underOneSetup(measured, creepRunsNeeded, func(runs []*event) []finding.Finding {
		before, after := halves(runs, execution)
		filesBefore, filesAfter := halves(runs, func(run *event) float64 { return float64(run.change.Files) })
		if before < 0.001 || after < 1.5*before || filesAfter > 1.25*max(1, filesBefore) {
			return nil
		}
		return []finding.Finding{{
			Strength: tenths(3 * after / before), Series: folded(collect(runs, execution)),
			Summary: fmt.Sprintf("A passing gate has slowed from %s to %s, on changes of like size.", lasting(before), lasting(after)),
			Observed: fmt.Sprintf("Medians of the earlier and later half of %d runs, without waits. Files changed: %s, then %s.",
				len(runs), figure(filesBefore), figure(filesAfter)),
			Evidence: finding.Evidence{"earlier_s": tenths(before), "later_s": tenths(after), "runs": float64(len(runs))},
		}}
	})
}

func fixStageIdle(h *history) (int, []finding.Finding) {
	isFixer := func(step logbook.Step) bool { return step.Group == "Fix" && stepRan(step) }
	fixing := where(h.actions, func(run *event) bool { return slices.ContainsFunc(run.Steps, isFixer) })
	return underOneSetup(fixing, fixerRunsNeeded, func(runs []*event) []finding.Finding {
		seconds := 0.0
		for _, run := range runs {
			for _, step := range where(run.Steps, isFixer) {
				complained := slices.ContainsFunc(run.diagnostics, func(d diagnostic) bool { return d.Tool == step.Label })
				if step.Outcome == result.StepFailed || run.Drifted() || complained {
					return nil
				}
				seconds += step.DurationS
			}
		}
		mean := seconds / float64(len(runs))
		if mean < 3 {
			return nil
		}
		return []finding.Finding{{
			Strength: tenths(mean),
			Summary:  fmt.Sprintf("The fixers add %s to each run, and have caught nothing.", lasting(mean)),
			Observed: fmt.Sprintf("No failure, edit or diagnostic in %d runs.", len(runs)),
			Evidence: finding.Evidence{"mean_s": tenths(mean), "runs": float64(len(runs))},
		}}
	})
}

func recurringDiagnostic(h *history) (int, []finding.Finding) {
	failures := where(h.actions, func(run *event) bool { return run.failed() && len(run.diagnostics) > 0 && !run.byPerson })
	times, branches := map[diagnostic]int{}, setsOf[diagnostic]{}
	for _, run := range failures {
		for _, d := range run.diagnostics {
			kind := diagnostic{Tool: d.Tool, Rule: d.Rule}
			times[kind] += max(1, int(d.Count))
			branches.add(kind, run.Branch)
		}
	}
	var found []finding.Finding
	for kind, seenOn := range branches {
		if len(seenOn) < habitual {
			continue
		}
		f := finding.Finding{
			Subject: kind.Tool + " " + kind.Rule, Strength: float64(5 * len(seenOn)),
			Summary:  fmt.Sprintf("The rule %s of %s has failed %d branches.", kind.Rule, kind.Tool, len(seenOn)),
			Observed: fmt.Sprintf("%s, in %d failed runs that have any.", text.Count(times[kind], "diagnostic"), len(failures)),
			Evidence: finding.Evidence{"branches": float64(len(seenOn)), "diagnostics": float64(times[kind])},
		}
		if kind.Rule == "" {
			f.Subject, f.Summary = kind.Tool, fmt.Sprintf("The job %s has failed on %d branches.", kind.Tool, len(seenOn))
			f.Limits, f.NextStep = "No rule was recorded, so the causes may differ.", "If the failures share a cause, put it in the project's instructions."
		}
		found = append(found, f)
	}
	return len(failures), found
}
