package main

import (
	"context"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// run is one call of the verb.
type run struct {
	*verb.Call
	options
	project *project.Project
	ctx     context.Context
	trunk   trunk.Trunk
	repo    git.Client
	turn    *lock.Lock
	// landed is what this call has landed so far.
	landed []landedTask
}

func begin(call *verb.Call, opts options) (*run, error) {
	p, err := call.Open("")
	if err != nil {
		return nil, err
	}
	r := &run{Call: call, options: opts, project: p, ctx: call.Begin(), repo: p.Repo()}
	if !call.DryRun() {
		// In a partial clone, the trunk's grants may not have been fetched yet.
		r.repo = r.repo.Fetching()
	}
	if p.Config.Repository.Landing == config.LandPullRequest {
		t, _, _ := trunk.Read(p)
		remotes, _ := p.Remotes()
		return nil, result.Errorf(result.PreconditionFailed, "this project lands by pull request, and accept moves only the local trunk").
			Hint("Publish the branch for review.", text.Command("git", "push", "--set-upstream", remotes.Push(t.RemoteName), "HEAD"))
	}
	return r, r.readTrunk()
}

func (r *run) readTrunk() error {
	t, refs, err := trunk.Read(r.project)
	if err != nil {
		return err
	}
	r.trunk = t
	if missing := t.Missing(r.project, refs); missing != nil {
		return missing
	}
	return nil
}

// takeTurn waits until no other landing runs, and settles one that was killed.
func (r *run) takeTurn(effort string) (err error) {
	if r.turn != nil {
		return r.readTrunk()
	}
	// While we wait, another landing may remove the folder that we stand in.
	r.project.StepOut()
	r.turn, err = lock.Take(r.ctx, landing.LockPath(r.project), effort, func(holder string) error {
		r.Progress("waiting for the landing of " + holder)
		return nil
	})
	if err == nil {
		err = r.readTrunk()
	}
	if err == nil {
		err = r.recover()
	}
	return err
}

func (r *run) endTurn() {
	r.turn.Release()
	r.turn = nil
}

func (r *run) queue() (landing.Queue, error) {
	checkouts, err := r.project.Checkouts()
	if err != nil {
		return landing.Queue{}, err
	}
	return landing.ReadQueue(r.project, r.trunk, checkouts)
}

// discernIn is a command for a checkout, from where the user stands.
func (r *run) discernIn(checkout project.Checkout, words ...string) string {
	words = append([]string{"discern"}, words...)
	if checkout.GitDir != r.project.Here.GitDir {
		return checkout.GitCommand(words...)
	}
	return text.Command(append([]string{"git"}, words...)...)
}
