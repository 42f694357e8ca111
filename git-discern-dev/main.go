// Command git-discern-dev runs a task's dev servers in the background, each on the task's own port.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-dev/internal/servers"
	"git-discern/git-discern-dev/internal/supervisor"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

type options struct {
	task   string
	names  []string
	follow bool
	lines  int
}

func main() {
	if len(os.Args) == 5 && os.Args[1] == supervisor.Command {
		if err := supervisor.Run(os.Args[2], os.Args[3], os.Args[4]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	app := verb.New("dev", "Start a task's dev servers in the background, and print their URLs. "+
		"Those that run already are left alone.")
	var opts options
	declare := func(command *kingpin.CmdClause) *kingpin.CmdClause {
		command.Arg("task", "The default is the one you stand in.").StringVar(&opts.task)
		command.Flag("server", "Only this server. May be repeated.").PlaceHolder("NAME").StringsVar(&opts.names)
		return command
	}
	verb.WithDryRun(declare(app.Command("start", "").Default()))
	verb.WithDryRun(declare(app.Command("stop", "End the servers, with every process that they started.")))
	verb.WithDryRun(declare(app.Command("restart", "Stop the servers, and start them again.")))
	command := declare(app.Command("logs", "Show the end of the servers' output."))
	command.Flag("follow", "Go on showing it until they stop, or Ctrl-C.").Short('f').BoolVar(&opts.follow)
	command.Flag("lines", "How many earlier lines to show of each. The default is 100.").
		PlaceHolder("N").Default("100").IntVar(&opts.lines)

	app.Example("Serve this task, on its own port.", "git discern dev")
	app.Example("Watch another task's output.", "git discern dev logs -f fix-login")
	os.Exit(app.Run(os.Args[1:], opts.handle))
}

func (opts *options) handle(call *verb.Call) (verb.Report, error) {
	if call.Command == "logs" {
		call.OnlyLooks()
	}
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	checkout, err := task.Find(p, opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	t := servers.Task{Project: p, Checkout: checkout, ID: task.ID(p, checkout)}
	if call.Command == "logs" {
		return opts.showLogs(call, t)
	}
	call.Facts.About(checkout.Branch, checkout.Head)
	ctx := call.Begin()
	if !call.DryRun() {
		turn, err := t.Lock(ctx, call.Progress)
		if err != nil {
			return verb.Report{}, err
		}
		defer turn.Release()
	}
	if call.Command == "stop" {
		return opts.stop(ctx, call, t)
	}
	return opts.start(ctx, call, t, call.Command == "restart")
}
