// Command git-discern-accept lands proven work on the trunk, one task or a whole queue. It never pushes.
//
// This package has the flags, joins the parts, and fills in the logbook line. The work is in the
// packages under internal, listed here in the order in which a landing needs them:
//
//	repository  the project, and the trunk as last read
//	submission  a task's offer of one proven commit, and whether it still stands
//	consent     whether a yes or a grant covers a task, its variances and its unlanded parents
//	owner       the questions at a terminal, and the flags and tokens that stand for their answers
//	emergency   what a repair without Proof would go without
//	batch       a turn at landing, round by round; it drives those below
//	waiting     how a run that waits hands its tasks to the one that has the turn
//	journal     the record by which a killed landing is finished
//	candidate   a base, a commit and its member tasks
//	history     the commits of a merge, a squash or a rebase
//	bisect      which prefixes of a red batch to test
//	trial       one run of the gate, in a worktree from package temporary
//	trunkmove   the ref, the index and the files of the trunk
//	aftermath   records, notes, ensure, and removing worktrees
//	outcome     what became of each task
//	view        JSON, hints and pages
package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
	"git-discern/lib/verb"
)

type options struct {
	// operand and target both name the task.
	operand, target string
	all, confirmed  bool
	variances       []string
	manner          waiting.Manner
	revoke          bool
	reason, token   string
	commit          string
}

func main() {
	app := verb.New("accept",
		"Submit a task's proven commit, and land it on the trunk if there is consent. It never pushes.")
	var opts options
	forTask := func(command *kingpin.CmdClause, help string) *kingpin.CmdClause {
		command.Arg("task", help).StringVar(&opts.operand)
		command.Flag("target", "The same as TASK.").PlaceHolder("TASK").StringVar(&opts.target)
		return verb.WithDryRun(command)
	}
	addStrategy := func(command *kingpin.CmdClause) {
		command.Flag("strategy", "merge, squash or rebase. The default is [acceptance].strategy.").
			PlaceHolder("NAME").EnumVar(&opts.manner.Strategy, history.Strategies...)
	}

	command := forTask(app.Command("land", "").Default(),
		"Land this task, and with it every submission that has a grant. The default is only the one you stand in.")
	command.Flag("all", "Land every submission that is ready, on one run of the gate.").BoolVar(&opts.all)
	command.Flag("confirmed", "The owner has said yes to this landing.").BoolVar(&opts.confirmed)
	command.Flag("approval-token", "With --all: refuse unless the list is the one that this token came with.").
		PlaceHolder("TOKEN").StringVar(&opts.token)
	command.Flag("commit", "Refuse unless this commit is the task's proven or submitted one, and land that.").
		PlaceHolder("ID").StringVar(&opts.commit)
	command.Flag("variance", "The owner waives this unmet checkpoint. May be repeated.").
		PlaceHolder("ID").StringsVar(&opts.variances)
	addStrategy(command)
	command.Flag("message", "The message of the task's merge or squash.").Short('m').
		PlaceHolder("TEXT").StringVar(&opts.manner.Message)
	command.Flag("stop-processes", "End every program that stands in the task's folder, except shells at a terminal.").
		BoolVar(&opts.manner.StopProcesses)

	command = forTask(app.Command("queue", "Only submit."), "Submit this task, not the one you stand in.")
	command.Flag("revoke", "Take the submission back.").BoolVar(&opts.revoke)

	command = app.Command("grant", "As the owner, let a task land once without asking. It needs a terminal.")
	verb.WithDryRun(command).Arg("task", "The task. A dot is the one you stand in.").Required().StringVar(&opts.target)
	command.Flag("revoke", "Take the grant back.").BoolVar(&opts.revoke)

	command = forTask(app.Command("emergency", "As the owner, land a repair without Proof, and record that."),
		"Land this task, not the one you stand in.")
	command.Flag("reason", "Why the gate cannot be waited for.").PlaceHolder("TEXT").Required().StringVar(&opts.reason)
	command.Flag("confirmed", "The owner has seen the preview, and said yes.").BoolVar(&opts.confirmed)
	command.Flag("approval-token", "The token of that preview.").PlaceHolder("TOKEN").StringVar(&opts.token)
	addStrategy(command)

	app.Example("Offer this task for landing.", "git discern accept queue")
	app.Example("As the owner, review and land it from any checkout.", "git discern accept fix-login")
	app.Example("Review the whole queue, and land it on one run of the gate.", "git discern accept --all")
	app.Example("Read on what grounds the trunk's tip landed.", "git notes --ref discern show main")
	os.Exit(app.Run(withoutShortForm(os.Args[1:]), func(call *verb.Call) (verb.Report, error) {
		if err := opts.validate(); err != nil {
			return verb.Report{}, err
		}
		r, err := begin(call, opts)
		if err != nil {
			return verb.Report{}, err
		}
		defer r.lander.EndTurn()
		return r.dispatch()
	}))
}

// withoutShortForm drops the word that `git discern land` passes first, so that land takes every command of accept.
func withoutShortForm(args []string) []string {
	switch {
	case len(args) > 2 && args[0] == "--complete" && args[1] == "land":
		return slices.Delete(args, 1, 2)
	case len(args) > 1 && args[0] == "land" && args[1] != "land" && landing.IsCommand(args[1]):
		return args[1:]
	}
	return args
}
