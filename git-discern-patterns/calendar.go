package main

import (
	"encoding/json"
	"math"
	"time"
)

const (
	mostPoints    = 24
	secondsPerDay = 24 * 60 * 60
)

// day counts UTC days from 1970.
type day int

func dayOf(at time.Time) day { return day(math.Floor(float64(at.Unix()) / secondsPerDay)) }

func (d day) String() string {
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// MarshalJSON makes a day a date.
func (d day) MarshalJSON() ([]byte, error) { return json.Marshal(d.String()) }

// calendar spreads the days from the first run to the last over the points of a series.
type calendar struct {
	first          day
	days, perPoint int
}

func newCalendar(runs []*event) calendar {
	if len(runs) == 0 {
		return calendar{}
	}
	first := dayOf(runs[0].At)
	days := int(dayOf(runs[len(runs)-1].At)-first) + 1
	return calendar{first, days, divideUp(days, mostPoints)}
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// points is 0 for a span too short to have a series.
func (c calendar) points() int {
	if c.days < 2 {
		return 0
	}
	return divideUp(c.days, c.perPoint)
}

func (c calendar) pointOf(d day) int { return int(d-c.first) / c.perPoint }

// series counts runs by point.
func (c calendar) series(runs []*event) []int {
	if c.points() == 0 {
		return nil
	}
	series := make([]int, c.points())
	for _, run := range runs {
		c.add(series, run)
	}
	return series
}

func (c calendar) add(series []int, run *event) {
	if series != nil {
		series[c.pointOf(dayOf(run.At))]++
	}
}

// byDay cuts runs, which are in order of time, where the day changes.
func byDay(runs []*event) (days [][]*event) {
	start := 0
	for i := range runs {
		if i+1 == len(runs) || dayOf(runs[i+1].At) != dayOf(runs[i].At) {
			days, start = append(days, runs[start:i+1]), i+1
		}
	}
	return days
}

// folded averages neighbouring values until a series can hold them.
func folded(values []float64) (series []float64) {
	size := divideUp(len(values), mostPoints)
	for start := 0; start < len(values); start += size {
		part, sum := values[start:min(start+size, len(values))], 0.0
		for _, value := range part {
			sum += value
		}
		series = append(series, sum/float64(len(part)))
	}
	return series
}
