// Package standards holds the rules for numbers that may get better and not worse: how one is
// read from a command's output, which limit it must keep, and how a limit is tightened.
package standards

import (
	"math"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/result"
)

const slugUnknownStandard result.Slug = "unknown_standard"

// tolerance absorbs the rounding of floating-point numbers.
const tolerance = 1e-9

// Measurement is a standard as one run found it. Value is nil if it was not measured.
type Measurement struct {
	config.Standard
	Value *float64
	// ReusedFrom is the commit on which the value was measured, if that was in an earlier run.
	ReusedFrom string
}

// Keeps reports whether the value is within the standard's limit.
func Keeps(standard config.Standard, value float64) bool {
	if standard.Direction == "up" {
		return value >= standard.Limit-tolerance
	}
	return value <= standard.Limit+tolerance
}

// tighter reports whether the standard's limit is harder to keep than the other.
func tighter(standard config.Standard, other float64) bool {
	if standard.Direction == "up" {
		return standard.Limit > other
	}
	return standard.Limit < other
}

// PinTarget is the limit that the value allows: a margin away, and rounded to two decimals
// on the loose side. It is eligible for a pin only if it is tighter than the present limit.
func (m Measurement) PinTarget() (target float64, eligible bool) {
	if m.Value == nil {
		return 0, false
	}
	// Without the nudge, 0.07 would round up as 7.000000000000001 hundredths.
	const nudge = tolerance * 10
	pinned := m.Standard
	pinned.Limit = math.Ceil((*m.Value+m.Margin)*100-nudge) / 100
	if m.Direction == "up" {
		pinned.Limit = math.Floor((*m.Value-m.Margin)*100+nudge) / 100
	}
	if pinned.Limit == 0 {
		pinned.Limit = 0 // and not -0
	}
	return pinned.Limit, !math.IsInf(pinned.Limit, 0) && tighter(pinned, m.Limit) && Keeps(pinned, *m.Value)
}

// ForProof is the measurement as a Proof stores it. It must have a value.
func (m Measurement) ForProof() proof.Standard {
	return proof.Standard{
		Name: m.Name, Direction: m.Direction, Limit: m.Limit, Value: *m.Value, ReusedFrom: m.ReusedFrom,
	}
}

// Readings are measurements as results and the logbook give them.
func Readings(measurements []Measurement) (readings []logbook.Reading) {
	for _, m := range measurements {
		reading := logbook.Reading{
			Name: m.Name, Direction: m.Direction, Limit: m.Limit, Margin: m.Margin, Value: m.Value,
			Measurement: "skipped",
		}
		if m.Value != nil {
			reading.Measurement, reading.Verdict = "measured", verdict(m.Standard, *m.Value)
		}
		if m.ReusedFrom != "" {
			reading.Measurement, reading.ReplayedFrom = "replayed", m.ReusedFrom
		}
		if target, eligible := m.PinTarget(); eligible {
			reading.PinEligible, reading.PinTarget = true, &target
		}
		readings = append(readings, reading)
	}
	return readings
}

func verdict(standard config.Standard, value float64) string {
	switch {
	case !Keeps(standard, value):
		return "regressed"
	case math.Abs(value-standard.Limit) <= tolerance:
		return "held"
	}
	return "improved"
}

// Named returns a pointer into standards, or nil if none has that name.
func Named(standards []config.Standard, name string) *config.Standard {
	if i := slices.IndexFunc(standards, func(s config.Standard) bool { return s.Name == name }); i >= 0 {
		return &standards[i]
	}
	return nil
}

// Choose keeps the standards that are named, or all of them if none is.
func Choose(all []config.Standard, names []string) ([]config.Standard, error) {
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		if Named(all, name) == nil {
			return nil, result.Errorf(slugUnknownStandard, "there is no standard %q", name).
				Hint("See which there are.", "git discern standards --dry-run --force")
		}
	}
	unnamed := func(s config.Standard) bool { return !slices.Contains(names, s.Name) }
	return slices.DeleteFunc(slices.Clone(all), unnamed), nil
}
