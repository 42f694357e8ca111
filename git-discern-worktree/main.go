// Command git-discern-worktree makes, sets up, updates and removes the worktrees of tasks.
// This package declares the flags, joins the packages under internal/, and tells the logbook what happened.
package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/verb"
)

func main() {
	app := verb.New("worktree", "Make, set up, review, update and remove the worktrees of tasks. "+
		"A TASK is a title, an id or any part of one, a branch or a worktree's path.")
	app.ShortForms("start", "update")
	app.Example("Start a task, and go there.", `cd "$(git discern start --print-path fix-login)"`)
	app.Example("Start a task, and a coding agent in it.",
		`git discern start 'Fix login' --agent claude --brief 'Accept addresses with a plus sign'`)
	app.Example("Run a command in another task, with its port and names.",
		"git discern worktree exec fix-login -- make serve")
	app.Example("See which worktrees have landed and could go.", "git discern worktree prune --dry-run")
	c := declarations{app, map[string]verb.Handler{}}
	c.declareStart(os.Args[1:])
	c.declareUpdate()
	c.declareDiff(os.Args[1:])
	c.declareSetup()
	c.declareUse()
	c.declareAgent(os.Args[1:])
	c.declareTrunk()
	c.declareProbe()
	c.declareRemoval()
	c.declarePrune()
	c.declareRestore()
	c.declareHook()
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) { return c.handlers[call.Command](call) }))
}

type declarations struct {
	*verb.App
	handlers map[string]verb.Handler
}

func optionalTask(command *kingpin.CmdClause, name *string) {
	command.Arg("task", "The default is the one you stand in.").StringVar(name)
}

// splitAtDashes divides a command line at "--".
func splitAtDashes(args []string) (before, after []string) {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

// handle gives a command a handler that opens the project itself.
func (c declarations) handle(command *kingpin.CmdClause, handler verb.Handler) *kingpin.CmdClause {
	c.handlers[command.FullCommand()] = handler
	return command
}

// query gives a command that only looks its handler.
func (c declarations) query(command *kingpin.CmdClause, handler handler) *kingpin.CmdClause {
	return c.handle(command, func(call *verb.Call) (verb.Report, error) { return look(call, handler) })
}

// effect gives a command that changes something its handler, and --dry-run.
func (c declarations) effect(command *kingpin.CmdClause, handler handler) *kingpin.CmdClause {
	return c.handle(verb.WithDryRun(command), func(call *verb.Call) (verb.Report, error) { return act(call, handler) })
}
