package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// stepMsg is the outcome of a plan. It is dropped if the user no longer waits for it.
type stepMsg struct {
	awaitedBy dialog
	step      action.Step
}

// quitStep is the yes to quitting while commands are under way.
type quitStep struct{}

// begin swallows keys until the plan has a step, so that none that was typed ahead answers a question unseen.
func (m *Model) begin(plan action.Plan) tea.Cmd {
	ctx, cancel := context.WithCancel(m.ctx)
	wait := &waiting{cancel: cancel}
	m.dialog = wait
	return func() tea.Msg {
		defer cancel()
		return stepMsg{wait, plan(ctx)}
	}
}

func (m *Model) closeDialog() {
	if wait, ok := m.dialog.(*waiting); ok {
		wait.cancel()
	}
	if q, ok := m.dialog.(*question); ok && q.peeking {
		q.peeking = false
		return
	}
	m.dialog = nil
}

func (m *Model) take(step action.Step) tea.Cmd {
	m.dialog = nil
	switch step := step.(type) {
	case action.Question:
		m.dialog = newQuestion(step)
	case action.Form:
		m.dialog = newForm(step)
	case action.Menu:
		m.dialog = newMenu(step)
	case action.Refusal:
		m.showOutput(&verbs.Run{Title: step.Title, Answer: &step.Answer})
	case action.Notice:
		m.notice = screen.Toned(page.Warn, string(step))
	case action.Show:
		m.details.tab, m.details.zoomed = detail.Tab(step), true
	case action.Background:
		m.notice, m.details.zoomed = screen.Cell{}, false
		if step.Then != nil {
			m.dialog = &waiting{cancel: func() {}, holdsRun: true}
		}
		return m.Runs.start(step)
	case action.Foreground:
		return m.Runs.handOver(step)
	case quitStep:
		return tea.Quit
	default:
		panic(fmt.Sprintf("the desk has no step %T", step))
	}
	return nil
}

func (m *Model) ended(msg endedMsg) tea.Cmd {
	run, rest := msg.run, msg.rest
	run.Answer = &msg.answer
	// This makes status check at once, so that the next key meets what the run has done.
	if t := m.list.selected(); t != nil {
		m.Feed.WatchClosely(t.Path)
	}
	wait, _ := m.dialog.(*waiting)
	isAwaited := rest.Then != nil && wait != nil && wait.holdsRun
	switch message := strings.TrimSpace(msg.answer.Message); {
	case !msg.answer.OK && run.Command == nil:
		m.notice = screen.Toned(page.Bad, "✗ "+run.Line+": "+message)
		return nil
	case !msg.answer.OK:
		if isAwaited {
			m.dialog = nil
		}
		m.notice = screen.Toned(page.Bad, "✗ "+run.Title+" (o shows why): "+message)
		return nil
	case len(rest.Commands) > 0:
		return m.Runs.start(rest)
	case run.Command != nil:
		m.notice = screen.Toned(page.Good, "✓ "+cmp.Or(message, run.Title))
		if len(msg.answer.Warnings) > 0 {
			m.notice = screen.Toned(page.Warn, "! "+run.Title+" (o shows more): "+msg.answer.Warnings[0])
		}
	}
	m.selectNew(run)
	switch {
	case isAwaited:
		return m.begin(rest.Then)
	case rest.ShowOutcome && m.dialog == nil && !m.list.filtering:
		m.showOutput(run)
	}
	return nil
}

// selectNew moves the cursor to a task that was started or restored, unless the user is busy with another.
func (m *Model) selectNew(run *verbs.Run) {
	var made struct {
		Path string `json:"path"`
	}
	makesTask := len(run.Command) > 1 && (run.Command[1] == "start" || run.Command[1] == "restore")
	if makesTask && m.dialog == nil && !m.list.filtering && !m.details.zoomed && run.Answer.Decode(&made) == nil {
		m.list.wanted = made.Path
		m.list.rebuild()
	}
}

func (m *Model) quit() tea.Cmd {
	underWay := m.Runs.underWay()
	if len(underWay) == 0 {
		return tea.Quit
	}
	q := action.Question{
		Title: "Stop " + text.Count(len(underWay), "command") + ", and quit?",
		Yes:   func(context.Context) action.Step { return quitStep{} },
	}
	for _, run := range underWay {
		q.Lines.Add(page.Normal, run.Title)
	}
	q.Lines.Gap()
	q.Lines.Add(page.Dim, "Each is asked to stop as by Ctrl-C, and may tidy up first.")
	return m.take(q)
}
