// Package ui is the desk's screen: a list beside the details of its selected task, and over both at most one dialog.
package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/page"
)

// Options are what the screen needs of the world.
type Options struct {
	Runner verbs.Runner
	Feed   *fleet.Feed
	Runs   *Runs
	// Names lists the checkouts sooner than the feed can.
	Names func() (*fleet.Fleet, error)
	// Tip is called once, with the first snapshot. It is nil for no tip.
	Tip    func(*fleet.Fleet) string
	Agents []string
	// Here is the path of the checkout that the user came from.
	Here string
	// Pick turns every action off. Typing then filters, and Enter chooses.
	Pick bool
	// CanSuspend is true if there is a shell to bring the desk back after Ctrl-Z.
	CanSuspend bool
}

// Model is the state of the screen.
type Model struct {
	Options
	// Picked is the path that the user chose, if any.
	Picked string

	ctx           context.Context
	width, height int
	// fleet is nil until something is known, and isRead true once that is a snapshot of status.
	fleet  *fleet.Fleet
	isRead bool
	// offline says why the snapshot may be out of date.
	offline error

	list    list
	details details
	dialog  dialog
	notice  screen.Cell
	// pickPending is true if Enter came before the list.
	pickPending bool
	// tickingFast is true while a fast tick is on its way.
	tickingFast bool
}

// New is a screen whose looks end with ctx.
func New(ctx context.Context, options Options) *Model {
	m := &Model{Options: options, ctx: ctx}
	m.list.filter = newInput("/", "")
	m.list.filtering = options.Pick
	return m
}

type (
	namesMsg struct{ fleet *fleet.Fleet }
	// A slow tick keeps ages right, and a fast one the clock and the output of what runs.
	tickMsg struct{ fast bool }
)

const (
	fastTick = 500 * time.Millisecond
	slowTick = 30 * time.Second
)

func tick(period time.Duration) tea.Cmd {
	return tea.Tick(period, func(time.Time) tea.Msg { return tickMsg{fast: period == fastTick} })
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd {
	names := func() tea.Msg {
		// Status says why, if the checkouts cannot be listed.
		found, _ := m.Names()
		return namesMsg{found}
	}
	return tea.Batch(m.awaitUpdate, names, tick(slowTick))
}

func (m *Model) awaitUpdate() tea.Msg { return <-m.Feed.Updates }

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	if m.pickPending && m.fleet != nil {
		cmd = tea.Batch(cmd, m.pick())
	}
	return m, tea.Batch(cmd, m.followSelection(), m.keepTicking())
}

func (m *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.paste(msg)
	case namesMsg:
		if m.fleet == nil && len(msg.fleet.Sections[0].Tasks) > 0 {
			m.show(msg.fleet)
		}
	case fleet.Update:
		m.receive(msg)
		return m.awaitUpdate
	case tickMsg:
		if !msg.fast {
			return tick(slowTick)
		}
		m.tickingFast = false
	case loadMsg:
		return m.load(msg)
	case loadedMsg:
		return m.loaded(msg)
	case stepMsg:
		if m.dialog == msg.awaitedBy {
			return m.take(msg.step)
		}
	case endedMsg:
		return m.ended(msg)
	}
	return nil
}

func (m *Model) receive(update fleet.Update) {
	if m.offline = update.Err; update.Err != nil {
		return
	}
	m.show(update.Fleet)
	if !m.isRead && m.Tip != nil {
		m.notice = screen.Toned(page.Dim, "Tip: "+m.Tip(update.Fleet))
	}
	m.isRead = true
}

func (m *Model) show(f *fleet.Fleet) {
	wasEmpty := m.fleet == nil
	m.fleet = f
	m.list.set(f, m.Pick)
	switch {
	case wasEmpty && m.list.moved:
		m.list.selectBestFit()
	case !m.isRead && !m.list.moved:
		// From a task, the desk opens on that task. Whoever picks wants to go elsewhere.
		m.list.selectFirst(func(t *fleet.Task) bool { return !m.Pick && t.Path == m.Here && t.Kind == fleet.Worktree })
	}
}

func (m *Model) keepTicking() tea.Cmd {
	if m.tickingFast || len(m.Runs.underWay()) == 0 && !m.list.hasRunning {
		return nil
	}
	m.tickingFast = true
	return tick(fastTick)
}

func (m *Model) desk() action.Desk {
	return action.Desk{Runner: m.Runner, Agents: m.Agents, Fleet: m.fleet, Task: m.list.selected()}
}
