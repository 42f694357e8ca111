package page

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"git-discern/lib/text"
)

const (
	gutter = "  "
	// An elastic column is cut to roomy before others give way, and to narrowest after.
	roomy     = 24
	narrowest = 8
)

// Column heads a table, and says how it yields when the table is too wide.
type Column struct {
	Heading string
	// Optional columns move into a line below each row, from the right.
	Optional bool
	// Elastic columns are cut, the widest first.
	Elastic bool
}

// Cell is one value of a table.
type Cell struct {
	Text string
	Tone Tone
}

// Row is one line of a table.
type Row struct {
	// Mark is one character that stands in the margin.
	Mark  Cell
	Cells []Cell
	// Notes go below the row, for what no cell has room for.
	Notes []string
}

// Table writes rows in aligned columns. A column with nothing in it is left out.
func (p *Page) Table(columns []Column, rows []Row) {
	if len(rows) == 0 {
		return
	}
	widths := p.columnWidths(columns, rows)
	header := Row{}
	for _, column := range columns {
		header.Cells = append(header.Cells, Cell{column.Heading, Dim})
	}
	if p.Markdown {
		p.markdownTable(header, rows, widths)
		return
	}
	for n, row := range append([]Row{header}, rows...) {
		var cells, moved []string
		for i, cell := range row.Cells {
			if widths[i] > 0 {
				shown := p.cut(text.Printable(cell.Text), widths[i])
				cells = append(cells, p.paint(cell.Tone, shown)+strings.Repeat(" ", max(0, widths[i]-width(shown))))
			} else if n > 0 && cell.Text != "" {
				moved = append(moved, strings.ToLower(columns[i].Heading)+": "+cell.Text)
			}
		}
		mark := p.paint(row.Mark.Tone, runewidth.FillRight(row.Mark.Text, len(indent)))
		p.line(strings.TrimRight(mark+strings.Join(cells, gutter), " "))
		for _, note := range append([]string{p.Join(moved...)}, row.Notes...) {
			p.wrapped(indent+indent, indent+indent, note, Dim)
		}
	}
}

// columnWidths gives 0 for a column that is not shown.
func (p *Page) columnWidths(columns []Column, rows []Row) []int {
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row.Cells {
			if cell.Text != "" {
				widths[i] = max(widths[i], width(cell.Text), width(columns[i].Heading))
			}
		}
	}
	tooWide := func() bool {
		total := len(indent) - len(gutter)
		for _, w := range widths {
			if w > 0 {
				total += w + len(gutter)
			}
		}
		return p.Width > 0 && total > p.Width
	}
	cutTo := func(least int) {
		for tooWide() {
			widest := -1
			for i, column := range columns {
				if column.Elastic && widths[i] > least && (widest < 0 || widths[i] > widths[widest]) {
					widest = i
				}
			}
			if widest < 0 {
				return
			}
			widths[widest]--
		}
	}
	natural := slices.Clone(widths)
	for i, column := range slices.Backward(columns) {
		cutTo(roomy)
		if column.Optional && tooWide() {
			natural[i] = 0
			copy(widths, natural)
		}
	}
	cutTo(narrowest)
	return widths
}

// cut takes the middle out of s: names that begin alike differ at their end.
func (p *Page) cut(s string, room int) string {
	if runewidth.StringWidth(s) <= room {
		return s
	}
	tail := p.Glyph("…", "~") + runewidth.TruncatePrefix(s, room/3, "")
	return runewidth.Truncate(s, room, tail)
}

func (p *Page) markdownTable(header Row, rows []Row, widths []int) {
	hasMarks := slices.ContainsFunc(rows, func(row Row) bool { return row.Mark.Text != "" })
	hasNotes := slices.ContainsFunc(rows, func(row Row) bool { return len(row.Notes) > 0 })
	header.Notes = []string{"NOTES"}
	p.block()
	for n, row := range append([]Row{header}, rows...) {
		var cells []string
		if hasMarks {
			cells = append(cells, text.Markdown(row.Mark.Text))
		}
		for i, cell := range row.Cells {
			if widths[i] > 0 {
				cells = append(cells, text.Markdown(cell.Text))
			}
		}
		if hasNotes {
			cells = append(cells, text.Markdown(strings.Join(row.Notes, "; ")))
		}
		p.line("| " + strings.Join(cells, " | ") + " |")
		if n == 0 {
			p.line("|" + strings.Repeat("---|", len(cells)))
		}
	}
	p.Gap()
}
