// Command git-discern-gate runs a project's checks, and binds a pass to one commit.
package main

import (
	"os"

	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// The slugs that only this verb has.
const (
	slugUnchangedTreeRerun result.Slug = "unchanged_tree_rerun"
	slugUnknownStandard    result.Slug = "unknown_standard"
)

func main() {
	app := verb.New("gate", "Run the project's checks, and bind a pass to one commit.")
	app.ShortForms("prepare", "test", "done", "standards", "checkpoints", "impact", "progress")

	verb.WithDryRun(app.Command("prepare", "Run the fixers, then the checks. Uncommitted work is fine."))
	verb.WithDryRun(app.Command("test", "Run the tests. Uncommitted work is fine."))

	var doneOpts doneOptions
	command := verb.WithDryRun(app.Command("done", "Run the whole gate on this commit, and record Proof of a pass."))
	command.Flag("rerun", "Run even if this commit already has a verdict.").BoolVar(&doneOpts.rerun)
	command.Flag("ci", "List checkpoints without enforcing them. Such a pass cannot land.").BoolVar(&doneOpts.ci)
	command.Flag("met", "Answer that a checkpoint is met. May be repeated.").PlaceHolder("ID").StringsVar(&doneOpts.met)
	command.Flag("unmet", "Answer that one checkpoint is not met.").PlaceHolder("ID").StringVar(&doneOpts.unmet)
	command.Flag("why", "Give the reason for --unmet, on one line.").PlaceHolder("TEXT").StringVar(&doneOpts.why)

	var standardsOpts standardsOptions
	command = verb.WithDryRun(app.Command("standards", "Measure the standards against their limits."))
	command.Flag("pin", "Tighten each limit to what was measured, and commit that.").BoolVar(&standardsOpts.pin)
	command.Flag("force", "Measure uncommitted work too.").Short('f').BoolVar(&standardsOpts.force)
	command.Arg("name", "Measure only these.").PlaceHolder("NAME...").StringsVar(&standardsOpts.names)

	app.Command("checkpoints", "Show the review questions, their answers, and what they have cost.")
	app.Command("impact", "Show which scopes this task changes, and what that sets off.")
	handle := app.Command("progress", "Show how a run is going, or how it ended.").
		Arg("handle", "The run. The default is this checkout's latest.").String()

	app.Example("Format and lint before a commit.", "git discern prepare")
	app.Example("Prove the commit, and answer a checkpoint.", "git discern done --met migration")
	app.Example("Keep an improvement from slipping back.", "git discern standards --pin")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		switch call.Command {
		case "done":
			return done(call, doneOpts)
		case "standards":
			return standards(call, standardsOpts)
		case "checkpoints":
			return checkpoints(call)
		case "impact":
			return impact(call)
		case "progress":
			return progress(call, *handle)
		}
		return rehearse(call)
	}))
}
