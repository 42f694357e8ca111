package ui

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
)

// list is the tasks that pass the filter, under their headings.
type list struct {
	sections []fleet.Section
	// onlyFolders leaves out the rows that have nowhere to go to.
	onlyFolders bool
	filter      textinput.Model
	filtering   bool

	rows []row
	// cursor is the place in rows of the selected task, if there is any. top is the first that is shown.
	cursor, top int
	// moved is true once the user has chosen a task. wanted is the key of one to select as soon as it appears.
	moved      bool
	wanted     string
	hasRunning bool
}

// row is a task, or with none the heading of its section.
type row struct {
	section int
	task    *fleet.Task
}

func (l *list) set(f *fleet.Fleet, onlyFolders bool) {
	l.sections, l.onlyFolders = f.Sections, onlyFolders
	l.hasRunning = len(f.Select(func(t *fleet.Task) bool { return t.Running != nil })) > 0
	l.rebuild()
}

// rebuild keeps the cursor on its task, wherever that has moved, and else where it was.
func (l *list) rebuild() {
	before := l.selected()
	l.rows = nil
	for i, section := range l.sections {
		heading := []row{{section: i}}
		for _, t := range section.Tasks {
			if matches(l.filter.Value(), searchable(t)) && (!l.onlyFolders || t.HasFolder()) {
				l.rows, heading = append(append(l.rows, heading...), row{i, t}), nil
			}
		}
	}
	if l.goTo(func(r row) bool { return r.task.Key == l.wanted }) {
		l.wanted = ""
	} else if before == nil || !l.goTo(func(r row) bool { return r.task.Key == before.Key }) {
		l.cursor = max(0, min(l.cursor, len(l.rows)-1)-1)
		l.step(1)
	}
}

func searchable(t *fleet.Task) string {
	words := []string{t.Title(), t.Branch, t.State}
	if t.PullRequest != nil {
		words = append(words, "#"+strconv.Itoa(t.PullRequest.Number))
	}
	return strings.Join(words, " ")
}

// matches reports whether each word of the query is somewhere in words, in any case.
func matches(query, words string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(strings.ToLower(words), word) {
			return false
		}
	}
	return true
}

func (l *list) editFilter(msg tea.Msg) {
	before := l.filter.Value()
	if l.filter, _ = l.filter.Update(msg); l.filter.Value() != before {
		l.moved = true
		l.rebuild()
		l.selectBestFit()
	}
}

// selectBestFit takes a title that fits the filter as more likely meant than a branch or a state that does.
func (l *list) selectBestFit() {
	l.selectFirst(func(t *fleet.Task) bool { return matches(l.filter.Value(), t.Title()) })
}

func (l *list) clearFilter() {
	l.filtering = false
	l.filter.Reset()
	l.rebuild()
}

func (l *list) selected() *fleet.Task {
	if l.cursor >= len(l.rows) {
		return nil
	}
	return l.rows[l.cursor].task
}

// goTo selects the first task that is wanted, and reports whether there is one.
func (l *list) goTo(wanted func(row) bool) bool {
	i := slices.IndexFunc(l.rows, func(r row) bool { return r.task != nil && wanted(r) })
	if i >= 0 {
		l.cursor = i
	}
	return i >= 0
}

// selectFirst falls back on the first task of all.
func (l *list) selectFirst(wanted func(*fleet.Task) bool) {
	if !l.goTo(func(r row) bool { return wanted(r.task) }) {
		l.goTo(func(row) bool { return true })
	}
}

func (l *list) step(direction int) {
	for i := l.cursor + direction; i >= 0 && i < len(l.rows); i += direction {
		if l.rows[i].task != nil {
			l.cursor = i
			return
		}
	}
}

// move reports whether the key is one that moves the cursor.
func (l *list) move(key string) bool {
	if len(l.rows) == 0 {
		return false
	}
	inSection := func(section int) bool { return l.goTo(func(r row) bool { return r.section == section }) }
	switch number, err := strconv.Atoi(key); {
	case key == "down" || key == "j" || key == "ctrl+n":
		l.step(1)
	case key == "up" || key == "k" || key == "ctrl+p":
		l.step(-1)
	case key == "home":
		l.cursor = 1
	case key == "end":
		l.cursor = len(l.rows) - 1
	case key == "tab" || key == "shift+tab":
		count, stride := len(l.sections), 1
		if key == "shift+tab" {
			stride = count - 1
		}
		for section := l.rows[l.cursor].section + stride; !inSection(section % count); {
			section += stride
		}
	case err == nil:
		inSection(number - 1)
	default:
		return false
	}
	l.moved, l.wanted = true, ""
	return true
}

// view scrolls no further than it must to show the cursor with the row above it, which may be its heading.
func (l *list) view(width, height int, runs *Runs, now time.Time) (rows []string) {
	l.top = max(0, l.cursor-height+1, min(l.top, l.cursor-1, len(l.rows)-height))
	for i := l.top; i < min(len(l.rows), l.top+height); i++ {
		r := l.rows[i]
		if r.task == nil {
			rows = append(rows, screen.Row(width, screen.Toned(page.Strong, l.sections[r.section].Heading)))
		} else {
			rows = append(rows, taskRow(r.task, width, i == l.cursor, runs, now))
		}
	}
	return rows
}

// deepestIndent leaves room for the titles in a tall stack.
const deepestIndent = 3

func taskRow(t *fleet.Task, width int, isSelected bool, runs *Runs, now time.Time) string {
	cursor, title, note := screen.Cell{Text: "  "}, screen.Cell{Text: t.Title()}, detail.Note(t, now)
	if isSelected {
		cursor, title.Tone = screen.Toned(page.Accent, "▸ "), screen.Selected
	}
	if !t.Busy() && runs.isAtWorkOn(t) {
		note = screen.Toned(page.Accent, "working…")
	}
	branch := screen.Cell{Text: " "}
	if t.Depth > 0 {
		branch = screen.Toned(page.Dim, strings.Repeat(" ", min(t.Depth, deepestIndent))+"└ ")
	}
	noteWidth := min(screen.Width(note), width/2)
	return screen.Row(width-noteWidth-1, cursor, detail.Mark(t), branch, title) + " " + screen.Row(noteWidth, note)
}
