package page

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"git-discern/lib/text"
)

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
