package page

import (
	"strings"

	"github.com/mattn/go-runewidth"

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
