package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Line is a paragraph, which is wrapped below its own start.
type Line struct {
	// Label stands before the first row.
	Label Cell
	Cell
	// Code is wrapped at any character, and keeps its spaces.
	Code bool
	// Mark is true where a jump may stop, as at each file of a diff.
	Mark bool
}

// Lines collects a text.
type Lines []Line

// Add appends a paragraph for each line of words.
func (l *Lines) Add(tone page.Tone, words string) { l.Item(Cell{}, tone, words) }

// Item is Add with a label before the first line.
func (l *Lines) Item(label Cell, tone page.Tone, words string) {
	for line := range strings.SplitSeq(words, "\n") {
		*l = append(*l, Line{Label: label, Cell: Toned(tone, strings.ReplaceAll(line, "\t", "    "))})
		label = Cell{Text: strings.Repeat(" ", Width(label))}
	}
}

// longestCode is in bytes. A minified file would otherwise fill a thousand screens.
const longestCode = 2000

// Code appends one line of a file or a command.
func (l *Lines) Code(tone page.Tone, line string) {
	if len(line) > longestCode {
		line = strings.ToValidUTF8(line[:longestCode], "") + "… (" + text.Size(int64(len(line))) + " in all)"
	}
	*l = append(*l, Line{Cell: Toned(tone, strings.ReplaceAll(line, "\t", "    ")), Code: true})
}

// Output appends what a program printed, as a terminal would have left it.
func (l *Lines) Output(output string) {
	for line := range strings.Lines(output) {
		l.Code(page.Normal, text.AsShown(strings.TrimSuffix(line, "\n")))
	}
}

// Gap appends an empty line, unless there is one or nothing before it.
func (l *Lines) Gap() {
	if len(*l) > 0 && (*l)[len(*l)-1] != (Line{}) {
		*l = append(*l, Line{})
	}
}

// Wrap breaks each line into rows that fit the width.
func (l Lines) Wrap(width int) (rows Lines) {
	for _, line := range l {
		indent := Width(line.Label)
		room, words := max(2, width-indent), text.Printable(line.Text)
		switch {
		case len(words) <= room:
		case line.Code:
			words = ansi.HardwrapWc(words, room, true)
		default:
			words = wrapWords(words, room)
		}
		for row := range strings.SplitSeq(words, "\n") {
			line.Text = row
			rows = append(rows, line)
			line.Label, line.Mark = Cell{Text: strings.Repeat(" ", indent)}, false
		}
	}
	return rows
}

// wrapWords does not break at a hyphen, as ansi.Wrap would in the middle of an id or an option.
func wrapWords(words string, room int) string {
	var rows []string
	row := ""
	for i, word := range strings.Split(words, " ") {
		switch {
		case i == 0:
			row = word
		case ansi.StringWidthWc(row)+1+ansi.StringWidthWc(word) > room:
			rows, row = append(rows, row), word
		default:
			row += " " + word
		}
	}
	return ansi.HardwrapWc(strings.Join(append(rows, row), "\n"), room, true)
}

// Rows draws lines that fit the width already.
func (l Lines) Rows(width int) (rows []string) {
	for _, line := range l {
		rows = append(rows, Row(width, line.Label, line.Cell))
	}
	return rows
}

// longestLabel is in columns. A longer one pushes only its own line to the right.
const longestLabel = 18

// Labels pads words to one width, so that the lines that they stand before form a column.
func Labels(words []string) []Cell {
	width := 0
	for _, word := range words {
		if own := Width(Cell{Text: word}); own <= longestLabel {
			width = max(width, own)
		}
	}
	labels := make([]Cell, len(words))
	for i, word := range words {
		labels[i] = Toned(page.Dim, word+strings.Repeat(" ", max(0, width-Width(Cell{Text: word}))+2))
	}
	return labels
}
