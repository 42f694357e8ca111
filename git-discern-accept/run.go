package main

import (
	"cmp"
	"context"
	"slices"

	"git-discern/git-discern-accept/internal/batch"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

const exitUsage = 2

// task is the name that the user gave, or "" for the task that they stand in.
func (o options) task() string { return cmp.Or(o.target, o.operand) }

func (o options) validate() error {
	refuse := func(problem, advice string) error {
		failure := result.Errorf(result.InvalidArguments, "%s", problem).Hint(advice, "")
		failure.Exit = exitUsage
		return failure.Hint("See what it takes.", "git discern accept -h")
	}
	switch {
	case slices.Contains([]string{"land", "queue", "grant", "emergency"}, o.operand):
		// As a part of an id, the word could land a task that the user only meant to submit.
		return refuse(o.operand+" is a command, and comes first",
			"Options go after the command. A task of that name is given with --target.")
	case o.operand != "" && o.target != "":
		return refuse("the task is named twice", "Give either TASK or --target.")
	case o.all && (o.task() != "" || o.manner.Message != "" || len(o.variances) > 0):
		return refuse("--all takes no task, --message or --variance", "Those are for a task that you land by name.")
	case o.token != "" && !o.all && o.reason == "":
		return refuse("--approval-token goes with --all, or with an emergency", "For one task, --confirmed is enough.")
	}
	return nil
}

// run is one call of the verb.
type run struct {
	call   *verb.Call
	opts   options
	ctx    context.Context
	state  *repository.State
	log    *logLines
	lander *batch.Lander
}

func begin(call *verb.Call, opts options) (*run, error) {
	p, err := call.Open("")
	if err != nil {
		return nil, err
	}
	r := &run{call: call, opts: opts, ctx: call.Begin(), log: &logLines{call: call, project: p}}
	client := p.Repo()
	if !call.DryRun() {
		// In a partial clone, the trunk's grants may not have been fetched yet.
		client = client.Fetching()
	}
	if r.state, err = repository.Read(p, client); err != nil {
		return nil, err
	}
	r.lander = &batch.Lander{State: r.state, Runner: call, Log: r.log}
	r.lander.Outcome.Trunk = r.state.Trunk.Name
	return r, nil
}

// answer reports all that the run has done. stop is what ended it early, if anything did.
func (r *run) answer(stop error) (verb.Report, error) {
	v := view.Outcome{Outcome: r.lander.Outcome, Stranded: r.state.Project.Stranded()}
	failure := v.Failure(stop, r.opts.all)
	if failure == nil {
		v.Idle = "Nothing is ready to land on " + v.Trunk
		if r.log.recovered {
			v.Idle = "Cleared an interrupted landing, which had not moved " + v.Trunk
		}
		r.log.succeed()
		return v.Report(), nil
	}
	if failed := v.Failed(); stop == nil {
		r.log.About(failed[0].Branch, failed[0].Head)
	}
	if len(v.Landed)+len(v.SetBack)+len(v.Left) > 1 {
		r.call.Show(v.Summary())
	}
	return verb.Report{}, failure
}

// preview is a dry run's plan, with the queue as it stands.
func (r *run) preview(title string, actions []verb.Action, details ...string) (verb.Report, error) {
	q, err := r.state.Queue()
	return view.WithQueue(verb.Preview(title, actions, details...), q, r.state.Project.Here), err
}
