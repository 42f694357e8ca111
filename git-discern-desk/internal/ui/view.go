package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

const (
	leastWidth, leastHeight = 60, 15
	// Below this width the details stand under the list.
	sideBySideWidth = 80
)

// View implements tea.Model.
func (m *Model) View() tea.View {
	view := tea.NewView(strings.Join(m.rows(time.Now()), "\n"))
	view.AltScreen = true
	return view
}

// isTooSmall is false until the size is known, which may be after the first key.
func (m *Model) isTooSmall() bool {
	return m.width > 0 && (m.width < leastWidth || m.height < leastHeight)
}

func (m *Model) rows(now time.Time) []string {
	if m.width == 0 || m.isTooSmall() {
		var lines screen.Lines
		lines.Add(page.Normal, fmt.Sprintf("The desk needs %d×%d or more.", leastWidth, leastHeight))
		return screen.Fill(lines.Wrap(m.width).Rows(m.width), m.width, m.height)
	}
	foot := append(m.noticeRows(now), m.hintRow())
	height := m.height - 1 - len(foot)
	var body []string
	if m.dialog != nil {
		body = m.dialog.view(m, m.width, height)
	}
	if body == nil {
		body = m.body(height, now)
	}
	return slices.Concat([]string{m.header()}, screen.Fill(body, m.width, height), foot)
}

func (m *Model) body(height int, now time.Time) []string {
	selected := m.list.selected()
	switch {
	case m.details.zoomed && selected != nil:
		return m.details.view(m.fleet, selected, m.width, height, now)
	case m.width < sideBySideWidth:
		above := m.listRows(m.width, height/2, now)
		rule := screen.Row(m.width, screen.Toned(page.Dim, strings.Repeat("─", m.width)))
		below := m.details.view(m.fleet, selected, m.width, height-len(above)-1, now)
		return slices.Concat(above, []string{rule}, below)
	}
	listWidth := min(m.width*42/100, 56)
	rows := screen.Fill(m.listRows(listWidth, height, now), listWidth, height)
	for i, right := range m.details.view(m.fleet, selected, m.width-listWidth-3, height, now) {
		rows[i] += screen.Row(3, screen.Toned(page.Dim, " │ ")) + right
	}
	return rows
}

func (m *Model) listRows(width, height int, now time.Time) []string {
	var lines screen.Lines
	switch {
	case m.fleet == nil:
		lines.Add(page.Dim, "Reading…")
	case len(m.list.rows) == 0 && m.list.filter.Value() != "":
		lines.Add(page.Dim, "No task fits the filter.")
	case len(m.list.rows) == 0 && m.Pick:
		lines.Add(page.Dim, "There is no checkout to go to.")
	case m.isRead && !m.Pick && len(m.fleet.Worktrees()) == 0:
		lines.Add(page.Normal, "No task has a worktree. Press n to start one, or run git discern start NAME.")
		lines.Gap()
	}
	rows := lines.Wrap(width).Rows(width)
	return append(rows, m.list.view(width, height-len(rows), m.Runs, now)...)
}

func (m *Model) header() string {
	left := []screen.Cell{screen.Toned(page.Strong, "git discern")}
	add := func(tone page.Tone, words string) {
		left = append(left, screen.Toned(page.Dim, " · "), screen.Toned(tone, words))
	}
	if m.fleet != nil {
		left[0].Text = m.fleet.Project
	}
	if m.offline != nil {
		add(page.Bad, "offline")
	}
	if f := m.fleet; m.isRead {
		add(page.Normal, f.Trunk)
		add(page.Normal, text.Count(len(f.Worktrees()), "task"))
		if n := f.NeedOwner(); n == 1 {
			add(page.Warn, "1 needs you")
		} else if n > 1 {
			add(page.Warn, fmt.Sprintf("%d need you", n))
		}
		if len(f.Attention) > 0 {
			add(page.Warn, text.Count(len(f.Attention), "notice")+" (8)")
		}
		if f.ReleaseReminder {
			add(page.Dim, "check for updates (U)")
		}
	}
	switch room := m.width / 3; {
	case m.list.filtering:
		return screen.Row(m.width-room-1, left...) + " " + inputRow(&m.list.filter, room)
	case m.list.filter.Value() != "":
		return screen.Spread(m.width, left, []screen.Cell{screen.Toned(page.Accent, " /"+m.list.filter.Value())})
	}
	help := []screen.Cell{screen.Toned(page.Dim, "  / filter  ? keys")}
	if screen.Width(left...)+screen.Width(help...) > m.width {
		help = nil
	}
	return screen.Spread(m.width, left, help)
}

// noticeRows are at least one, so that the panes seldom change their height.
func (m *Model) noticeRows(now time.Time) []string {
	const mostRuns, mostRows = 3, 2
	var rows []string
	underWay := m.Runs.underWay()
	for _, run := range underWay[max(0, len(underWay)-mostRuns):] {
		title := screen.Toned(page.Accent, "● "+screen.Join(run.Title, text.Duration(now.Sub(run.Started))))
		rows = append(rows, screen.Row(m.width, title, screen.Toned(page.Dim, "  "+text.AsShown(run.Log.Latest()))))
	}
	notice := m.notice
	if m.offline != nil {
		notice = screen.Toned(page.Bad, "Status failed, and is tried again: "+m.offline.Error())
	}
	if m.dialog == nil && notice.Text != "" {
		var lines screen.Lines
		lines.Add(notice.Tone, screen.Join(strings.Split(notice.Text, "\n")...))
		wrapped := lines.Wrap(m.width).Rows(m.width)
		rows = append(rows, wrapped[:min(len(wrapped), mostRows)]...)
	}
	return screen.Fill(rows, m.width, max(1, len(rows)))
}

// hintRow drops hints before the last until the rest fit.
func (m *Model) hintRow() string {
	hints := m.keyHints()
	for len(hints) > 2 && screen.Width(screen.Cell{Text: screen.Join(hints...)}) > m.width {
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	var cells []screen.Cell
	for i, hint := range hints {
		key, meaning, _ := strings.Cut(hint, " ")
		if i < len(hints)-1 {
			meaning += " ·"
		}
		cells = append(cells, screen.Toned(page.Strong, key), screen.Toned(page.Dim, " "+meaning+" "))
	}
	last := &cells[len(cells)-1]
	last.Text = strings.TrimSuffix(last.Text, " ")
	return screen.Row(m.width, cells...)
}
