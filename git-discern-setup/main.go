// Command git-discern-setup adopts a project, proves that it runs in a worktree, and checks its health.
package main

import (
	"os"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/verb"
)

type options struct {
	yes, print, noVerify, unproven, remove bool
	agents                                 []string
	// name is a key's or a job's, and value what it is set to.
	name, value, stage string
	minScore           uint
}

func main() {
	app := verb.New("setup", "Adopt a project, and check its health. Without a command, show how far setup has come.")
	app.ShortForms("doctor", "refresh", "releases", "improvement",
		"config", "config get", "config set", "config set-job")
	var opts options
	committing := func(name, help string) *kingpin.CmdClause {
		command := verb.WithDryRun(app.Command(name, help))
		command.Flag("no-verify", "Pass this to git commit, which then skips its hooks.").BoolVar(&opts.noVerify)
		return command
	}

	app.Command("verify", "").Default()
	command := committing("begin",
		"Switch the main checkout to a new branch, and commit a discern.toml that fits the repository.")
	command.Flag("yes", "Do not ask first.").Short('y').BoolVar(&opts.yes)
	command.Flag("confirmed", "Accepted for scripts that pass it.").Hidden().BoolVar(&opts.yes)
	command.Flag("print", "Only print such a file, for setting up by hand.").BoolVar(&opts.print)
	command = committing("done", "Mark the setup complete, and prove it in a fresh worktree and here.")
	command.Flag("unproven", "Prove nothing, and record that. Such a setup cannot be accepted.").BoolVar(&opts.unproven)
	verb.WithDryRun(app.Command("accept", "As the owner, land the proven setup, and switch back to the trunk."))
	app.Command("brief", "Print the page that a coding agent follows to adopt a project.")
	command = app.Command("improvement",
		"Score the setup, and name the next step that is worth most. It changes nothing.")
	command.Flag("min-score", "Exit with 1 if the score is below this, out of 100.").PlaceHolder("N").
		UintVar(&opts.minScore)
	app.Command("doctor",
		"Check the installation and the project, and say how to fix each problem. It changes nothing.")
	command = verb.WithDryRun(app.Command("agents", "Write the settings that coding agents need to work in tasks."))
	command.Arg("agent", "claude, codex, gemini, cursor or copilot. The default is those on PATH.").
		StringsVar(&opts.agents)
	command.Flag("remove", "Take those settings out again. The default is then every agent that was set up.").
		BoolVar(&opts.remove)
	verb.WithDryRun(app.Command("refresh",
		"Write the section of AGENTS.md that teaches coding agents the loop, and keep their settings current."))
	verb.WithDryRun(app.Command("releases", "Open the release notes in your browser, to check for updates."))
	declareConfig(app, &opts)

	app.Example("See the config that the repository suggests.", "git discern setup begin --dry-run")
	app.Example("Adopt a project.", "git discern setup begin && git discern setup done && git discern setup accept")
	app.Example("See what Claude Code needs in order to work in tasks.", "git discern setup agents claude --dry-run")
	app.Example("Find out why something does not work.", "git discern doctor")
	app.Example("See what the setup lacks.", "git discern improvement")
	app.Example("Have the gate run the tests.", "git discern config set-job test 'go test ./...'")
	app.Example("Print the trunk's name for a script.", "git discern config get repository.trunk")

	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		switch call.Command {
		case "begin":
			if opts.print {
				return printProposal(call)
			}
			return inMainCheckout(call, opts, begin)
		case "done":
			return inMainCheckout(call, opts, done)
		case "accept":
			return inMainCheckout(call, opts, accept)
		case "agents":
			return setUpAgents(call, opts.agents, opts.remove)
		case "brief":
			return view.Brief(), nil
		case "improvement":
			return scoreSetup(call, opts.minScore)
		case "doctor":
			return runDoctor(call)
		case "refresh":
			return refresh(call)
		case "releases":
			return openReleases(call)
		case "config get":
			return getKey(call, opts.name)
		case "config set":
			return setKey(call, opts)
		case "config set-job":
			return setJob(call, opts)
		}
		return overview(call)
	}))
}
