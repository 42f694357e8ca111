// Command git-discern-status says where you are, what is in flight and what to do next.
//
// Package observe takes a snapshot, assess gives each task a state, advice chooses
// the next actions, and view and document show the result to people and to programs.
package main

import (
	"context"
	"os"

	"git-discern/git-discern-status/internal/advice"
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/document"
	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/request"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/git-discern-status/internal/view"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type options struct {
	request.Request
	watch, stdin bool
}

func main() {
	app := verb.New("status", "Show what is true now, and what to do next. It changes nothing.")
	var opts options
	app.Arg("task", "Show this task, not the one you stand in.").StringVar(&opts.Task)
	app.Flag("all", "Show every task, also from inside a worktree.").Short('a').BoolVar(&opts.All)
	app.Flag("local", "Show only this checkout.").BoolVar(&opts.Local)
	app.Flag("verbose", "Show the evidence, and cut no list short.").Short('v').BoolVar(&opts.Verbose)
	app.Flag("watch", "Redraw until interrupted. With --json, print a line whenever something changes.").
		Short('w').BoolVar(&opts.watch)
	app.Flag("stdin", "With --watch --json: check closely the checkout whose path stdin last gave, until that ends.").
		BoolVar(&opts.stdin)
	app.Flag("line", "Print one short line, for a prompt.").BoolVar(&opts.Line)
	app.Example("Keep an eye on every task, from any checkout.", "git discern status --all --watch")
	app.Example("Give a script every field of every row.", "git discern status --all --verbose --json")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) { return run(call, opts) }))
}

func run(call *verb.Call, opts options) (verb.Report, error) {
	call.OnlyLooks()
	if opts.Line {
		return line(call, opts)
	}
	open := func() (*project.Project, error) {
		// The project comes first so that a refusal is logged.
		p, err := call.Open("")
		if err != nil {
			return nil, err
		}
		return p, opts.check(call)
	}
	opts.EveryMerge = opts.Verbose
	if opts.watch {
		return watchUntilStopped(call, open, opts)
	}
	s, err := observe.Look(context.Background(), open, opts.Request)
	if err != nil {
		return verb.Report{}, err
	}
	noteFacts(call, s)
	return report(s, call.Dir()), nil
}

func (opts options) check(call *verb.Call) error {
	switch {
	case opts.All && opts.Local:
		return result.Errorf(result.InvalidArguments, "--all and --local cannot be combined").
			Hint("--all already includes this checkout.", "git discern status --all")
	case opts.watch && !call.Live() && !call.JSON():
		return result.Errorf(result.InvalidArguments,
			"--watch needs a terminal or --json, and takes neither --markdown nor --plain").
			Hint("Ask once instead.", opts.CommandWith())
	case opts.stdin && (!opts.watch || !call.JSON()):
		return result.Errorf(result.InvalidArguments, "--stdin goes with --watch --json")
	}
	return nil
}

// noteFacts gives the logbook line what is known of the checkout that the user stands in.
func noteFacts(call *verb.Call, s *snapshot.Snapshot) {
	if s.Focus == nil || !s.Focus.Current {
		return
	}
	if s.Focus.Readable() {
		call.Facts.Clean = new(!s.Focus.Dirty())
	}
	if s.Checks != nil {
		call.Facts.Scopes = s.Checks.Impact.Names()
	}
}

// report is the answer for a user who stands in dir.
func report(s *snapshot.Snapshot, dir string) verb.Report {
	assessment := assess.Assess(s)
	advised := advice.For(s, assessment)
	answer := verb.Report{
		Data:   document.Build(s, assessment, advised, dir),
		Hints:  advised.Hints(),
		Render: func(p *page.Page) { view.Render(p, s, assessment, advised) },
	}
	if s.Focus != nil && s.Focus.GateRunning() {
		answer.Message = advised.Next.Text
	}
	return answer
}
