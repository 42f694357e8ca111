// Command git-discern-gate runs a project's checks, and binds a pass to one commit.
//
// This package has the flags, wires each command together, and fills in the logbook line.
// The work is in the packages under internal, listed here in the order in which `done` needs them:
//
//	checkout     what is uncommitted, what the task changes, and whether that stays so
//	rules        the standards and checkpoints that the trunk sets
//	standards    reading a number, its limit, and pinning
//	checkpoints  review questions and their answers
//	plan         the jobs of a run, as data
//	forecast     all of the above for one checkout: what `done` would run and ask
//	runner       processes, timeouts, test slots and live progress
//	reuse        which jobs have passed before with the same inputs
//	evidence     digests by which the logbook tells a flaky check
//	configdigest the frozen digests of the config
//	prove        whether to run, and the verdict that is stored
//	view         JSON, hints and pages
package main

import (
	"os"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-gate/internal/prove"
	"git-discern/lib/verb"
)

func main() {
	app := verb.New("gate", "Run the project's checks, and bind a pass to one commit.")
	app.ShortForms("prepare", "test", "done", "standards", "checkpoints", "impact", "progress")

	var task string
	addTaskOperand := func(command *kingpin.CmdClause) {
		command.Arg("task", "The task. The default is the checkout that you stand in.").StringVar(&task)
	}
	command := app.Command("prepare", "Run the fixers, then the checks. Uncommitted work is fine.")
	addTaskOperand(verb.WithDryRun(command))
	addTaskOperand(verb.WithDryRun(app.Command("test", "Run the tests. Uncommitted work is fine.")))

	var request prove.Request
	var scopes []string
	command = app.Command("done", "Run the whole gate on this commit, and record Proof of a pass.")
	addTaskOperand(verb.WithDryRun(command))
	command.Flag("rerun", "Run even if this commit already has a verdict, and reuse no check.").BoolVar(&request.Rerun)
	command.Flag("ci", "List checkpoints without enforcing them. Such a pass cannot land.").BoolVar(&request.CI)
	command.Flag("met", "Answer that a checkpoint is met. May be repeated.").
		PlaceHolder("ID").StringsVar(&request.Answers.Met)
	command.Flag("unmet", "Answer that one checkpoint is not met.").PlaceHolder("ID").StringVar(&request.Answers.Unmet)
	command.Flag("why", "Give the reason for --unmet, on one line.").PlaceHolder("TEXT").StringVar(&request.Answers.Why)
	command.Flag("scope", "For other verbs: count this scope as changed.").Hidden().StringsVar(&scopes)
	commit := command.Flag("commit", "For other verbs: prove this commit from earlier passes alone.").Hidden().String()
	records := command.Flag("records", "With --commit: the stand-in for a checkout's git directory.").Hidden().String()

	var measuring standardsOptions
	command = verb.WithDryRun(app.Command("standards", "Measure the standards against their limits."))
	command.Flag("pin", "Tighten each limit to what was measured, and commit that.").BoolVar(&measuring.pin)
	command.Flag("force", "Measure uncommitted work too.").Short('f').BoolVar(&measuring.force)
	command.Arg("name", "Measure only these.").PlaceHolder("NAME...").StringsVar(&measuring.names)

	addTaskOperand(app.Command("checkpoints", "Show the review questions, their answers, and what they have cost."))
	addTaskOperand(app.Command("impact", "Show which scopes this task changes, and what that sets off."))
	handle := app.Command("progress", "Show how a run is going, or how it ended.").
		Arg("handle", "The run, or a task for its latest run. The default is this checkout's latest.").String()

	app.Example("Format and lint before a commit.", "git discern prepare")
	app.Example("Prove the commit, and answer a checkpoint.", "git discern done --met migration")
	app.Example("Prove another task, from any checkout.", "git discern done fix-login")
	app.Example("Keep an improvement from slipping back.", "git discern standards --pin")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		switch call.Command {
		case "prepare":
			return prepare(call, task)
		case "test":
			return test(call, task)
		case "done":
			if *commit != "" {
				return doneFromPasses(call, *commit, *records)
			}
			return done(call, task, request, scopes)
		case "standards":
			return measure(call, measuring)
		case "checkpoints":
			return showCheckpoints(call, task)
		case "impact":
			return showImpact(call, task)
		}
		return showProgress(call, *handle)
	}))
}
