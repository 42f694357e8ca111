package main

import (
	"context"

	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// run is one call of a command that has an effect.
type run struct {
	*verb.Call
	project  *project.Project
	ctx      context.Context
	repo     git.Client
	occupied map[string]*lock.Lock
}

func begin(call *verb.Call, path string) (*run, error) {
	p, err := call.Open(path)
	if err != nil {
		return nil, err
	}
	return &run{Call: call, project: p, ctx: call.Begin(), repo: p.Repo(), occupied: map[string]*lock.Lock{}}, nil
}

func (r *run) releaseLocks() {
	for _, held := range r.occupied {
		held.Release()
	}
}

// occupy keeps other runs off the worktree that git calls name, until this one ends.
func (r *run) occupy(name string) error {
	if r.DryRun() || r.occupied[name] != nil {
		return nil
	}
	held, err := lock.Take(r.ctx, task.BusyLock(r.project, name), r.Command, func(holder string) error {
		return result.Errorf(result.PreconditionFailed, "%s is in use by a running %s", name, holder).
			Hint("Try again when that has ended. To see how far it is:", "git discern status")
	})
	r.occupied[name] = held
	return err
}

// lockRegistry keeps our runs from reading each other's half-written entries in
// git's list of worktrees. It is held for that alone, never for a checkout or a command.
func (r *run) lockRegistry(ctx context.Context) (*lock.Lock, error) {
	if r.DryRun() {
		return nil, nil
	}
	return lock.Take(ctx, r.project.LockPath("registry"), r.Command, func(string) error {
		r.Progress("waiting for another worktree to be added or removed")
		return nil
	})
}

// linked finds a task's worktree, which must not be the main checkout.
func (r *run) linked(name string) (project.Checkout, error) {
	checkout, err := r.findTask(name)
	if err == nil && checkout.GitDir != r.project.Here.GitDir {
		r.Facts.About(checkout.Branch, checkout.Head)
	}
	if err == nil && checkout.Main {
		if name == "" || name == "." {
			name = "this"
		}
		err = result.Errorf(result.PreconditionFailed, "%s is the main checkout, and %s is only for a task's worktree",
			name, r.Command).
			Hint("Name a task.", "git worktree list")
	}
	return checkout, err
}

// findTask is task.Find, and says so if the name is that of a task which was parked or removed.
func (r *run) findTask(name string) (project.Checkout, error) {
	checkout, err := task.Find(r.project, name)
	if err == nil || verb.Explain(err).Slug != result.UnknownTarget {
		return checkout, err
	}
	if failure := r.explainRemoved(name); failure != nil {
		return checkout, failure
	}
	return checkout, err
}

// present is linked for a command that works in the worktree's folder, and occupies it.
func (r *run) present(name string) (project.Checkout, error) {
	checkout, err := r.linked(name)
	if err != nil {
		return checkout, err
	}
	if err := requireLinked(r.project, checkout); err != nil {
		return checkout, err
	}
	return checkout, r.occupy(checkout.Name())
}

func requireLinked(p *project.Project, checkout project.Checkout) error {
	if checkout.Linked() {
		return nil
	}
	failure := result.Errorf(result.PreconditionFailed, "%s is missing, or has lost its link to this repository",
		checkout.Path)
	failure.Hints = append(failure.Hints, p.LinkAdvice(checkout))
	return failure
}

// perform prints the plan in a dry run, and otherwise carries it out and reports.
func (r *run) perform(title string, actions []verb.Action, done func() verb.Report) (verb.Report, error) {
	if r.DryRun() {
		return verb.Preview(title, actions), nil
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, err
	}
	return done(), nil
}

// say is a report of one sentence, with what to do next.
func say(data any, sentence string, hints ...result.Hint) verb.Report {
	return verb.Report{Data: data, Message: sentence, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Normal, sentence)
		for _, hint := range hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
	}}
}

// ours is a command of this verb, ready to paste.
func ours(words ...string) string {
	return text.Command(append([]string{"git", "discern", "worktree"}, words...)...)
}

func clientOf(checkout project.Checkout) git.Client {
	return git.Client{Dir: checkout.Path}
}

// named is the data of a command that has nothing to tell but the task it worked on.
type named struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}
