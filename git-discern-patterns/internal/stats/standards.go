package stats

import (
	"math"
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
)

// Standards counts the pins, and says how far the standards have improved.
type Standards struct {
	Pins         int          `json:"pins"`
	Standards    int          `json:"standards"`
	MostImproved *improvement `json:"most_improved,omitempty"`
	Trend        []float64    `json:"trend,omitempty"`
}

type improvement struct {
	Standard      string  `json:"standard"`
	From          float64 `json:"from"`
	To            float64 `json:"to"`
	BetterPercent float64 `json:"better_percent"`
}

// dailyGain is how a standard stood, in percent over its first reading, at the end of a day.
type dailyGain struct {
	day      event.Day
	standard int
	percent  float64
}

func countStandards(h *history.History, span calendar) Standards {
	pinned := list.Map(h.Pins, func(pin *event.Event) string { return pin.Pinned })
	slices.Sort(pinned)
	s := Standards{Pins: len(h.Pins), Standards: len(slices.Compact(pinned))}

	var gains []dailyGain
	standards := h.Measurements()
	for i, name := range list.SortedKeys(standards) {
		all := standards[name]
		first, last := all[0], all[len(all)-1]
		// A percentage needs two readings, a direction, and a first value that is not next to zero.
		if len(all) < 2 || math.Abs(first.Value) < 1e-100 || last.Gain(0, 1) == 0 {
			continue
		}
		better := func(m history.Measurement) float64 {
			return 100 * last.Gain(first.Value, m.Value) / math.Abs(first.Value)
		}
		for _, m := range all {
			gains = append(gains, dailyGain{event.DayOf(m.At), i, better(m)})
		}
		percent := number.Tenths(better(last))
		if percent > 0 && (s.MostImproved == nil || percent > s.MostImproved.BetterPercent) {
			s.MostImproved = &improvement{name, first.Value, last.Value, percent}
		}
	}
	if len(gains) > 0 && span.points() > 0 {
		s.Trend = trend(gains, span)
	}
	return s
}

// trend is the mean gain over time. A day counts the latest gain of every standard
// that was measured by then, and a point is the mean of its days.
func trend(gains []dailyGain, span calendar) []float64 {
	slices.SortStableFunc(gains, func(a, b dailyGain) int { return int(a.day - b.day) })
	series := make([]float64, span.points())
	latest, total := map[int]float64{}, 0.0
	for offset := range span.days {
		today := span.first + event.Day(offset)
		for ; len(gains) > 0 && gains[0].day == today; gains = gains[1:] {
			total += gains[0].percent - latest[gains[0].standard]
			latest[gains[0].standard] = gains[0].percent
		}
		series[span.pointOf(today)] += total / float64(max(1, len(latest)))
	}
	for point := range series {
		days := min(span.daysPerPoint, span.days-point*span.daysPerPoint)
		series[point] = number.Tenths(series[point] / float64(days))
	}
	return series
}
