package main

import (
	"math"
	"slices"
)

type standardStats struct {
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
	day      day
	standard int
	percent  float64
}

func countStandards(h *history, span calendar) standardStats {
	pins := where(h.notes, func(note *event) bool { return note.Kind == "pin" })
	pinned := collect(pins, func(pin *event) string { return pin.pinned })
	slices.Sort(pinned)
	s := standardStats{Pins: len(pins), Standards: len(slices.Compact(pinned))}

	var gains []dailyGain
	standards := measurementsByStandard(h)
	for i, name := range sortedKeys(standards) {
		all := standards[name]
		first, last := all[0], all[len(all)-1]
		// No share can be taken of a first reading at or next to zero.
		if len(all) < 2 || math.Abs(first.value) < 1e-100 || last.gain(0, 1) == 0 {
			continue
		}
		better := func(m measurement) float64 { return 100 * last.gain(first.value, m.value) / math.Abs(first.value) }
		for _, m := range all {
			gains = append(gains, dailyGain{dayOf(m.at), i, better(m)})
		}
		if percent := tenths(better(last)); percent > 0 && (s.MostImproved == nil || percent > s.MostImproved.BetterPercent) {
			s.MostImproved = &improvement{name, first.value, last.value, percent}
		}
	}
	if len(gains) > 0 && span.points() > 0 {
		s.Trend = trend(gains, span)
	}
	return s
}

// trend averages, for each day, the standards measured by then, and then the days of each point.
func trend(gains []dailyGain, span calendar) []float64 {
	slices.SortStableFunc(gains, func(a, b dailyGain) int { return int(a.day - b.day) })
	series := make([]float64, span.points())
	latest, total := map[int]float64{}, 0.0
	for offset := range span.days {
		today := span.first + day(offset)
		for ; len(gains) > 0 && gains[0].day == today; gains = gains[1:] {
			total += gains[0].percent - latest[gains[0].standard]
			latest[gains[0].standard] = gains[0].percent
		}
		series[span.pointOf(today)] += total / float64(max(1, len(latest)))
	}
	for point := range series {
		series[point] = tenths(series[point] / float64(min(span.perPoint, span.days-point*span.perPoint)))
	}
	return series
}
