package main

import (
	"cmp"
	"context"
	"slices"

	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/page"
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
	turn    *lock.Lock

	trunk trunk.Trunk
	// branch is the setup's, and has no ID if there is none.
	branch   git.Ref
	changes  []git.Change
	progress adoption.Progress
}

func (r *run) observe() (err error) {
	p := r.project
	var refs map[string]git.Ref
	if r.trunk, refs, err = trunk.Read(p); err != nil {
		return err
	}
	if p.Here.Path != "" {
		r.changes, err = p.Git.Changes()
	}
	r.branch = refs[git.Heads+adoption.Branch]
	r.progress = adoption.Inspect(p, r.branch.ID != "", len(r.changes) == 0, p.Home(), r.trunk.RemoteName)
	return err
}

// enter readies a command that commits in the main checkout, or switches it.
func (r *run) enter() (err error) {
	r.ctx = r.Begin()
	p := r.project
	main, err := p.Main()
	switch {
	case err != nil:
		return err
	case main == nil || main.GitDir != p.CommonDir:
		// There the main checkout is the one that holds the trunk, so it cannot be switched.
		return result.Errorf(slugNotMainCheckout, "setup needs the main checkout of a repository that is not bare").
			Hint("In the trunk's worktree, write the config by hand, commit it, and run worktree probe. This prints one to start from.", ours("begin", "--print"))
	case !p.Here.Main:
		return result.Errorf(slugNotMainCheckout, "setup happens in the main checkout, and this is a task's worktree").
			Hint("See how it stands there.", main.GitCommand("discern", "setup"))
	case p.Here.Stopped().Kind != "":
		return result.Errorf(result.PreconditionFailed, "this checkout is in the middle of a git %s", p.Here.Stopped().Kind).Hint("Finish or abort that first.", "git status")
	}
	if !r.DryRun() {
		r.turn, err = lock.Take(r.ctx, p.LockPath("setup"), r.Command, func(holder string) error {
			return result.Errorf(result.PreconditionFailed, "setup %s is running", holder).Hint("Try again when that has ended.", "")
		})
	}
	return cmp.Or(err, r.observe())
}

// reread follows a change that we made to the checkout.
func (r *run) reread() error {
	p, err := project.Open(r.project.Here.Path)
	if err != nil {
		return err
	}
	r.project = p
	return r.observe()
}

func (r *run) onBranch() bool { return r.project.Here.Branch == adoption.Branch }

// requireClean lets the given paths be.
func (r *run) requireClean(because string, except ...string) error {
	paths := slices.DeleteFunc(git.Paths(r.changes), func(path string) bool { return slices.Contains(except, path) })
	if len(paths) == 0 {
		return nil
	}
	return result.Errorf(result.DirtyWorktree, "the main checkout must be clean, since %s; uncommitted: %s", because, text.List(paths, 6)).
		Hint("Commit those files, ignore them, or move them away.", "git status")
}

// outOfTurn refuses a command that is not the next step, and names the one that is.
func (r *run) outOfTurn(message string) error {
	failure := result.Errorf(result.PreconditionFailed, "%s", message)
	if r.progress.Phase == adoption.InProgress {
		failure.Slug = result.SetupUnfinished
	}
	failure.Hints = r.next()
	return failure
}

// next is what to do now, even if setup is done.
func (r *run) next() []result.Hint {
	if r.progress.Next.Text != "" {
		return []result.Hint{r.progress.Next}
	}
	if !verb.Installed("worktree") {
		return nil
	}
	return []result.Hint{{ID: "probe", Text: "After a change to discern.toml, check that a fresh worktree still works.", Command: "git discern worktree probe"}}
}

// ours is a command of this verb, ready to paste.
func ours(words ...string) string {
	return text.Command(append([]string{"git", "discern", "setup"}, words...)...)
}

// report ends in the next step.
func (r *run) report(title string, data any, fields ...page.Field) verb.Report {
	return titled(title, data, r.next(), fields...)
}

func titled(title string, data any, hints []result.Hint, fields ...page.Field) verb.Report {
	return verb.Report{Data: data, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}

func (r *run) requireCheckout() error {
	if r.project.Here.Path == "" {
		return result.Errorf(result.PreconditionFailed, "this repository is bare, and has no files to work on").Hint("Run it inside one of the worktrees.", "git worktree list")
	}
	return nil
}

func (r *run) ensure() error {
	_, err := r.Spawn(r.ctx, r.project.Here.Path, "worktree", "ensure", "--landed")
	return err
}
