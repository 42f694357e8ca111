package detect

import (
	"fmt"
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/text"
)

const minReadings = 5

var standardTrajectory = detector{find: findStandardTrajectory, commandVerb: "gate", Rule: finding.Rule{
	ID: "standard-trajectory", Title: "Where a standard is heading", Family: trajectory,
	Threshold: minReadings, Unit: "readings of one standard",
	Limits: "Readings come from all branches, landed or not.",
}}

func findStandardTrajectory(h *history.History) (considered int, found []finding.Finding) {
	for name, measurements := range h.Measurements() {
		considered = max(considered, len(measurements))
		if len(measurements) < minReadings {
			continue
		}
		pins := list.Count(h.Pins, func(pin *event.Event) bool { return pin.Pinned == name })
		f := describeStandard(name, measurements, pins)
		if readyToPin(measurements) && awaitsPin(h, name, measurements[len(measurements)-1]) {
			f.NextStep = "The gain has held: pin it."
			f.Command = text.Command("git", "discern", "standards", "--pin", "--", name)
		}
		found = append(found, f)
	}
	return considered, found
}

func describeStandard(name string, measurements []history.Measurement, pins int) finding.Finding {
	first, last := measurements[0], measurements[len(measurements)-1]
	f := finding.Finding{
		Subject: name, Strength: float64(len(measurements)), Tone: finding.Neutral,
		Series: number.Downsample(list.Map(measurements, func(m history.Measurement) float64 { return m.Value })),
		Summary: fmt.Sprintf("The standard %s went from %s to %s.",
			name, number.Decimal(first.Value), number.Decimal(last.Value)),
		Observed: fmt.Sprintf("%d readings and %s.", len(measurements), text.Count(pins, "pin")),
		NextStep: "Nothing to do while it keeps within its limit.",
		Evidence: finding.Evidence{
			"readings": float64(len(measurements)), "first": first.Value, "last": last.Value, "pins": float64(pins),
		},
	}
	if last.Limit == nil {
		return f
	}
	// The first value too is held against the latest limit. Against its own, every pin would look like lost headroom.
	limit := *last.Limit
	firstHeadroom, headroom := last.Gain(limit, first.Value), last.Gain(limit, last.Value)
	f.Observed += fmt.Sprintf(" The limit is %s, which leaves %s.", number.Decimal(limit), number.Decimal(headroom))
	f.Evidence["limit"] = limit
	f.Evidence["headroom"] = headroom
	if headroom < 0 || headroom < firstHeadroom {
		f.Tone = finding.Attention
		f.NextStep = "Find the changes that moved it the wrong way."
	} else if headroom > firstHeadroom {
		f.Tone = finding.Good
	}
	return f
}

// readyToPin reports a standard that has not fallen back lately, and could have been pinned at its last three readings.
func readyToPin(measurements []history.Measurement) bool {
	recent := list.Last(measurements, minReadings)
	return countSetbacks(recent) == 0 &&
		!slices.ContainsFunc(list.Last(recent, 3), func(m history.Measurement) bool { return !m.PinEligible })
}

// countSetbacks counts the readings that broke the limit, or were worse than the one before.
func countSetbacks(measurements []history.Measurement) (setbacks int) {
	for i, m := range measurements {
		if m.Verdict == "regressed" || i > 0 && m.Gain(measurements[i-1].Value, m.Value) < 0 {
			setbacks++
		}
	}
	return setbacks
}

// awaitsPin reports a standard that has not been pinned since its latest reading, and still
// can be: the gate refuses one that has since been renamed or removed.
func awaitsPin(h *history.History, name string, latest history.Measurement) bool {
	isConfigured := slices.ContainsFunc(h.Config.Standards, func(s config.Standard) bool { return s.Name == name })
	pinsIt := func(pin *event.Event) bool { return pin.Pinned == name && !pin.At.Before(latest.At) }
	return isConfigured && !slices.ContainsFunc(h.Pins, pinsIt)
}
