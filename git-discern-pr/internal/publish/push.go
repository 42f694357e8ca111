package publish

import (
	"context"
	"slices"

	"git-discern/lib/divergence"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// push is how the remote's branch gets to the task's commit.
type push struct {
	// replaces is the remote's commit. It is empty for a new branch.
	replaces string
	// rewrites is true if that commit is not in the task's history any more.
	rewrites bool
}

// planPush allows a rewrite only of commits that the task has had, or has a copy of.
func (p *Plan) planPush(ctx context.Context) (err error) {
	t, remote := p.Task, p.fleet.Remote(p.Task.Target.Remote)
	if p.push.replaces, err = remote.PushedTip(ctx, t.Target.Branch); err != nil {
		return err
	}
	p.Pushes = p.push.replaces != t.Head
	if p.push.replaces == "" || p.fleet.Contains(t.Head, p.push.replaces) {
		return nil
	}
	if p.push.replaces != t.Target.Copy.ID {
		into := p.trackingRef()
		if p.runner.DryRun() {
			into = ""
		}
		if err := remote.FetchBranch(ctx, t.Target.Branch, into); err != nil {
			return err
		}
	}
	repo := p.fleet.Project.Repo().Fetching()
	sides, err := divergence.Read(repo, p.fleet.Project.CommonDir, p.fleet.Trunk, t.Branch, t.Head, p.push.replaces)
	if err != nil {
		return err
	}
	if count := len(sides.Unseen); count > 0 {
		return result.Errorf(result.Conflict, "%s has %s that %s has never had", p.destination(),
			text.Count(count, "commit"), t.ID).Hint("Bring that work in first.", p.pullCommand())
	}
	p.push.rewrites = true
	return nil
}

func (p *Plan) pullCommand() string {
	t := p.Task
	if t.Checkout.Main || p.trackingRef() == "" || !verb.Installed("worktree") {
		return t.Checkout.GitCommand("pull", "--no-rebase", "--ff", "--no-edit", t.Target.Remote, t.Target.Branch)
	}
	return text.Command("git", "discern", "update", t.ID)
}

func (p *Plan) destination() string { return p.Task.Target.Remote + "/" + p.Task.Target.Branch }

// trackingRef is empty if the branch is pushed to a URL.
func (p *Plan) trackingRef() string {
	if !slices.Contains(p.fleet.Remotes.Names, p.Task.Target.Remote) {
		return ""
	}
	return git.Remotes + p.destination()
}

func (p *Plan) pushAction(ctx context.Context) verb.Action {
	commit := git.ShortID(p.Task.Head)
	action := verb.Action{Kind: "git", Label: "push", Note: commit + " to " + p.destination()}
	switch {
	case !p.Pushes && p.Task.Target.Copy.ID == p.Task.Head:
		action.Note = p.destination() + " is at " + commit + " already"
		return action
	case p.push.rewrites:
		action.Note += ", in place of the task's earlier " + git.ShortID(p.push.replaces)
	}
	action.Do = func() error { return p.runPush(ctx) }
	return action
}

func (p *Plan) runPush(ctx context.Context) error {
	t, ref := p.Task, git.Heads+p.Task.Target.Branch
	client, err := p.pushClient()
	if err != nil {
		return err
	}
	client.BaseEnv = task.HookEnviron(p.fleet.Project, client.Dir)
	args := []string{"push", "--quiet"}
	if p.push.rewrites {
		args = append(args, "--force-with-lease="+ref+":"+p.push.replaces)
	}
	// The commit goes by its id, so that one made meanwhile is not published unproven.
	args = append(args, "--end-of-options", t.Target.Remote, t.Head+":"+ref)
	if output, err := client.WithContext(ctx).Write(args...); err != nil {
		if ctx.Err() != nil {
			return err
		}
		// A pre-push hook may explain itself on stdout.
		return result.Errorf(result.ApplyFailed, "cannot push to %s: %s%w", p.destination(), output, err).
			Hint("Mend what git names, and publish again.", p.Command())
	}
	return p.track(ctx)
}

// pushClient runs the checkout's hooks as the user's own push would, but none that an untrusted branch brings.
func (p *Plan) pushClient() (git.Client, error) {
	client := git.Client{Dir: p.Task.Checkout.Path, Progress: p.runner.Progress}
	if task.IsQuarantined(p.Task.Checkout) {
		// The owner's own hook may run the tests of whichever checkout it finds itself in.
		client.Dir = p.fleet.Project.Home()
		return client, nil
	}
	untrusted, err := task.IsUntrusted(p.fleet.Project, p.Task.Checkout)
	if err != nil || !untrusted {
		return client, err
	}
	hooks, err := p.fleet.Project.HooksDir()
	client.Settings = []string{"core.hooksPath=" + hooks}
	return client, err
}

// track does what --set-upstream would, had the push named the branch.
func (p *Plan) track(ctx context.Context) error {
	t, repo := p.Task, p.fleet.Project.Git
	if p.trackingRef() == "" {
		return nil
	}
	// In a clone of a single branch, the push does not do this.
	pushed := git.RefUpdate{Name: p.trackingRef(), New: t.Head, Force: true}
	if err := repo.UpdateRefs(ctx, "pr publish", pushed); err != nil {
		return err
	}
	if upstream := p.fleet.Refs[git.Heads+t.Branch].Upstream; upstream != "" && upstream != p.fleet.Trunk.Remote.Name {
		return nil
	}
	return p.fleet.Track(t.Branch, t.Target.Remote, git.Heads+t.Target.Branch)
}
