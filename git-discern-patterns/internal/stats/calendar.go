package stats

import (
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/number"
)

// calendar spreads the days from the first run to the last over the points of a series.
type calendar struct {
	first              event.Day
	days, daysPerPoint int
}

func newCalendar(runs []*event.Event) calendar {
	if len(runs) == 0 {
		return calendar{}
	}
	first := event.DayOf(runs[0].At)
	days := int(event.DayOf(runs[len(runs)-1].At)-first) + 1
	return calendar{first, days, number.DivideUp(days, number.MaxPoints)}
}

// points is the length of a series. It is 0 for a single day, which has no trend to show.
func (c calendar) points() int {
	if c.days < 2 {
		return 0
	}
	return number.DivideUp(c.days, c.daysPerPoint)
}

func (c calendar) pointOf(d event.Day) int { return int(d-c.first) / c.daysPerPoint }

// series counts the runs at each point. It is nil if the calendar has no points.
func (c calendar) series(runs []*event.Event) []int {
	if c.points() == 0 {
		return nil
	}
	series := make([]int, c.points())
	for _, run := range runs {
		c.add(series, run)
	}
	return series
}

func (c calendar) add(series []int, run *event.Event) {
	if series != nil {
		series[c.pointOf(event.DayOf(run.At))]++
	}
}

// byDay cuts runs, which are in order of time, where the day changes.
func byDay(runs []*event.Event) (days [][]*event.Event) {
	start := 0
	for i := range runs {
		if i+1 == len(runs) || event.DayOf(runs[i+1].At) != event.DayOf(runs[i].At) {
			days = append(days, runs[start:i+1])
			start = i + 1
		}
	}
	return days
}
