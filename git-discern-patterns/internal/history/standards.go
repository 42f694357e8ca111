package history

import (
	"time"

	"git-discern/git-discern-patterns/internal/event"
)

// Measurement is a reading of a standard that has a value.
type Measurement struct {
	event.Reading
	At    time.Time
	Value float64
}

// Measurements returns each standard's values, oldest first. It leaves out a task that has not been
// updated since another pinned the standard: it lacks that gain, and would read as a regression.
func (h *History) Measurements() map[string][]Measurement {
	byStandard := map[string][]Measurement{}
	pins := h.Pins
	latestPin := map[string]*event.Event{}
	lastUpdate := map[string]time.Time{}
	for _, run := range h.Actions {
		for len(pins) > 0 && pins[0].At.Before(run.At) {
			latestPin[pins[0].Pinned] = pins[0]
			pins = pins[1:]
		}
		if run.Started() || run.Updated() {
			lastUpdate[run.Task()] = run.At
		}
		for _, reading := range run.Readings {
			pin := latestPin[reading.Name]
			updated, known := lastUpdate[run.Branch]
			lacksPin := known && pin != nil && pin.Branch != run.Branch && updated.Before(pin.At)
			if lacksPin || reading.Value == nil || reading.Name == "" {
				continue
			}
			byStandard[reading.Name] = append(byStandard[reading.Name], Measurement{reading, run.At, *reading.Value})
		}
	}
	return byStandard
}
