package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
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

// Seconds words how long a job took: "0.4s", "12s", "2m05s".
func Seconds(seconds float64) string {
	whole := int(math.Round(seconds))
	switch {
	case seconds < 9.95:
		return fmt.Sprintf("%.1fs", max(0, seconds))
	case whole < 60:
		return fmt.Sprintf("%ds", whole)
	}
	return fmt.Sprintf("%dm%02ds", whole/60, whole%60)
}

// Number writes n exactly, with an exponent only if it is huge or tiny. TOML reads the result.
func Number(n float64) string {
	if size := math.Abs(n); size >= 1e15 || size > 0 && size < 1e-6 {
		return strconv.FormatFloat(n, 'e', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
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

// Size words a number of bytes: "12 B", "1.5 MiB".
func Size(bytes int64) string {
	size, units := float64(bytes), []string{"KiB", "MiB", "GiB", "TiB"}
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	for size /= 1024; size >= 1024 && len(units) > 1; size /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}

// Near is Nearest, or empty if word is neither a slip for that nor its start.
func Near(word string, candidates []string) string {
	for _, candidate := range candidates {
		if len(word) > 2 && strings.HasPrefix(candidate, word) && !slices.Contains(candidates, word) {
			return candidate
		}
	}
	nearest := Nearest(word, candidates)
	if levenshtein.ComputeDistance(word, nearest) <= min(2, len(strings.TrimLeft(word, "-"))/2) {
		return nearest
	}
	return ""
}
