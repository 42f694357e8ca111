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
		pins := list.Filter(h.Pins, func(pin *event.Event) bool { return pin.Pinned == name })
		f := describeStandard(name, measurements, len(pins))
		// The gate refuses to pin a standard that has since been renamed or removed.
		configured := slices.ContainsFunc(h.Config.Standards, func(s config.Standard) bool { return s.Name == name })
		if configured && readyToPin(measurements, pins) {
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

// readyToPin reports a standard that has not fallen back lately, could have been pinned
// at each of its last three readings, and has not been pinned since the last.
func readyToPin(measurements []history.Measurement, pins []*event.Event) bool {
	recent := list.Last(measurements, minReadings)
	if len(pins) > 0 && !pins[len(pins)-1].At.Before(recent[len(recent)-1].At) {
		return false
	}
	for i, m := range recent {
		if m.Verdict == "regressed" || i > 0 && m.Gain(recent[i-1].Value, m.Value) < 0 {
			return false
		}
	}
	return !slices.ContainsFunc(list.Last(recent, 3), func(m history.Measurement) bool { return !m.PinEligible })
}
