// Package screen turns text into rows of a given width. All that the desk shows passes
// through here, so that no control character in it reaches the terminal.
package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Cell is text of one tone.
type Cell = page.Cell

// Selected is the tone of the row or tab that has the cursor. Like the others it uses the
// terminal's own colours, and so suits both a light and a dark one.
const Selected page.Tone = "7"

// Toned makes a cell.
func Toned(tone page.Tone, words string) Cell { return Cell{Text: words, Tone: tone} }

// Width counts the columns that cells take.
func Width(cells ...Cell) (width int) {
	for _, cell := range cells {
		width += ansi.StringWidthWc(text.Printable(cell.Text))
	}
	return width
}

// Row lays cells side by side, and cuts or pads them to the width.
func Row(width int, cells ...Cell) string {
	var row strings.Builder
	for _, cell := range cells {
		shown := ansi.TruncateWc(text.Printable(cell.Text), max(0, width), "…")
		width -= ansi.StringWidthWc(shown)
		if cell.Tone != page.Normal && shown != "" {
			shown = "\x1b[" + string(cell.Tone) + "m" + shown + "\x1b[m"
		}
		row.WriteString(shown)
	}
	return row.String() + strings.Repeat(" ", max(0, width))
}

// Spread puts left at the start of a row and right at its end. Where both do not fit, left is cut.
func Spread(width int, left, right []Cell) string {
	rightWidth := min(Width(right...), max(0, width))
	return Row(width-rightWidth, left...) + Row(rightWidth, right...)
}

// Fill cuts or pads rows to the height.
func Fill(rows []string, width, height int) []string {
	for len(rows) < height {
		rows = append(rows, Row(width))
	}
	return rows[:max(0, height)]
}

// Join separates the facts that are not empty.
func Join(facts ...string) string { return page.New(page.Style{}).Join(facts...) }
