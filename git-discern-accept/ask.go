package main

import (
	"os"
	"os/exec"
	"strconv"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// askAbout reports whether the owner, if there is one at a terminal, says yes to a task.
func (r *run) askAbout(request consent.Request, authority landing.Authority) (bool, error) {
	if !r.call.Interactive() {
		return false, nil
	}
	incoming, err := r.state.Incoming(request.Head)
	if err != nil {
		return false, err
	}
	r.call.Show(view.Proposal(view.Proposed{Request: request, Incoming: incoming}, authority))
	return r.ask("Land it on "+r.state.Trunk.Name+"?", request), nil
}

// askAboutAll is askAbout for all that is ready.
func (r *run) askAboutAll(queue consent.Queue) (bool, error) {
	if !r.call.Interactive() {
		return false, nil
	}
	var tasks []view.Proposed
	var ungranted []consent.Request
	for _, request := range queue.Listed() {
		incoming, err := r.state.Incoming(request.Head)
		if err != nil {
			return false, err
		}
		tasks = append(tasks, view.Proposed{Request: request, Incoming: incoming, Granted: queue.IsGranted(request)})
		if !queue.IsGranted(request) {
			ungranted = append(ungranted, request)
		}
	}
	r.call.Show(view.BatchProposal(tasks))
	question := "Land these " + strconv.Itoa(len(tasks)) + " on " + r.state.Trunk.Name + "?"
	if len(tasks) == 1 {
		question = "Land it on " + r.state.Trunk.Name + "?"
	}
	if len(queue.Granted) > 0 {
		question += " With no, only the granted land."
	}
	return r.ask(question, ungranted...), nil
}

// ask offers the diffs of the requests, and then asks again.
func (r *run) ask(question string, requests ...consent.Request) bool {
	const yes, diff = "Yes", "Diff"
	for {
		answer := r.call.Choose(r.ctx, question, "No", yes, diff)
		if answer != diff {
			return answer == yes
		}
		for _, request := range requests {
			if err := r.showDiff(request); err != nil {
				r.call.Warn("the diff of " + request.EffortID + " was not shown in full: " + err.Error())
			}
		}
	}
}

// showDiff hands the terminal to the user's pager.
func (r *run) showDiff(request consent.Request) error {
	trunk := r.state.Trunk.Local.Name
	args := []string{"discern", "worktree", "diff", "--committed", "--base=" + trunk, request.Checkout.Path}
	// That verb shows what a task holds now, which need not be what it submitted.
	if request.Checkout.Head != request.Head || request.Checkout.Main || !verb.Installed("worktree") {
		args = []string{"diff", trunk + "..." + request.Head, "--"}
	}
	cmd := exec.CommandContext(r.ctx, "git", args...)
	cmd.Dir, cmd.Env = r.state.Project.Home(), append(project.Environ(), r.call.SpawnedBy())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// A pager that is killed leaves the terminal as it had set it, and Ctrl-C reaches it anyway.
	cmd.Cancel = nil
	return cmd.Run()
}
