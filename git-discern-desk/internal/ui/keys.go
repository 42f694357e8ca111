package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
)

func (m *Model) press(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	switch {
	case key == "ctrl+z" && m.CanSuspend:
		return tea.Suspend
	case m.isTooSmall():
		// No key may act on what cannot be seen. A command under way is a reason to stay.
		if (key == "q" || key == "ctrl+c" || key == "esc") && len(m.Runs.underWay()) == 0 {
			return tea.Quit
		}
		return nil
	case m.dialog != nil && (key == "ctrl+c" || key == "esc"):
		m.closeDialog()
		return nil
	case m.dialog != nil:
		return m.dialog.press(m, msg)
	case key == "ctrl+c":
		return m.quit()
	case m.list.filtering:
		return m.pressInFilter(msg)
	case m.details.zoomed && m.pressInZoom(key) || m.move(key):
		return nil
	}
	m.notice = screen.Cell{}
	switch key {
	case "esc":
		m.list.clearFilter()
	case "/":
		m.list.filtering, m.details.zoomed = true, false
	case "space":
		m.details.zoomed = !m.details.zoomed
	case "r":
		m.Feed.Refresh()
		m.details.version = ""
	case "o":
		m.showOutput(m.Runs.latest()...)
	case "?":
		m.dialog = newKeysPage()
	case "q":
		return m.quit()
	default:
		return m.act(key)
	}
	return nil
}

// move handles the keys that change what is shown, and nothing else.
func (m *Model) move(key string) bool {
	switch key {
	case "[":
		m.details.turn(-1)
	case "]":
		m.details.turn(1)
	case "pgup", "pgdown", "ctrl+u", "ctrl+d", "{", "}":
		m.details.pager.Scroll(key)
	default:
		return m.list.move(key)
	}
	return true
}

func (m *Model) pressInZoom(key string) bool {
	switch key {
	case "esc", "q":
		m.details.zoomed = false
	case "left":
		m.details.turn(-1)
	case "right":
		m.details.turn(1)
	default:
		return m.details.pager.Scroll(key)
	}
	return true
}

func (m *Model) pressInFilter(msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case m.Pick && key == "enter":
		return m.pick()
	case m.Pick && key == "esc":
		return tea.Quit
	case m.Pick && key == "tab":
		m.details.turn(1)
	case key == "enter":
		m.list.filtering = false
	case key == "esc":
		m.list.clearFilter()
	case slices.Contains([]string{"up", "down", "ctrl+n", "ctrl+p", "pgup", "pgdown"}, key):
		m.move(key)
	default:
		m.list.editFilter(msg)
	}
	return nil
}

// pick waits for the list if that has not come yet, so that a name and Enter can be typed ahead.
func (m *Model) pick() tea.Cmd {
	m.pickPending = m.fleet == nil
	if t := m.list.selected(); t != nil {
		m.Picked = t.Path
		return tea.Quit
	}
	return nil
}

// paste goes only into a line of text. Anywhere else its letters must not act as keys.
func (m *Model) paste(msg tea.PasteMsg) tea.Cmd {
	if editor, ok := m.dialog.(interface{ edit(tea.Msg) }); ok {
		editor.edit(msg)
	} else if m.dialog == nil && m.list.filtering {
		m.list.editFilter(msg)
	}
	return nil
}

func (m *Model) act(key string) tea.Cmd {
	if !m.isRead {
		m.notice = screen.Toned(page.Dim, "Nothing can be done until the tasks are read.")
		return nil
	}
	switch desk := m.desk(); key {
	case "enter":
		return m.begin(desk.Next().Plan(desk))
	case ".", "right", ":", "ctrl+k":
		return m.take(desk.Menu())
	default:
		if i := slices.IndexFunc(action.Catalog, func(a action.Action) bool { return a.Key == key }); i >= 0 {
			return m.begin(action.Catalog[i].Plan(desk))
		}
	}
	return nil
}

// keyHints are for the last row, the most useful first.
func (m *Model) keyHints() []string {
	switch {
	case m.dialog != nil:
		return m.dialog.keyHints()
	case m.Pick:
		return []string{"enter choose", "esc cancel", "↑↓ move", "tab next tab", "type to filter"}
	case m.list.filtering:
		return []string{"enter keep the filter", "esc clear it", "↑↓ move"}
	case !m.isRead:
		return []string{"q quit"}
	}
	desk := m.desk()
	next := desk.Next().Name
	readsDiff := m.details.zoomed && m.details.tab == detail.Diff
	var hints []string
	if next != "diff" || !readsDiff {
		hints = append(hints, "enter "+next)
	}
	useful := []string{"land"}
	if !m.details.zoomed {
		useful = append(useful, "diff", "agent", "shell", "new")
	}
	if !m.details.zoomed && len(m.fleet.Queue) > 1 {
		useful = append(useful, "land all")
	}
	for _, a := range action.Catalog {
		if slices.Contains(useful, a.Name) && a.Name != next && a.Obstacle(desk) == "" {
			hints = append(hints, a.Key+" "+a.Name)
		}
	}
	switch {
	case readsDiff:
		return append(hints, "esc back", "↑↓ scroll", "{} files", "←→ tabs", ". more")
	case m.details.zoomed:
		return append(hints, "esc back", "↑↓ scroll", "←→ tabs", ". more")
	}
	return append(hints, "[] tabs", ". more")
}

func newKeysPage() dialog {
	keys := [][2]string{
		{"enter", "Do the task's next action"},
		{". :", "List and search every action"},
		{"↑↓ j k", "Move; also Home and End"},
		{"tab 1-8", "Go to the next group, or to that one"},
		{"/", "Filter by title, branch, state or pull request"},
		{"[ ]", "Show the tab before, or after"},
		{"space", "Give the details the whole screen"},
		{"pgup pgdn", "Scroll the details; { and } go by file"},
		{"o", "Show the output of what you ran"},
		{"r", "Read everything again"},
		{"esc q", "Go back; quit"},
	}
	for _, a := range action.Catalog {
		if a.Key != "" {
			keys = append(keys, [2]string{a.Key, a.Label})
		}
	}
	var lines screen.Lines
	for _, key := range keys {
		lines.Item(screen.Toned(page.Accent, key[0]+strings.Repeat(" ", 11-len([]rune(key[0])))), page.Normal, key[1])
	}
	shown := &textPage{title: "Keys"}
	shown.pager.Set(lines)
	return shown
}
