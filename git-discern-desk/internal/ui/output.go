package ui

import (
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
	// runs are the newest first.
	runs    []*verbs.Run
	current int
	advice  []result.Action
}

func newOutput(runs []*verbs.Run) dialog {
	if len(runs) == 0 {
		return &textPage{title: "Nothing has been run yet"}
	}
	return &output{runs: runs}
}

func (o *output) press(m *Model, msg tea.KeyPressMsg) tea.Cmd {
	switch number, _ := strconv.Atoi(msg.String()); {
	case number > 0 && number <= len(o.advice):
		return m.begin(m.desk().Follow(o.advice[number-1]))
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
	o.title, o.advice = run.Title, nil
	if run.Line != "" {
		lines.Item(screen.Toned(page.Dim, "$ "), page.Dim, run.Line)
	}
	if answer := run.Answer; answer != nil {
		lines.Gap()
		o.addAnswer(&lines, m.Runner, run)
	}
	lines.Gap()
	lines.Output(run.Log.String())
	o.pager.Set(lines)
	o.pager.Tail = run.Answer == nil
	return o.textPage.view(m, width, height)
}

func (o *output) addAnswer(lines *screen.Lines, runner verbs.Runner, run *verbs.Run) {
	answer := run.Answer
	advice := answer.Actions
	if answer.OK {
		lines.Add(page.Good, answer.Message)
	} else {
		lines.Add(page.Bad, answer.Message)
	}
	if !answer.OK && run.Command != nil {
		const why = "Run it again at the terminal, where git can ask for a password."
		advice = append(advice[:len(advice):len(advice)], runner.Action(why, run.Command))
	}
	for _, step := range advice {
		lines.Gap()
		if len(step.Argv) == 0 || len(o.advice) == 9 {
			lines.Add(page.Normal, step.Hint(runner.Dir).String())
			continue
		}
		o.advice = append(o.advice, step)
		lines.Item(screen.Toned(page.Accent, strconv.Itoa(len(o.advice))+"  "), page.Normal, step.Text)
		lines.Item(screen.Cell{Text: "   "}, page.Dim, step.Hint(runner.Dir).Command)
	}
	for _, diagnostic := range answer.Diagnostics {
		lines.Gap()
		lines.Add(page.Strong, diagnostic.Tool)
		lines.Output(diagnostic.Output)
	}
}

func (o *output) keyHints() (hints []string) {
	if n := len(o.advice); n == 1 {
		hints = append(hints, "1 follow the advice")
	} else if n > 1 {
		hints = append(hints, "1-"+strconv.Itoa(n)+" follow that advice")
	}
	if len(o.runs) > 1 {
		hints = append(hints, "←→ earlier, later")
	}
	return append(hints, o.textPage.keyHints()...)
}
