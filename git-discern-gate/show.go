package main

import (
	"context"
	"errors"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/reuse"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/view"
	"git-discern/lib/landing"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

func showImpact(call *verb.Call, name string) (verb.Report, error) {
	call.OnlyLooks()
	s, v, err := open(call, name)
	if err != nil {
		return verb.Report{}, err
	}
	f, err := readForecast(call, s)
	if err != nil {
		return verb.Report{}, v.Failure(err, nil)
	}
	opts := reuse.Options{Trunk: f.Rules.Trunk, Looking: true, Caller: callerOf(call)}
	decided, err := reuse.Decide(context.Background(), s, f.Plan, opts)
	if err != nil {
		return verb.Report{}, v.Failure(err, nil)
	}
	decided.Explain()
	return view.Impact(s, f, decided.Checks), nil
}

func showCheckpoints(call *verb.Call, name string) (verb.Report, error) {
	call.OnlyLooks()
	s, v, err := open(call, name)
	if err != nil {
		return verb.Report{}, err
	}
	f, err := readForecast(call, s)
	if err != nil {
		return verb.Report{}, v.Failure(err, nil)
	}
	return v.Checkpoints(s, f), nil
}

func readForecast(call *verb.Call, s *checkout.State) (*forecast.Forecast, error) {
	f, err := forecast.Read(s)
	if err != nil {
		return nil, err
	}
	warn(call, f.Warnings)
	logForecast(call, f)
	return f, nil
}

func showProgress(call *verb.Call, name string) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	run, err := findRun(p, name)
	if err != nil {
		return verb.Report{}, err
	}
	var batch *landing.Batch
	// The checkout's own run comes first, as long as it lasts.
	if name == "" && (run == nil || run.State != operation.Running) {
		if journal, live := landing.UnderWay(p); live && concerns(journal, p.Here) {
			batch, run = journal.Batch, nil
			if batch.GateDir != "" {
				run = operation.Latest(p, project.Checkout{GitDir: batch.GateDir})
			}
		}
	}
	if run != nil {
		runner.Refresh(run)
	}
	return view.Progress(run, batch), nil
}

// concerns is false for a task that has no part in the landing, and whose own last run matters more to it.
func concerns(journal *landing.Journal, here project.Checkout) bool {
	return journal.Batch != nil && (here.Main || here.Holds(journal.Trunk) || journal.Has(here.GitDir))
}

// findRun takes a run's handle, or the name of a task for its latest run. It returns nil if that task has none.
func findRun(p *project.Project, name string) (*operation.Record, error) {
	if name == "" {
		return operation.ReadLatest(p, p.Here)
	}
	if run, err := operation.Find(p, name); run != nil || err != nil {
		return run, err
	}
	found, err := task.Find(p, name)
	if failure, ok := errors.AsType[*result.Error](err); ok && failure.Slug == result.UnknownTarget {
		return nil, result.Errorf(result.UnknownTarget,
			"%q is neither a task nor the handle of a run; runs are kept for 7 days", name).
			Hint("See this checkout's latest run.", "git discern progress")
	}
	if err != nil {
		return nil, err
	}
	return operation.ReadLatest(p, found)
}
