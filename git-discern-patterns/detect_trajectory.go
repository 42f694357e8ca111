package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

// measurement is a reading that has a value.
type measurement struct {
	reading
	at    time.Time
	value float64
}

// measurementsByStandard leaves out a task's readings while it lacks a gain that another has pinned.
func measurementsByStandard(h *history) map[string][]measurement {
	standards := map[string][]measurement{}
	pins := where(h.notes, func(note *event) bool { return note.Kind == "pin" })
	latestPin, caughtUp := map[string]*event{}, map[string]time.Time{}
	for _, run := range h.actions {
		for ; len(pins) > 0 && pins[0].At.Before(run.At); pins = pins[1:] {
			latestPin[pins[0].pinned] = pins[0]
		}
		if run.started() || run.Verb == "update" && run.ok() {
			caughtUp[run.Task()] = run.At
		}
		for _, r := range run.readings {
			pin := latestPin[r.Name]
			since, known := caughtUp[run.Branch]
			if behind := known && pin != nil && pin.Branch != run.Branch && since.Before(pin.At); !behind && r.Value != nil && r.Name != "" {
				standards[r.Name] = append(standards[r.Name], measurement{r, run.At, *r.Value})
			}
		}
	}
	return standards
}

func standardTrajectory(h *history) (considered int, found []finding.Finding) {
	for name, all := range measurementsByStandard(h) {
		if considered = max(considered, len(all)); len(all) < readingsNeeded {
			continue
		}
		first, last := all[0], all[len(all)-1]
		pins := count(h.notes, func(note *event) bool { return note.pinned == name })
		f := finding.Finding{
			Subject: name, Strength: float64(len(all)), Tone: finding.Neutral,
			Series:   folded(collect(all, func(m measurement) float64 { return m.value })),
			Summary:  fmt.Sprintf("The standard %s went from %s to %s.", name, figure(first.value), figure(last.value)),
			Observed: fmt.Sprintf("%d readings and %s.", len(all), text.Count(pins, "pin")),
			NextStep: "Nothing to do while it keeps within its limit.",
			Evidence: finding.Evidence{"readings": float64(len(all)), "first": first.value, "last": last.value, "pins": float64(pins)},
		}
		if last.Limit != nil {
			// Both are held against today's limit, or each pin would read as a loss.
			before, headroom := last.gain(*last.Limit, first.value), last.gain(*last.Limit, last.value)
			f.Observed += fmt.Sprintf(" The limit is %s, which leaves %s.", figure(*last.Limit), figure(headroom))
			f.Evidence["limit"], f.Evidence["headroom"] = *last.Limit, headroom
			if headroom < 0 || headroom < before {
				f.Tone, f.NextStep = finding.Attention, "Find the changes that moved it the wrong way."
			} else if headroom > before {
				f.Tone = finding.Good
			}
		}
		pinnedSince := slices.ContainsFunc(h.notes, func(note *event) bool { return note.pinned == name && !note.At.Before(last.at) })
		if readyToPin(all) && !pinnedSince {
			f.NextStep, f.Command = "The gain has held: pin it.", text.Command("git", "discern", "standards", "--pin", "--", name)
		}
		found = append(found, f)
	}
	return considered, found
}

func readyToPin(all []measurement) bool {
	latest := newest(all, readingsNeeded)
	for i, m := range latest[1:] {
		if m.gain(latest[i].value, m.value) < 0 {
			return false
		}
	}
	regressed := slices.ContainsFunc(latest, func(m measurement) bool { return m.Verdict == "regressed" })
	return !regressed && count(newest(all, 3), func(m measurement) bool { return m.PinEligible }) == 3
}

func redRateHistory(h *history) (int, []finding.Finding) {
	type tally struct{ red, all int }
	months := map[int64]tally{}
	add := func(month time.Time, red, ok int) {
		if before := months[month.Unix()]; red+ok > 0 {
			months[month.Unix()] = tally{before.red + red, before.all + red + ok}
		}
	}
	for runs := h.runs; len(runs) > 0; {
		month := time.Date(runs[0].At.Year(), runs[0].At.Month(), 1, 0, 0, 0, 0, time.UTC)
		end, _ := slices.BinarySearchFunc(runs, month.AddDate(0, 1, 0), func(run *event, at time.Time) int { return run.At.Compare(at) })
		add(month, count(runs[:end], (*event).failed), count(runs[:end], func(run *event) bool { return run.Outcome == logbook.OK }))
		runs = runs[end:]
	}
	for _, note := range h.notes {
		for _, digest := range note.removed {
			if month, err := time.Parse("2006-01", strings.TrimSuffix(digest.File, ".jsonl")); err == nil && !month.Before(h.since) {
				add(month, int(digest.Failed)+int(digest.Partial), int(digest.OK))
			}
		}
	}
	if len(months) == 0 {
		return 0, nil
	}
	var rates []float64
	runs, order := 0, sortedKeys(months)
	for _, month := range order {
		rates, runs = append(rates, percent(months[month].red, months[month].all)), runs+months[month].all
	}
	name := func(month int64) string { return time.Unix(month, 0).UTC().Format("January 2006") }
	latest, rate := order[len(order)-1], rates[len(rates)-1]
	return len(months), []finding.Finding{{
		Strength: float64(len(months)), Series: folded(rates),
		Summary: fmt.Sprintf("Failures were %s%% of %s in %s, against %s%% in %s.",
			figure(rate), counted(months[latest].all, "run"), name(latest), figure(rates[0]), name(order[0])),
		Observed: fmt.Sprintf("%s of %s in the latest month, and %s in %d months. Refusals are left out.",
			grouped(months[latest].red), grouped(months[latest].all), counted(runs, "run"), len(months)),
		Evidence: finding.Evidence{"months": float64(len(months)), "runs": float64(runs), "latest_pct": rate},
	}}
}
