package main

import (
	"cmp"
	"context"
	"strings"

	"git-discern/git-discern-accept/internal/batch"
	"git-discern/git-discern-accept/internal/owner"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/landing"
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
	case landing.IsCommand(o.operand):
		// As a part of an id, the word could land a task that the user only meant to submit.
		return refuse(o.operand+" is a command, and comes first",
			"Options go after the command. A task of that name is given with --target.")
	case o.operand != "" && o.target != "":
		return refuse("the task is named twice", "Give either TASK or --target.")
	case o.all && (o.task() != "" || o.commit != "" || o.manner.Message != "" || len(o.variances) > 0):
		return refuse("--all takes no task, --commit, --message or --variance",
			"Those are for a task that you land by name.")
	case o.commit != "" && (len(o.commit) < 7 || strings.Trim(o.commit, "0123456789abcdef") != ""):
		return refuse("--commit takes a commit's id, or at least its first 7 digits",
			"A name would not do, since it can come to mean another commit.")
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
	owner  owner.Owner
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
	r.owner = owner.Owner{
		State: r.state, Terminal: call, Confirmed: opts.confirmed, Token: opts.token, Manner: opts.manner,
	}
	r.lander = &batch.Lander{State: r.state, Runner: call, Log: r.log}
	r.lander.Outcome.Trunk = r.state.Trunk.Name
	return r, nil
}

func (r *run) dispatch() (verb.Report, error) {
	act, preview := r.accept, r.previewAccept
	switch {
	case r.call.Command == "queue":
		return r.enqueue()
	case r.call.Command == "grant":
		return r.grant()
	case r.call.Command == "emergency":
		act, preview = r.emergency, r.previewEmergency
	case r.opts.all:
		act, preview = r.acceptAll, r.previewAll
	}
	if !r.call.DryRun() {
		return act()
	}
	if j := r.lander.Interrupted(); j != nil {
		return r.preview("Accept", view.RecoveryPlan(j), "An interrupted landing comes first.")
	}
	return preview()
}

// answer reports all that the run has done. stop is what ended it early, if anything did.
func (r *run) answer(stop error, next ...result.Hint) (verb.Report, error) {
	if len(next) == 0 && !r.opts.all {
		next = r.lander.RestOfInterrupted()
	}
	v := view.Outcome{
		Outcome: r.lander.Outcome, Stop: stop, WholeQueue: r.opts.all, Recovered: r.log.recovered,
		Stranded: r.state.Project.Stranded(), Next: next,
	}
	failure := v.Failure()
	if failure == nil {
		r.log.succeed()
		return v.Report(), nil
	}
	if failed := v.Failed(); stop == nil {
		r.log.About(failed[0].Branch, failed[0].Head)
	}
	if v.IsOfSeveral() {
		r.call.Show(v.Summary())
	}
	return verb.Report{}, failure
}

// preview is a dry run's plan, with the queue as it stands.
func (r *run) preview(title string, actions []verb.Action, details ...string) (verb.Report, error) {
	q, err := r.state.Queue()
	return view.WithQueue(verb.Preview(title, actions, details...), q, r.state.Project.Here), err
}
