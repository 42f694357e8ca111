package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"git-discern/lib/text"
)

// tenths rounds to one decimal.
func tenths(value float64) float64 { return math.Round(value*10) / 10 }

func percent(part, whole int) float64 { return tenths(100 * float64(part) / float64(max(1, whole))) }

// figure writes a measure with four decimals at most.
func figure(value float64) string {
	if math.Abs(value) >= 1e15 || value != 0 && math.Abs(value) < 1e-4 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	return strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
}

// lasting words a time more finely than text.Duration, since reports compare them.
func lasting(seconds float64) string {
	switch {
	case seconds < 90:
		return figure(tenths(seconds)) + "s"
	case seconds < 3600:
		return figure(tenths(seconds/60)) + "m"
	case seconds < 48*3600:
		return figure(tenths(seconds/3600)) + "h"
	}
	return figure(tenths(seconds/(24*3600))) + "d"
}

// grouped writes a count with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func counted(n int, noun string) string {
	return grouped(n) + strings.TrimPrefix(text.Count(n, noun), strconv.Itoa(n))
}

func when(holds bool, fact string) string {
	if holds {
		return fact
	}
	return ""
}
