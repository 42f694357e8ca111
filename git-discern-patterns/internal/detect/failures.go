package detect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

var maskedFailures = detector{find: findMaskedFailures, Rule: finding.Rule{
	ID: "masked-failures", Title: "Failures hidden by stopping early", Family: gateFit,
	Threshold: 6, Unit: "retries of a failed done",
	Limits:   "The edit between two runs may have caused the second failure.",
	NextStep: "Try [gate].fail_fast = false for a while.",
}}

func findMaskedFailures(h *history.History) (int, []finding.Finding) {
	retries := gateRetries(h)
	cost := costOfMasking(retries)
	if cost.masked < minRepeats {
		return len(retries), nil
	}
	const observed = "In %d of %d retries, a job that had been cut short failed. " +
		"Those runs took %s; stopping early saved at most %s."
	f := finding.Finding{
		Strength: float64(cost.masked),
		Summary:  "Stopping at the first failure keeps hiding a second one.",
		Observed: fmt.Sprintf(observed, cost.masked, len(retries), number.Duration(cost.lost),
			number.Duration(cost.saved)),
		Evidence: finding.Evidence{
			"masked": float64(cost.masked), "pairs": float64(len(retries)),
			"lost_s": number.Tenths(cost.lost), "saved_s": number.Tenths(cost.saved),
		},
	}
	if cost.saved > cost.lost {
		f.Tone = finding.Neutral
	}
	return len(retries), []finding.Finding{f}
}

// masking is what stopping early did to some retries.
type masking struct {
	// masked counts the retries that met a failure which had been cut short, and lost sums their seconds.
	masked int
	lost   float64
	// saved is the most seconds that stopping early can have spared.
	saved float64
}

func costOfMasking(retries []retry) (cost masking) {
	for _, r := range retries {
		unmasked, skippedSeconds := r.compare()
		cost.saved += skippedSeconds
		if unmasked {
			cost.masked++
			cost.lost += workSeconds(r.next)
		}
	}
	return cost
}

// retry is a red run of the gate, and the next run on that branch in that session.
type retry struct{ failed, next *event.Event }

func gateRetries(h *history.History) (retries []retry) {
	const maxGap = 6 * time.Hour
	type session struct{ branch, id string }
	latest := map[session]*event.Event{}
	for _, run := range h.GateRuns {
		if run.Outcome == logbook.Refused || run.Branch == "" {
			continue
		}
		key := session{run.Branch, run.Driver.Session}
		if previous := latest[key]; previous != nil && previous.Red() && run.At.Sub(previous.At) <= maxGap {
			retries = append(retries, retry{previous, run})
		}
		latest[key] = run
	}
	return retries
}

// compare looks at the jobs that the failed run skipped or cancelled. It reports whether one of them
// failed once the first failure was fixed, and how long the slowest of them took in the retry.
func (r retry) compare() (unmasked bool, skippedSeconds float64) {
	before := map[string]string{}
	for _, step := range r.failed.Steps {
		before[step.Label] = step.Outcome
	}
	fixed, newFailure := true, false
	for _, step := range r.next.Steps {
		switch before[step.Label] {
		case result.StepFailed:
			fixed = fixed && step.Outcome != result.StepFailed
		case result.StepCancelled, result.StepSkipped:
			newFailure = newFailure || step.Outcome == result.StepFailed
			skippedSeconds = max(skippedSeconds, step.DurationS)
		}
	}
	return fixed && newFailure, skippedSeconds
}

var recurringDiagnostic = detector{find: findRecurringDiagnostic, Rule: finding.Rule{
	ID: "recurring-diagnostic", Title: "The same complaint on many branches", Family: gateFit,
	Threshold: 5, Unit: "failures with diagnostics",
	Limits:   "One fault on the trunk shows on every branch made from it.",
	NextStep: "Put the rule in the project's instructions, or let a fixer apply it.",
}}

func findRecurringDiagnostic(h *history.History) (int, []finding.Finding) {
	failures := list.Filter(h.Unattended, func(run *event.Event) bool {
		return run.Failed() && len(run.Diagnostics) > 0
	})
	type source struct{ job, rule string }
	counts, branchesOf := map[source]int{}, list.Sets[source]{}
	for _, run := range failures {
		for _, d := range run.Diagnostics {
			s := source{d.Tool, d.Rule}
			counts[s] += max(1, int(d.Count))
			branchesOf.Add(s, run.Branch)
		}
	}
	var found []finding.Finding
	for s, count := range counts {
		branches := len(branchesOf[s])
		if branches < minRepeats {
			continue
		}
		f := finding.Finding{
			Subject: s.job + " " + s.rule, Strength: float64(5 * branches),
			Summary: fmt.Sprintf("The rule %s of %s has failed %d branches.", s.rule, s.job, branches),
			Observed: fmt.Sprintf("%s, in %d failed runs that have any.",
				text.Count(count, "diagnostic"), len(failures)),
			Evidence: finding.Evidence{"branches": float64(branches), "diagnostics": float64(count)},
		}
		if s.rule == "" {
			f.Subject = s.job
			f.Summary = fmt.Sprintf("The job %s has failed on %d branches.", s.job, branches)
			f.Limits = "No rule was recorded, so the causes may differ."
			f.NextStep = "If the failures share a cause, put it in the project's instructions."
		}
		found = append(found, f)
	}
	return len(failures), found
}

var redRateHistory = detector{find: findRedRateHistory, Rule: finding.Rule{
	ID: "red-rate-history", Title: "Failures by month", Family: trajectory, Tone: finding.Neutral,
	Threshold: 3, Unit: "months",
	Limits:   "All verbs count, so more looking lowers the rate.",
	NextStep: "Watch the trend, more than any one month.",
}}

func findRedRateHistory(h *history.History) (int, []finding.Finding) {
	months := outcomesByMonth(h)
	if len(months) == 0 {
		return 0, nil
	}
	runs := 0
	for _, month := range months {
		runs += month.runs
	}
	first, latest := months[0], months[len(months)-1]
	return len(months), []finding.Finding{{
		Strength: float64(len(months)),
		Series:   number.Downsample(list.Map(months, monthOutcomes.percentFailed)),
		Summary: fmt.Sprintf("Failures were %s%% of %s in %s, against %s%% in %s.",
			number.Decimal(latest.percentFailed()), number.Count(latest.runs, "run"), latest.name,
			number.Decimal(first.percentFailed()), first.name),
		Observed: fmt.Sprintf("%s of %s in the latest month, and %s in %d months. Refusals are left out.",
			number.Commas(latest.failed), number.Commas(latest.runs), number.Count(runs, "run"), len(months)),
		Evidence: finding.Evidence{
			"months": float64(len(months)), "runs": float64(runs), "latest_pct": latest.percentFailed(),
		},
	}}
}

// monthOutcomes counts a month's runs, without the refused ones.
type monthOutcomes struct {
	name         string
	failed, runs int
}

func (m monthOutcomes) percentFailed() float64 {
	return number.Tenths(100 * float64(m.failed) / float64(m.runs))
}

// outcomesByMonth returns the months that have a run, oldest first. It includes those whose files were rotated away.
func outcomesByMonth(h *history.History) []monthOutcomes {
	byStart := map[int64]monthOutcomes{}
	add := func(start time.Time, failed, ok int) {
		if failed+ok == 0 {
			return
		}
		month := byStart[start.Unix()]
		month.name = start.Format("January 2006")
		month.failed += failed
		month.runs += failed + ok
		byStart[start.Unix()] = month
	}
	compareTime := func(run *event.Event, at time.Time) int { return run.At.Compare(at) }
	for runs := h.Runs; len(runs) > 0; {
		start := time.Date(runs[0].At.Year(), runs[0].At.Month(), 1, 0, 0, 0, 0, time.UTC)
		end, _ := slices.BinarySearchFunc(runs, start.AddDate(0, 1, 0), compareTime)
		add(start, list.Count(runs[:end], (*event.Event).Failed), list.Count(runs[:end], (*event.Event).OK))
		runs = runs[end:]
	}
	for _, rotation := range h.Rotations {
		for _, totals := range rotation.Rotated {
			start, err := time.Parse("2006-01", strings.TrimSuffix(totals.File, ".jsonl"))
			if err == nil && !start.Before(h.Since) {
				add(start, int(totals.Failed)+int(totals.Partial), int(totals.OK))
			}
		}
	}
	return list.Map(list.SortedKeys(byStart), func(start int64) monthOutcomes { return byStart[start] })
}
