// Command git-discern-desk shows the fleet live, and runs the other verbs at a key. It holds no rule of its own.
//
//	fleet   the stream of status, and its rows in the desk's sections
//	detail  the words of a row, and the tabs of a task
//	action  what each key does: its questions, and its commands
//	verbs   how those are run
//	ui      the keys, the layout and the dialogs
//	screen  text as rows of the terminal
//	tips    the tip of an opening
package main

import (
	"os"
	"slices"
	"time"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/tips"
	"git-discern/git-discern-desk/internal/ui"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/page"
	"git-discern/lib/release"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type desk struct {
	pick bool
	// cancelled is true if the user picked nothing. That is no success, and needs no words.
	cancelled bool
}

func main() {
	app := verb.New("desk", "Show every task on one live screen, and act on it with one key. Press ? for the keys.")
	var d desk
	app.Flag("pick", "Only choose a checkout, and print its path.").BoolVar(&d.pick)
	app.Example("Go to a task's folder. The shell function discern-cd does this too.",
		`folder=$(git discern desk --pick) && cd "$folder"`)
	exit := app.Run(os.Args[1:], d.run)
	if d.cancelled {
		exit = max(exit, 1)
	}
	os.Exit(exit)
}

func (d *desk) run(call *verb.Call) (verb.Report, error) {
	// What the user does here is logged by the verbs that do it.
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	terminal, err := openTerminal(call, d.pick)
	if err != nil {
		return verb.Report{}, err
	}
	if err := verb.RequireInstalled("status"); err != nil {
		return verb.Report{}, err
	}
	runner := verbs.Runner{Dir: p.Home()}
	// A task's folder cannot be removed while the desk stands in it.
	p.StepOut()
	options := ui.Options{
		Runner: runner, Feed: fleet.NewFeed(), Runs: ui.NewRuns(runner), Agents: action.InstalledAgents(p.Config),
		Here: p.Here.Path, Pick: d.pick, CanSuspend: !d.pick && isShellsJob(),
		Names: func() (*fleet.Fleet, error) { return fleet.Names(p) },
	}
	if !d.pick {
		// Without its record there is no reminder, and nothing worse.
		_ = release.NoteFirstSight(p)
		options.Tip = func(f *fleet.Fleet) string {
			tip := tips.Next(p.StateDir(), f, time.Now())
			call.Facts.TipIDs = []string{tip.ID}
			call.Record(verb.Report{})
			return tip.Text
		}
	}
	picked, err := show(terminal, options, slices.Contains(os.Args, "--no-color"))
	if d.pick {
		d.cancelled = picked == ""
		return verb.Report{Render: func(out *page.Page) { out.Verbatim(picked) }}, err
	}
	summary := verb.Report{Render: func(out *page.Page) {
		listRuns(out, options.Runs.All)
		out.Hints("Next action", p.Stranded())
	}}
	if err != nil {
		call.Show(summary)
	}
	return summary, err
}

func listRuns(out *page.Page, runs []*verbs.Run) {
	out.Section("The desk ran")
	for _, run := range runs {
		remark := ""
		switch {
		case run.Answer == nil:
			remark = "  # stopped"
		case !run.Answer.OK:
			remark = "  # failed"
		}
		out.Verbatim("  " + text.Printable(run.Line) + remark)
	}
}
