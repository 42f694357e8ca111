package ui

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
)

// question takes only y for a yes, or the text that it names. Enter is no.
type question struct {
	action.Question
	pager screen.Pager
	typed textinput.Model
	// peeking is true while the task's diff is shown in its place.
	peeking bool
}

func newQuestion(step action.Question) *question {
	q := &question{Question: step, typed: newInput("> ", "")}
	lines := slices.Clone(step.Lines)
	if step.Command != "" {
		lines.Gap()
		lines.Item(screen.Toned(page.Dim, "$ "), page.Dim, step.Command)
	}
	q.pager.Set(lines)
	return q
}

// canPeek is false once the task has gone, and the cursor has moved on to another.
func (q *question) canPeek(m *Model) bool {
	selected := m.list.selected()
	return q.Typed == "" && selected != nil && selected.Key == q.Task
}

func (q *question) press(m *Model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case q.peeking && slices.Contains([]string{"v", "q", "enter"}, key):
		q.peeking = false
	case q.peeking:
		m.details.pager.Scroll(key)
	case q.Typed != "" && key == "enter" && q.typed.Value() == q.Typed, q.Typed == "" && (key == "y" || key == "Y"):
		return m.begin(q.Yes)
	case key == "enter" || q.Typed == "" && (key == "n" || key == "N" || key == "q"):
		m.dialog, m.notice = nil, screen.Toned(page.Dim, "Nothing was done.")
	case q.Typed != "" && !slices.Contains([]string{"up", "down", "pgup", "pgdown"}, key):
		q.edit(msg)
	case key == "v" && q.canPeek(m):
		q.peeking, m.details.tab = true, detail.Diff
	default:
		q.pager.Scroll(key)
	}
	return nil
}

func (q *question) edit(msg tea.Msg) {
	if q.Typed != "" {
		q.typed, _ = q.typed.Update(msg)
	}
}

func (q *question) view(m *Model, width, height int) []string {
	if !q.canPeek(m) {
		q.peeking = false
	}
	if q.peeking {
		return m.details.view(m.fleet, m.list.selected(), width, height, time.Now())
	}
	prompt := []string{screen.Row(width), screen.Row(width, screen.Toned(page.Strong, "Go ahead? [y/N]"))}
	if q.Typed != "" {
		lines := screen.Lines{{}, {Cell: screen.Toned(page.Warn, "To go ahead, type "+q.Typed)}}
		prompt = append(lines.Wrap(width).Rows(width), inputRow(&q.typed, width))
	}
	body := q.pager.View(width, height-2-len(prompt))
	return slices.Concat(titleRows(q.Title, width, q.pager.Position()), body, prompt)
}

func (q *question) keyHints() []string {
	switch {
	case q.peeking:
		return []string{"↑↓ scroll", "{} files", "esc back to the question"}
	case q.Typed != "":
		return []string{"enter go ahead, if the name is right", "esc no"}
	case q.Task != "":
		return []string{"y yes", "enter no", "v diff", "↑↓ scroll"}
	}
	return []string{"y yes", "enter no", "↑↓ scroll"}
}
