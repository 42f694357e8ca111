package owner

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/view"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func (o Owner) askAboutTask(ctx context.Context, request consent.Request, authority landing.Authority) (bool, error) {
	if !o.Terminal.Interactive() {
		return false, nil
	}
	incoming, err := o.State.Incoming(request.Head)
	if err != nil {
		return false, err
	}
	o.Terminal.Show(view.Proposal(view.Proposed{Request: request, Incoming: incoming}, authority))
	return o.ask(ctx, "Land it on "+o.State.Trunk.Name+"?", request), nil
}

func (o Owner) askAboutQueue(ctx context.Context, q consent.Queue) (bool, error) {
	if !o.Terminal.Interactive() {
		return false, nil
	}
	var tasks []view.Proposed
	for i, request := range q.Listed() {
		incoming, err := o.State.Incoming(request.Head)
		if err != nil {
			return false, err
		}
		tasks = append(tasks, view.Proposed{
			Request: request, Incoming: incoming, Granted: q.IsGranted(request),
			Follows: slices.DeleteFunc(consent.IDs(q.Ready[i].Parents), request.IsBuiltOn),
		})
	}
	o.Terminal.Show(view.BatchProposal(tasks))
	question := "Land these " + strconv.Itoa(len(tasks)) + " on " + o.State.Trunk.Name + "?"
	if len(tasks) == 1 {
		question = "Land it on " + o.State.Trunk.Name + "?"
	}
	if len(q.Granted) > 0 {
		question += " With no, only the granted land."
	}
	return o.ask(ctx, question, q.Ungranted()...), nil
}

// ask offers the diffs of the requests, if there are any, and after those asks again.
func (o Owner) ask(ctx context.Context, question string, requests ...consent.Request) bool {
	const no, yes, diff = "No", "Yes", "Diff"
	if len(requests) == 0 {
		return o.Terminal.Choose(ctx, question, no, yes) == yes
	}
	for {
		answer := o.Terminal.Choose(ctx, question, no, yes, diff)
		if answer != diff {
			return answer == yes
		}
		for _, request := range requests {
			if err := o.showDiff(ctx, request); ctx.Err() != nil {
				return false
			} else if err != nil {
				o.Terminal.Warn("the diff of " + request.EffortID + " was not shown in full: " + err.Error())
			}
		}
	}
}

// showDiff hands the terminal to the user's pager.
func (o Owner) showDiff(ctx context.Context, request consent.Request) error {
	trunk := o.State.Trunk.Local.Name
	args := []string{"discern", "worktree", "diff", "--committed", "--base=" + trunk, request.Checkout.Path}
	// That verb shows what a task holds now, which need not be what it submitted.
	if request.Checkout.Head != request.Head || request.Checkout.Main || !verb.Installed("worktree") {
		args = []string{"diff", trunk + "..." + request.Head, "--"}
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = o.State.Project.Home(), append(project.Environ(), o.Terminal.SpawnedBy())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// A pager that is killed leaves the terminal as it had set it, and Ctrl-C reaches it anyway.
	cmd.Cancel = nil
	return cmd.Run()
}
