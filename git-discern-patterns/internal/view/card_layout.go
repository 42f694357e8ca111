package view

import (
	"fmt"
	"strconv"
	"strings"

	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/page"
)

const (
	// Labels are padded alike, so that the values of all sections line up.
	labelWidth = 16
	barWidth   = number.MaxPoints
)

// card is a page with the rows, bars and tables that stats are made of.
type card struct{ *page.Page }

// pad aligns text to the right of a width, or to the left of a negative one.
// It adds nothing in Markdown, or on a page too narrow to spare the room.
func (c card) pad(s string, width int) string {
	if c.Markdown || c.Width > 0 && c.Width < 72 {
		return s
	}
	return fmt.Sprintf("%*s", width, s)
}

func (c card) section(heading, sparkline string) {
	c.MeterSection(labelWidth, heading, page.Cell{Text: sparkline, Tone: page.Accent})
}

// note writes lesser facts below a bar.
func (c card) note(facts ...string) {
	c.Meter(labelWidth, page.Field{Value: c.Join(facts...), Tone: page.Dim})
}

// countIfAny words a count, and is empty for 0 so that a row leaves it out.
func countIfAny(n int, what string) string { return textIf(n > 0, number.Commas(n)+" "+what) }

// row writes facts beside a label, unless there are none.
func (c card) row(label string, facts ...string) {
	c.Meter(labelWidth, page.Field{Label: label, Value: c.Join(facts...)})
}

// share writes a bar beside its count and denominator. Rounding never
// makes the bar empty or full, nor the figure 0% or 100%.
func (c card) share(label string, part, whole int, noun string, tone page.Tone) {
	if whole == 0 {
		return
	}
	filled := min(max(min(part, 1), scaled(part, whole, barWidth)), barWidth-min(whole-part, 1))
	percent := strconv.Itoa(scaled(part, whole, 100))
	if percent == "0" && part > 0 {
		percent = "<1"
	} else if percent == "100" && part < whole {
		percent = ">99"
	}
	value := fmt.Sprintf("%3s%%  %s of %s", percent, number.Commas(part), number.Count(whole, noun))
	c.Meter(labelWidth, page.Field{Label: label, Value: value},
		page.Cell{Text: strings.Repeat(c.Glyph("■", "#"), filled), Tone: tone},
		page.Cell{Text: strings.Repeat(c.Glyph("·", "."), barWidth-filled), Tone: page.Dim})
}

// scaled is part/whole of scale, rounded to the nearest whole number.
func scaled(part, whole, scale int) int { return (2*part*scale + whole) / (2 * whole) }

// table sets counts flush right under headings, after a first column as wide as the labels.
func (c card) table(headings []string, names []string, counts [][]int) {
	const countWidth = 7
	columns := []page.Column{{Heading: c.pad(headings[0], -labelWidth), Elastic: true}}
	for _, heading := range headings[1:] {
		columns = append(columns, page.Column{Heading: c.pad(heading, countWidth), Optional: true})
	}
	rows := make([]page.Row, len(names))
	for i, name := range names {
		rows[i].Cells = []page.Cell{{Text: name}}
		for j, n := range counts[i] {
			cell := page.Cell{Text: c.pad(number.Commas(n), len(columns[j+1].Heading))}
			rows[i].Cells = append(rows[i].Cells, cell)
		}
	}
	c.Table(columns, rows)
}

// textIf is empty unless the condition holds. Rows leave out empty facts.
func textIf(condition bool, fact string) string {
	if condition {
		return fact
	}
	return ""
}
