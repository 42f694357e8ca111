package detect

import (
	"fmt"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

// conditions are what must be equal before the times or sizes of two runs can be compared.
type conditions struct{ settings, release, clientVersion string }

func conditionsOf(run *event.Event) conditions {
	c := conditions{settings: run.Epoch, release: run.Writer}
	if run.Driver.Client != nil {
		c.clientVersion = run.Driver.Client.Version
	}
	return c
}

// sameConditionsAsNewest needs one run at least.
func sameConditionsAsNewest(runs []*event.Event) []*event.Event {
	current := conditionsOf(runs[len(runs)-1])
	return list.Filter(runs, func(run *event.Event) bool { return conditionsOf(run) == current })
}

// amongComparable calls find with the runs that were made under the same conditions as the
// newest. If there are enough runs but too few such, it returns a finding that says so.
func amongComparable(runs []*event.Event, needed int, find func([]*event.Event) []finding.Finding) []finding.Finding {
	if len(runs) < needed {
		return nil
	}
	alike := sameConditionsAsNewest(runs)
	if len(alike) >= needed {
		return find(alike)
	}
	return []finding.Finding{{
		Tone:    finding.Neutral,
		Summary: "Too few runs share the present setup to compare them.",
		Observed: fmt.Sprintf("%d of %d runs have the newest one's settings, release and client; %d are needed.",
			len(alike), len(runs), needed),
		Limits:   "Runs under another setup are left out.",
		NextStep: "Check back after more runs.",
		Evidence: finding.Evidence{"comparable_runs": float64(len(alike)), "runs": float64(len(runs))},
	}}
}

// isTooFewNote reports the finding with which amongComparable says that it compared nothing.
func isTooFewNote(f finding.Finding) bool { return f.Evidence["comparable_runs"] > 0 }

// medianOfHalves gives the median of a measure over the earlier half of the runs, and over the later half.
func medianOfHalves(runs []*event.Event, measure func(*event.Event) float64) (earlier, later float64) {
	values := list.Map(runs, measure)
	return logbook.Median(values[:len(values)/2]), logbook.Median(values[len(values)/2:])
}
