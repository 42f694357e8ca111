// Command git-discern-worktree makes, sets up, updates and removes the worktrees of tasks.
package main

import (
	"os"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/verb"
)

func main() {
	app := verb.New("worktree", "Make, set up, update and remove the worktrees of tasks. "+
		"A TASK is an id, the start of an id, a branch or a worktree's path.")
	app.ShortForms("start", "update")
	app.Example("Start a task, and go there.", `cd "$(git discern start --print-path fix-login)"`)
	app.Example("Run a command in another task, with its port and names.",
		"git discern worktree exec fix-login -- make serve")
	app.Example("See which worktrees have landed and could go.", "git discern worktree prune --dry-run")
	c := commands{app, map[string]verb.Handler{}}
	c.declareStart()
	c.declareUpdate()
	c.declareSetup()
	c.declareUse()
	c.declareTrunk()
	c.declareProbe()
	c.declareRemoval()
	c.declarePrune()
	c.declareRestore()
	c.declareHook()
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) { return c.handlers[call.Command](call) }))
}

type commands struct {
	*verb.App
	handlers map[string]verb.Handler
}

// query gives a command that only looks its handler.
func (c commands) query(command *kingpin.CmdClause, handle verb.Handler) *kingpin.CmdClause {
	c.handlers[command.FullCommand()] = handle
	return command
}

// effect gives a command that changes something its handler, and --dry-run.
func (c commands) effect(command *kingpin.CmdClause, handle func(*run) (verb.Report, error)) *kingpin.CmdClause {
	return c.query(verb.WithDryRun(command), func(call *verb.Call) (verb.Report, error) {
		r, err := begin(call, "")
		if err != nil {
			return verb.Report{}, err
		}
		defer r.releaseLocks()
		if err := clearKilledStarts(r); err != nil {
			return verb.Report{}, err
		}
		return handle(r)
	})
}

func optionalTask(command *kingpin.CmdClause, name *string) {
	command.Arg("task", "The default is the one you stand in.").StringVar(name)
}
