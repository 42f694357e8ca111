package ui

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// dialog takes the keys and the body of the screen, until Esc or one of its own keys ends it.
type dialog interface {
	press(m *Model, key tea.KeyPressMsg) tea.Cmd
	// view may return nil, to leave the body as it is.
	view(m *Model, width, height int) []string
	keyHints() []string
}

func titleRows(title string, width int, right string) []string {
	return []string{screen.Row(width), screen.Spread(width,
		[]screen.Cell{screen.Toned(page.Strong, title)}, []screen.Cell{screen.Toned(page.Dim, right)})}
}

// waiting stands in for the dialog that a plan will bring.
type waiting struct {
	cancel context.CancelFunc
	// holdsRun is true if commands must end before the plan can begin.
	holdsRun bool
}

func (*waiting) press(*Model, tea.KeyPressMsg) tea.Cmd { return nil }
func (*waiting) view(*Model, int, int) []string        { return nil }
func (*waiting) keyHints() []string                    { return []string{"… looking", "esc cancel"} }

// textPage is for reading.
type textPage struct {
	title string
	pager screen.Pager
}

func (p *textPage) press(m *Model, key tea.KeyPressMsg) tea.Cmd {
	if !p.pager.Scroll(key.String()) && slices.Contains([]string{"q", "enter", "?", "o"}, key.String()) {
		m.closeDialog()
	}
	return nil
}

func (p *textPage) view(_ *Model, width, height int) []string {
	body := p.pager.View(width, height-2)
	return append(titleRows(p.title, width, p.pager.Position()), body...)
}

func (*textPage) keyHints() []string { return []string{"↑↓ scroll", "esc back"} }

func newInput(prompt, value string) textinput.Model {
	input := textinput.New()
	input.Prompt = prompt
	// The zero styles leave the terminal's own colours, and a cursor that does not blink costs no time.
	input.SetStyles(textinput.Styles{})
	// The terminal pastes. This key would run a program to read the clipboard.
	input.KeyMap.Paste.SetEnabled(false)
	input.SetValue(text.Printable(value))
	input.Focus()
	return input
}

func inputRow(input *textinput.Model, width int) string {
	input.SetWidth(width - ansi.StringWidthWc(input.Prompt) - 1)
	// This scrolls the text to the cursor, at the new width.
	input.SetCursor(input.Position())
	shown := ansi.TruncateWc(input.View(), width, "")
	return shown + screen.Row(width-ansi.StringWidthWc(shown))
}

// form asks for a line of text for each field.
type form struct {
	action.Form
	inputs  []textinput.Model
	current int
}

func newForm(step action.Form) *form {
	f := &form{Form: step}
	for _, field := range step.Fields {
		f.inputs = append(f.inputs, newInput(field.Label+": ", field.Value))
	}
	return f
}

func (f *form) press(m *Model, key tea.KeyPressMsg) tea.Cmd {
	var values []string
	for _, input := range f.inputs {
		values = append(values, strings.TrimSpace(input.Value()))
	}
	switch last := len(f.inputs) - 1; key.String() {
	case "tab", "down":
		f.current = (f.current + 1) % len(f.inputs)
	case "shift+tab", "up":
		f.current = (f.current + last) % len(f.inputs)
	case "enter":
		switch {
		case values[0] == "":
			f.current = 0
		case f.current < last:
			f.current++
		default:
			return m.begin(f.Then(values))
		}
	default:
		f.edit(key)
	}
	return nil
}

func (f *form) edit(msg tea.Msg) {
	f.inputs[f.current].Focus()
	f.inputs[f.current], _ = f.inputs[f.current].Update(msg)
}

func (f *form) view(_ *Model, width, _ int) []string {
	rows := titleRows(f.Title, width, "")
	for i := range f.inputs {
		f.inputs[i].Blur()
		f.inputs[f.current].Focus()
		rows = append(rows, screen.Row(width), inputRow(&f.inputs[i], width))
		if help := f.Fields[i].Help; help != "" {
			rows = append(rows, screen.Row(width, screen.Toned(page.Dim, help)))
		}
	}
	return rows
}

func (f *form) keyHints() []string {
	if f.current < len(f.inputs)-1 {
		return []string{"enter next field", "esc cancel"}
	}
	return []string{"enter go ahead", "esc cancel"}
}
