// Package number rounds and formats figures, so that findings and stats show them alike.
package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"git-discern/lib/text"
)

// MaxPoints is the length of the longest series, and so the width of a sparkline.
const MaxPoints = 24

// Tenths rounds to one decimal.
func Tenths(value float64) float64 { return math.Round(value*10) / 10 }

// DivideUp divides and rounds up.
func DivideUp(a, b int) int { return (a + b - 1) / b }

// Downsample averages neighbouring values until MaxPoints or fewer are left.
func Downsample(values []float64) (series []float64) {
	size := DivideUp(len(values), MaxPoints)
	for start := 0; start < len(values); start += size {
		part, sum := values[start:min(start+size, len(values))], 0.0
		for _, value := range part {
			sum += value
		}
		series = append(series, sum/float64(len(part)))
	}
	return series
}

// Decimal formats a value with four decimals at most, or with an exponent if it is huge or tiny.
func Decimal(value float64) string {
	if math.Abs(value) >= 1e15 || value != 0 && math.Abs(value) < 1e-4 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	return strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
}

// Duration formats a time with one decimal, as in "2.5h". Reports compare times,
// and text.Duration would round two different ones to the same words.
func Duration(seconds float64) string {
	switch {
	case seconds < 90:
		return Decimal(Tenths(seconds)) + "s"
	case seconds < 3600:
		return Decimal(Tenths(seconds/60)) + "m"
	case seconds < 48*3600:
		return Decimal(Tenths(seconds/3600)) + "h"
	}
	return Decimal(Tenths(seconds/(24*3600))) + "d"
}

// Commas formats a count with commas between its thousands.
func Commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Commas(n/1000), n%1000)
}

// Count formats a count with its noun, as in "1,200 runs".
func Count(n int, noun string) string {
	return Commas(n) + strings.TrimPrefix(text.Count(n, noun), strconv.Itoa(n))
}
