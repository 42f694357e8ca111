package view

import (
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/page"
)

// countSparkline draws counts on a scale from zero, so that only an idle time gets the lowest mark.
func countSparkline(p *page.Page, counts []int) string {
	return sparkline(p, list.Map(counts, func(n int) float64 { return float64(n) }), 0)
}

// trendSparkline draws values on a scale from their lowest to their highest.
func trendSparkline(p *page.Page, values []float64) string {
	if len(values) == 0 {
		return ""
	}
	return sparkline(p, values, slices.Min(values))
}

func sparkline(p *page.Page, values []float64, low float64) string {
	if len(values) < 2 {
		return ""
	}
	marks := []rune(p.Glyph("▁▂▃▄▅▆▇█", "_.-:=+*#"))
	high := slices.Max(values)
	var line strings.Builder
	for _, value := range values {
		level := 0
		if value > low {
			level = max(1, int((value-low)/(high-low)*float64(len(marks)-1)+0.5))
		}
		line.WriteRune(marks[level])
	}
	return line.String()
}
