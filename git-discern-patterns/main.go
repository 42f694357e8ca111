// Command git-discern-patterns reports what the logbook says about how work gets done, and seals or resets it.
//
// This package has the flags and the wiring. A report passes through the packages under internal in this order:
// read loads the files, with event for each line; history picks the runs that count; detect and stats draw
// conclusions; report gathers them; and view lays them out. Only archive changes a file.
package main

import (
	"os"

	"git-discern/git-discern-patterns/internal/archive"
	"git-discern/git-discern-patterns/internal/remedy"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func main() {
	app := verb.New("patterns", "Report what the logbook says about how work gets done.")

	var flags reportFlags
	command := app.Command("report", "Report findings or stats.").Default()
	command.Flag("all", "Show every finding, and every detector's state.").Short('a').BoolVar(&flags.all)
	command.Flag("stats", "Show counts and durations in place of findings.").BoolVar(&flags.stats)
	command.Flag("since", "Leave out what came before a date (2026-07-01, in UTC) or an age (30d, 2w).").
		PlaceHolder("DATE").IsSetByUser(&flags.hasSince).StringVar(&flags.since)
	command.Flag("logbook-file", "Read a sealed archive in place of the active logbook.").
		PlaceHolder("NAME").IsSetByUser(&flags.hasArchive).StringVar(&flags.archive)

	app.Command("archives", "List the sealed archives.")
	verb.WithDryRun(app.Command("seal", "Move the active logbook into an archive, after asking."))
	verb.WithDryRun(app.Command("reset", "Delete the active logbook, after asking. Archives are kept."))
	app.Example("See what keeps going wrong.", "git discern patterns")
	app.Example("Sum up the last month's work.", "git discern patterns --stats --since 30d")
	app.Example("Keep the history so far, and start afresh.", "git discern patterns seal")

	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		switch call.Command {
		case "archives":
			return look(call, listArchives)
		case "seal":
			return change(call, archive.Seal)
		case "reset":
			return change(call, archive.Reset)
		}
		flags.json = app.GetFlag("json").Model().Value.String() == "true"
		return look(call, func(p *project.Project) (verb.Report, error) { return runReport(p, flags, call.Live()) })
	}))
}

// look runs a command that changes nothing.
func look(call *verb.Call, run func(*project.Project) (verb.Report, error)) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	answer, err := run(p)
	return answer, remedy.Add(err, p.StateDir())
}

// change runs a seal or a reset.
func change(call *verb.Call, op archive.Operation) (verb.Report, error) {
	// call.Open would log this run, with its begin in the old logbook and its end in the new.
	p, err := project.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	answer, err := emptyLogbook(call, op, p.StateDir())
	return answer, remedy.Add(err, p.StateDir())
}
