package page

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Details writes short-labelled values below an item, skipping the empty ones.
func (p *Page) Details(fields ...Field) {
	const labelWidth = 5
	for _, field := range fields {
		switch {
		case field.Value == "":
		case p.Markdown:
			p.line(indent + "- " + text.Markdown(field.Label) + ": " + text.Markdown(field.Value))
		default:
			first := indent + indent + runewidth.FillRight(text.Printable(field.Label), labelWidth) + gutter
			p.wrapped(first, strings.Repeat(" ", width(first)), field.Value, field.Tone)
		}
	}
}

// Command writes a command, if there is one, below an item's details. It is never wrapped.
func (p *Page) Command(command string) {
	switch {
	case command == "":
	case p.Markdown:
		p.line(indent + "- " + text.MarkdownCode(command))
	default:
		p.line(indent + indent + p.paint(Accent, text.Printable(command)))
	}
}

// Meter writes a label of fixed width, a drawing in parts, and a value. The
// drawing gives way where the three do not fit, so the value must say it all.
func (p *Page) Meter(labelWidth int, field Field, drawing ...Cell) {
	var plain, painted string
	for _, part := range drawing {
		plain, painted = plain+text.Printable(part.Text), painted+p.paint(part.Tone, text.Printable(part.Text))
	}
	label := indent + runewidth.FillRight(p.cut(text.Printable(field.Label), labelWidth), labelWidth) + gutter
	value := strings.TrimSpace(field.Value)
	switch {
	case value == "" && plain == "":
	case p.Markdown:
		item := indent + "-"
		if field.Label != "" {
			item = "- " + text.Markdown(field.Label) + ":"
		}
		p.line(item + " " + text.Markdown(strings.Join(strings.Fields(plain+" "+value), " ")))
	case plain != "" && (p.Width == 0 || width(label+plain+" "+field.Value) <= p.Width):
		p.line(strings.TrimRight(label+painted+" "+p.paint(field.Tone, text.Printable(field.Value)), " "))
	default:
		p.wrapped(label, strings.Repeat(" ", width(label)), value, field.Tone)
	}
}

// Hints is a section of advice.
func (p *Page) Hints(heading string, hints []result.Hint) {
	p.Section(heading)
	for _, hint := range hints {
		p.Item(Normal, hint.Text, hint.Command)
	}
}

// MeterSection starts a part whose heading has a drawing, in line with those of its meters.
func (p *Page) MeterSection(labelWidth int, heading string, drawing Cell) {
	switch {
	case drawing.Text == "":
		p.Section(heading)
	case p.Markdown:
		p.Section(heading + " " + drawing.Text)
	default:
		label := runewidth.FillRight(text.Printable(heading), len(indent)+labelWidth) + gutter
		if p.Width > 0 && width(label+drawing.Text) > p.Width {
			p.Section(heading)
			return
		}
		p.Gap()
		p.line(p.paint(Strong, label) + p.paint(drawing.Tone, text.Printable(drawing.Text)))
	}
}
