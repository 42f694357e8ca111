package main

import (
	"context"
	"errors"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/document"
	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/view"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// line answers --line. It runs at every prompt, in any folder, so it is not logged,
// gives no warning, and is silent where there is no checkout to describe.
func line(call *verb.Call, opts options) (verb.Report, error) {
	if opts.All || opts.Verbose || opts.watch {
		return verb.Report{}, result.Errorf(result.InvalidArguments,
			"--line cannot be combined with --all, --verbose or --watch")
	}
	nothing := verb.Report{Data: document.Line{}, Render: func(*page.Page) {}}
	open := func() (*project.Project, error) { return project.Open("") }
	s, err := observe.Look(context.Background(), open, opts.Request)
	if failure, ok := errors.AsType[*result.Error](err); ok && failure.Slug == result.NoRepository && opts.Task == "" {
		return nothing, nil
	}
	if err != nil || s.Focus == nil {
		return nothing, err
	}
	row := assess.Assess(s).Focus
	words := view.Line(page.New(call.Style()), s, row)
	return verb.Report{
		Data:   document.Line{Line: words, State: row.State, Group: row.State.Group()},
		Render: func(p *page.Page) { p.Verbatim(words) },
	}, nil
}
