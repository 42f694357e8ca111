package ui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
)

// details is the pane of the selected task.
type details struct {
	tab    detail.Tab
	zoomed bool
	pager  screen.Pager
	// diffOptions are those of a question, while that shows the diff.
	diffOptions []string

	// subject is what content is about, and version the state of the task for which it was last asked for.
	subject subject
	version string
	content *detail.Content
	// request numbers the loads, so that the answer to an earlier one is dropped. cancel ends the latest.
	request int
	cancel  context.CancelFunc
}

type subject struct {
	task, diffOptions string
	tab               detail.Tab
}

type (
	loadMsg   struct{ request int }
	loadedMsg struct {
		request int
		content detail.Content
	}
)

const (
	// rest is how long the cursor must stay on a task before a verb is run for it.
	rest = 120 * time.Millisecond
	// livePause comes between two reads of output that may grow.
	livePause = time.Second
)

func (d *details) turn(step int) {
	count := len(detail.TabNames)
	d.tab = detail.Tab((int(d.tab) + step + count) % count)
}

// followSelection asks for the content of another task or tab, or of a task that has changed.
func (m *Model) followSelection() tea.Cmd {
	d, t := &m.details, m.list.selected()
	if t == nil {
		return nil
	}
	d.diffOptions = nil
	if q, ok := m.dialog.(*question); ok && q.peeking {
		d.diffOptions = q.DiffOptions
	}
	now, version := subject{t.Key, strings.Join(d.diffOptions, " "), d.tab}, detail.Version(t)
	switch {
	case now != d.subject:
		m.Feed.WatchClosely(t.Path)
		d.subject, d.content, d.pager = now, nil, screen.Pager{Tail: d.tab.IsOutput()}
	case version == d.version || d.cancel != nil:
		// A load that is under way may finish, or a task that keeps changing would never be shown.
		return nil
	}
	d.version = version
	return d.loadAfter(rest)
}

func (d *details) loadAfter(pause time.Duration) tea.Cmd {
	if d.cancel != nil {
		d.cancel()
	}
	d.request, d.cancel = d.request+1, nil
	msg := loadMsg{d.request}
	return tea.Tick(pause, func(time.Time) tea.Msg { return msg })
}

func (m *Model) load(msg loadMsg) tea.Cmd {
	t, tab, diffOptions := m.list.selected(), m.details.tab, m.details.diffOptions
	if msg.request != m.details.request || t == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.details.cancel = cancel
	return func() tea.Msg {
		defer cancel()
		return loadedMsg{msg.request, detail.Load(ctx, m.Runner, t, tab, diffOptions)}
	}
}

func (m *Model) loaded(msg loadedMsg) tea.Cmd {
	d := &m.details
	if msg.request != d.request {
		return nil
	}
	d.content, d.cancel = &msg.content, nil
	d.pager.Set(msg.content.Lines)
	if msg.content.Live {
		return d.loadAfter(livePause)
	}
	return nil
}

func (d *details) view(f *fleet.Fleet, t *fleet.Task, width, height int, now time.Time) []string {
	if t == nil {
		return screen.Fill(nil, width, height)
	}
	title, branch := screen.Toned(page.Strong, t.Title()), screen.Toned(page.Dim, "  "+t.Branch)
	if screen.Width(title, branch) > width || t.Branch == t.Title() {
		branch.Text = ""
	}
	head := []string{
		screen.Spread(width, []screen.Cell{title}, []screen.Cell{branch}),
		screen.Row(width, screen.Toned(detail.Mark(t).Tone, detail.Headline(t, now))),
	}
	for _, server := range t.Servers {
		if server.URL != "" && len(head) < height/4 {
			head = append(head, screen.Row(width, screen.Cell{Text: server.URL}))
		}
	}
	switch {
	case d.tab == detail.Overview:
		lines := detail.Facts(f, t, now)
		if d.content != nil {
			lines.Gap()
			lines = append(lines, d.content.Lines...)
		}
		d.pager.Set(lines)
	case d.content == nil:
		d.pager.Set(screen.Lines{{Cell: screen.Toned(page.Dim, "Reading…")}})
	}
	body := d.pager.View(width, height-len(head)-1)
	return screen.Fill(slices.Concat(head, []string{d.tabs(width)}, body), width, height)
}

// tabs marks the open one with brackets, which need no colour.
func (d *details) tabs(width int) string {
	var cells []screen.Cell
	for tab, name := range detail.TabNames {
		if detail.Tab(tab) == d.tab {
			cells = append(cells, screen.Toned(page.Accent+";"+page.Strong, "["+name+"]"))
		} else {
			cells = append(cells, screen.Toned(page.Dim, " "+name+" "))
		}
	}
	position := screen.Toned(page.Dim, d.pager.Position())
	if screen.Width(cells...)+screen.Width(position) > width {
		position.Text = ""
	}
	return screen.Spread(width, cells, []screen.Cell{position})
}
