// Command git-discern-status says where you are, what is in flight and what to do next.
package main

import (
	"cmp"
	"os"

	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type options struct {
	all, local, verbose, watch bool
}

func main() {
	app := verb.New("status", "Show what is true now, and what to do next. It changes nothing.")
	var opts options
	app.Flag("all", "Show every task, also from inside a worktree.").Short('a').BoolVar(&opts.all)
	app.Flag("local", "Show only this checkout.").BoolVar(&opts.local)
	app.Flag("verbose", "Show the evidence, and cut no list short.").Short('v').BoolVar(&opts.verbose)
	app.Flag("watch", "Redraw until interrupted.").Short('w').BoolVar(&opts.watch)
	app.Example("Keep an eye on every task, from any checkout.", "git discern status --all --watch")
	app.Example("Give a script every field of every row.", "git discern status --all --verbose --json")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) { return run(call, opts) }))
}

func (opts options) check(call *verb.Call) error {
	switch {
	case opts.all && opts.local:
		return result.Errorf(result.InvalidArguments, "--all and --local cannot be combined").
			Hint("--all already includes this checkout.", "git discern status --all")
	case opts.watch && !call.Live():
		return result.Errorf(result.InvalidArguments, "--watch needs a terminal, and none of --json, --markdown and --plain").
			Hint("Ask once instead.", "git discern status")
	}
	return nil
}

func run(call *verb.Call, opts options) (verb.Report, error) {
	s, err := observe(func() (*project.Project, error) {
		// The project comes first so that a refusal is logged.
		p, err := call.Open("")
		return p, cmp.Or(err, opts.check(call))
	}, opts)
	if err != nil {
		return verb.Report{}, err
	}
	if s.here != nil && s.here.readable() {
		call.Facts.Clean = new(len(s.here.changes) == 0)
	}
	if s.impact != nil {
		call.Facts.Scopes = s.impact.Names()
	}
	report := s.report()
	if opts.watch {
		call.Record(report)
		return watch(call, opts, report)
	}
	return report, nil
}

func (s *survey) report() verb.Report {
	advice := s.advise()
	report := verb.Report{Data: s.data(), Render: func(p *page.Page) { s.render(p, advice) }}
	if waiting := s.operationAdvice(); waiting != nil {
		report.Message = waiting[0].Text
	}
	for _, item := range advice {
		report.Hints = append(report.Hints, item.Hint)
	}
	return report
}
