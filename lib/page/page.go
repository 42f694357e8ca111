// Package page lays a report out for a terminal or as Markdown. A verb describes
// its report once; every string that it passes is treated as text.
package page

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Style says what the page is for.
type Style struct {
	Markdown bool
	Color    bool
	// Plain asks for ASCII in place of arrows and marks.
	Plain bool
	// Width is in columns. With 0, nothing is wrapped or cut.
	Width int
}

// Tone is a colour that underlines what the text already says.
type Tone string

// The tones, as SGR parameters.
const (
	Normal Tone = ""
	Strong Tone = "1"
	Dim    Tone = "2"
	Bad    Tone = "31"
	Good   Tone = "32"
	Warn   Tone = "33"
	Accent Tone = "36"
)

const indent = "  "

// Page collects a report.
type Page struct {
	Style
	out strings.Builder
	// heading waits for the first line of its section, so empty sections vanish.
	heading string
}

// New starts an empty page.
func New(style Style) *Page { return &Page{Style: style} }

func (p *Page) String() string { return p.out.String() }

// Glyph picks between a symbol and its ASCII stand-in.
func (p *Page) Glyph(symbol, ascii string) string {
	if p.Plain {
		return ascii
	}
	return symbol
}

// Join sets short facts side by side, skipping empty ones.
func (p *Page) Join(facts ...string) string {
	var kept []string
	for _, fact := range facts {
		if fact != "" {
			kept = append(kept, fact)
		}
	}
	return strings.Join(kept, p.Glyph(" · ", " - "))
}

// Title writes the page's first line.
func (p *Page) Title(title string) {
	if p.Markdown {
		p.line("# " + text.Markdown(title))
		return
	}
	p.wrapped("", indent, title, Strong)
}

// Section starts a named part. It appears only if something is written to it.
func (p *Page) Section(heading string) { p.heading = heading }

// Gap ends the section and leaves one empty line.
func (p *Page) Gap() {
	p.heading = ""
	if written := p.out.String(); written != "" && !strings.HasSuffix(written, "\n\n") {
		p.out.WriteByte('\n')
	}
}

// Text writes a paragraph at the margin.
func (p *Page) Text(tone Tone, paragraph string) {
	if p.Markdown {
		p.block()
		p.line(text.Markdown(paragraph))
		p.Gap()
		return
	}
	p.wrapped("", "", paragraph, tone)
}

// Item writes one entry of a section, and below it the command, if there is one.
// A command is never wrapped, so that it can be copied.
func (p *Page) Item(tone Tone, sentence, command string) {
	switch {
	case p.Markdown && command != "":
		p.line("- " + text.Markdown(sentence) + " " + text.MarkdownCode(command))
	case p.Markdown:
		p.line("- " + text.Markdown(sentence))
	default:
		p.wrapped(indent, indent, sentence, tone)
		if command != "" {
			p.line(indent + indent + p.paint(Accent, text.Printable(command)))
		}
	}
}

// Verbatim writes a line that programs read: unwrapped, unpainted and unescaped.
func (p *Page) Verbatim(line string) {
	if p.Markdown {
		line = "- " + text.MarkdownCode(line)
	}
	p.line(line)
}

// Output quotes lines that a command printed.
func (p *Page) Output(lines []string) {
	if len(lines) == 0 {
		return
	}
	fence := "```"
	for strings.Contains(strings.Join(lines, ""), fence) {
		fence += "`"
	}
	if p.Markdown {
		p.block()
		p.line(fence)
		defer p.Gap()
		defer p.line(fence)
	}
	for _, line := range lines {
		if p.Markdown {
			p.line(text.Printable(line))
		} else {
			p.line(indent + "| " + text.Printable(line))
		}
	}
}

// Field is a labelled value.
type Field struct {
	Label, Value string
	Tone         Tone
}

// Fields writes values beside their labels, skipping the empty ones.
func (p *Page) Fields(fields ...Field) {
	labelWidth := 0
	for _, field := range fields {
		if field.Value != "" {
			labelWidth = max(labelWidth, width(field.Label))
		}
	}
	// Beside a long label there is no room, so then every value goes below its own.
	stacked := p.Width > 0 && labelWidth > p.Width/2
	hanging := indent + strings.Repeat(" ", labelWidth) + gutter
	for _, field := range fields {
		switch {
		case field.Value == "":
		case p.Markdown:
			p.line("- " + text.Markdown(field.Label) + ": " + text.Markdown(field.Value))
		case stacked:
			p.wrapped(indent, indent, field.Label, Normal)
			p.wrapped(indent+indent, indent+indent, field.Value, field.Tone)
		default:
			p.wrapped(indent+runewidth.FillRight(text.Printable(field.Label), labelWidth)+gutter, hanging,
				field.Value, field.Tone)
		}
	}
}

// block separates what follows from a Markdown list or paragraph above it.
func (p *Page) block() {
	if p.heading == "" {
		p.Gap()
	}
}

func (p *Page) line(line string) {
	if heading := p.heading; heading != "" {
		p.Gap()
		if p.Markdown {
			p.out.WriteString("## " + text.Markdown(heading) + "\n\n")
		} else {
			p.wrapped("", indent, heading, Strong)
		}
	}
	p.out.WriteString(line + "\n")
}

func (p *Page) paint(tone Tone, s string) string {
	if !p.Color || tone == Normal || s == "" {
		return s
	}
	return "\x1b[" + string(tone) + "m" + s + "\x1b[m"
}

// wrapped writes s after first, and what does not fit on further lines after rest.
func (p *Page) wrapped(first, rest, s string, tone Tone) {
	s = text.Printable(s)
	for prefix := first; s != ""; prefix = rest {
		head := s
		if p.Width > 0 {
			head = fitting(s, max(8, p.Width-runewidth.StringWidth(prefix)))
		}
		p.line(prefix + p.paint(tone, head))
		s = strings.TrimLeft(s[len(head):], " ")
	}
}

// fitting is the longest start of s within room that ends after a word, or
// failing that after a folder of a path.
func fitting(s string, room int) string {
	// Measuring all of a long text for each of its lines would be quadratic.
	head := runewidth.Truncate(s[:min(len(s), 32*room)], room, "")
	if head == "" {
		return s
	}
	if len(head) == len(s) || s[len(head)] == ' ' {
		return head
	}
	if space := strings.LastIndexByte(head, ' '); space > 0 {
		return head[:space]
	}
	if slash := strings.LastIndexByte(head, '/'); slash > 0 {
		return head[:slash+1]
	}
	return head
}

func width(s string) int { return runewidth.StringWidth(text.Printable(s)) }

// Hints is a section of advice.
func (p *Page) Hints(heading string, hints []result.Hint) {
	p.Section(heading)
	for _, hint := range hints {
		p.Item(Normal, hint.Text, hint.Command)
	}
}
