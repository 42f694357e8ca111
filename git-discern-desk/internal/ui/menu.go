package ui

import (
	"fmt"
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
)

// menu is a list that typing narrows.
type menu struct {
	action.Menu
	search textinput.Model
	found  []action.Option
	cursor int
}

func newMenu(step action.Menu) *menu {
	return &menu{Menu: step, search: newInput("> ", ""), found: step.Options}
}

func (u *menu) press(m *Model, key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "down", "tab", "ctrl+n":
		u.cursor = max(0, min(u.cursor+1, len(u.found)-1))
	case "up", "shift+tab", "ctrl+p":
		u.cursor = max(0, u.cursor-1)
	case "enter":
		if len(u.found) > 0 && u.found[u.cursor].Plan != nil {
			return m.begin(u.found[u.cursor].Plan)
		}
	default:
		u.edit(key)
	}
	return nil
}

func (u *menu) edit(msg tea.Msg) {
	before := u.search.Value()
	if u.search, _ = u.search.Update(msg); u.search.Value() != before {
		misses := func(option action.Option) bool { return !matches(u.search.Value(), option.Label) }
		u.found, u.cursor = slices.DeleteFunc(slices.Clone(u.Options), misses), 0
	}
}

func (u *menu) view(_ *Model, width, height int) []string {
	rows := append(titleRows(u.Title, width, ""), inputRow(&u.search, width))
	room := height - len(rows)
	top := max(0, u.cursor-room+1)
	for i, option := range u.found[top:min(len(u.found), top+room)] {
		cursor, label := "  ", screen.Cell{Text: option.Label}
		if option.Plan == nil {
			label.Tone = page.Dim
		}
		if top+i == u.cursor {
			cursor, label.Tone = "▸ ", screen.Selected
		}
		note := screen.Cell{}
		if option.Note != "" {
			note = screen.Toned(page.Dim, " · "+option.Note)
		}
		key := screen.Toned(page.Accent, fmt.Sprintf("%s%-2s ", cursor, option.Key))
		rows = append(rows, screen.Row(width, key, label, note))
	}
	if len(u.found) == 0 {
		rows = append(rows, screen.Row(width, screen.Toned(page.Dim, "  Nothing fits.")))
	}
	return rows
}

func (*menu) keyHints() []string {
	return []string{"enter choose", "↑↓ move", "type to search", "esc back"}
}
