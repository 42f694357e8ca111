package ui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/page"
	"git-discern/lib/result"
)

// output shows what runs said, one at a time. A digit follows a piece of their advice.
type output struct {
	textPage
	runner verbs.Runner
	// runs are the newest first.
	runs    []*verbs.Run
	current int
}

func (m *Model) showOutput(runs ...*verbs.Run) {
	m.dialog = &output{runner: m.Runner, runs: runs}
	if len(runs) == 0 {
		m.dialog = &textPage{title: "Nothing has been run yet"}
	}
}

// advice is what the shown run advises: the commands that a digit follows, and the rest.
func (o *output) advice() (commands, others []result.Action) {
	run := o.runs[o.current]
	if run.Answer == nil {
		return nil, nil
	}
	all := slices.Clone(run.Answer.Actions)
	if !run.Answer.OK && run.Command != nil {
		const again = "Run it again at the terminal, where git can ask for a password."
		all = append(all, o.runner.Action(again, run.Command))
	}
	for _, step := range all {
		if len(step.Argv) > 0 && len(commands) < 9 {
			commands = append(commands, step)
		} else {
			others = append(others, step)
		}
	}
	return commands, others
}

func (o *output) press(m *Model, msg tea.KeyPressMsg) tea.Cmd {
	commands, _ := o.advice()
	switch number, _ := strconv.Atoi(msg.String()); {
	case number > 0 && number <= len(commands):
		return m.begin(m.desk().Follow(commands[number-1]))
	case msg.String() == "left":
		o.current, o.pager = min(o.current+1, len(o.runs)-1), screen.Pager{}
	case msg.String() == "right":
		o.current, o.pager = max(o.current-1, 0), screen.Pager{}
	default:
		return o.textPage.press(m, msg)
	}
	return nil
}

func (o *output) view(m *Model, width, height int) []string {
	run := o.runs[o.current]
	var lines screen.Lines
	if run.Line != "" {
		lines.Item(screen.Toned(page.Dim, "$ "), page.Dim, run.Line)
	}
	if run.Answer != nil {
		lines.Gap()
		o.addAnswer(&lines, run.Answer)
	}
	lines.Gap()
	lines.Output(run.Log.String())
	o.title, o.pager.Tail = run.Title, run.Answer == nil
	o.pager.Set(lines)
	return o.textPage.view(m, width, height)
}

func (o *output) addAnswer(lines *screen.Lines, answer *verbs.Answer) {
	if answer.OK {
		lines.Add(page.Good, answer.Message)
	} else {
		lines.Add(page.Bad, answer.Message)
	}
	commands, others := o.advice()
	for _, step := range others {
		lines.Add(page.Normal, step.Hint(o.runner.Dir).String())
	}
	for i, step := range commands {
		lines.Gap()
		lines.Item(screen.Toned(page.Accent, strconv.Itoa(i+1)+"  "), page.Normal, step.Text)
		lines.Item(screen.Cell{Text: "   "}, page.Dim, step.Hint(o.runner.Dir).Command)
	}
	for _, diagnostic := range answer.Diagnostics {
		lines.Gap()
		lines.Add(page.Strong, diagnostic.Tool)
		lines.Output(diagnostic.Output)
	}
}

func (o *output) keyHints() (hints []string) {
	if commands, _ := o.advice(); len(commands) == 1 {
		hints = append(hints, "1 follow the advice")
	} else if len(commands) > 1 {
		hints = append(hints, "1-"+strconv.Itoa(len(commands))+" follow that advice")
	}
	if len(o.runs) > 1 {
		hints = append(hints, "←→ earlier, later")
	}
	return append(hints, o.textPage.keyHints()...)
}
