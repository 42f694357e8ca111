// Command git-discern-accept lands proven work on the trunk, one task at a time. It never pushes.
package main

import (
	"os"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// The slugs that only this verb has.
const (
	slugAwaitingConsent  result.Slug = "awaiting_consent"
	slugAwaitingVariance result.Slug = "awaiting_variance"
	slugReportOnlyProof  result.Slug = "report_only_proof"
)

type options struct {
	target    string
	confirmed bool
	variances []string

	revoke        bool
	reason, token string
}

func main() {
	app := verb.New("accept", "Submit this task's proven commit, and land it on the trunk if there is consent. It never pushes.")
	var opts options
	target := func(command *kingpin.CmdClause, help string) *kingpin.CmdClause {
		command.Flag("target", help).PlaceHolder("TASK").StringVar(&opts.target)
		return verb.WithDryRun(command)
	}

	command := target(app.Command("land", "").Default(), "Land this task, and then every submission that has a grant.")
	command.Flag("confirmed", "The owner has said yes to this landing.").BoolVar(&opts.confirmed)
	command.Flag("variance", "The owner waives this unmet checkpoint. May be repeated.").PlaceHolder("ID").StringsVar(&opts.variances)

	command = target(app.Command("queue", "Only submit."), "Submit this task, not the one you stand in.")
	command.Flag("revoke", "Take the submission back.").BoolVar(&opts.revoke)

	command = verb.WithDryRun(app.Command("grant", "As the owner, let a task land once without asking. It needs a terminal."))
	command.Arg("task", "The task. A dot is the one you stand in.").Required().StringVar(&opts.target)
	command.Flag("revoke", "Take the grant back.").BoolVar(&opts.revoke)

	command = target(app.Command("emergency", "As the owner, land a repair without Proof, and record that."), "Land this task, not the one you stand in.")
	command.Flag("reason", "Why the gate cannot be waited for.").PlaceHolder("TEXT").Required().StringVar(&opts.reason)
	command.Flag("confirmed", "The owner has seen the preview, and said yes.").BoolVar(&opts.confirmed)
	command.Flag("approval-token", "The token of that preview.").PlaceHolder("TOKEN").StringVar(&opts.token)

	app.Example("Offer this task for landing.", "git discern accept queue")
	app.Example("As the owner, review and land it from any checkout.", "git discern accept --target fix-login")
	app.Example("Read on what grounds the trunk's tip landed.", "git notes --ref discern show main")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		r, err := begin(call, opts)
		if err != nil {
			return verb.Report{}, err
		}
		defer r.endTurn()
		switch call.Command {
		case "queue":
			return r.enqueue()
		case "grant":
			return r.grant()
		case "emergency":
			return r.emergency()
		}
		return r.accept()
	}))
}
