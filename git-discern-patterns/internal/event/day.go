package event

import (
	"encoding/json"
	"math"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Day counts UTC days from 1970.
type Day int

// DayOf is the UTC day of a moment.
func DayOf(at time.Time) Day { return Day(math.Floor(float64(at.Unix()) / secondsPerDay)) }

func (d Day) String() string {
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// MarshalJSON writes a day as a date.
func (d Day) MarshalJSON() ([]byte, error) { return json.Marshal(d.String()) }
