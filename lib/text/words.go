package text

import (
	"fmt"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

// Count words a number of things: "1 file", "2 files", "2 branches".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins the first few items and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// Duration words d in its largest whole unit: "45s", "2m", "3h", "12d".
func Duration(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 24*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// Ago words how long before now something happened.
func Ago(then, now time.Time) string {
	if now.Sub(then) < time.Minute {
		return "just now"
	}
	return Duration(now.Sub(then)) + " ago"
}

// Nearest returns the candidate that is the fewest edits away from word.
func Nearest(word string, candidates []string) (nearest string) {
	fewest := 0
	for i, candidate := range candidates {
		if edits := levenshtein.ComputeDistance(word, candidate); i == 0 || edits < fewest {
			nearest, fewest = candidate, edits
		}
	}
	return nearest
}
