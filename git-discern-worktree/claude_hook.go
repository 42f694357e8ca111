package main

// The commands in this file are Claude Code's WorktreeCreate and WorktreeRemove hooks.

import (
	"context"
	"os"
	"path/filepath"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/git-discern-worktree/internal/claudehook"
	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/drop"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/launch"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/agent"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

func (c declarations) declareClaudeHooks(hook *kingpin.CmdClause) {
	command := hook.Command("create", "For Claude Code's WorktreeCreate: start the task that stdin names.")
	c.handle(verb.WithDryRun(command), createForClaude)
	command = hook.Command("remove", "For its WorktreeRemove: park that task, or drop it if it holds no work.")
	c.handle(verb.WithDryRun(command), removeForClaude)
}

// createForClaude prints the path alone, which is the answer that Claude Code reads.
func createForClaude(call *verb.Call) (verb.Report, error) {
	event, err := claudehook.Read(os.Stdin)
	if err != nil {
		return verb.Report{}, err
	}
	if event.Name == "" {
		return verb.Report{}, claudehook.Malformed("it has no name")
	}
	return actIn(call, event.Dir, func(ctx context.Context, w wiring) (verb.Report, error) {
		earlier, err := claudehook.Named(w.project, event.Name)
		if err != nil {
			return verb.Report{}, err
		}
		if earlier != nil {
			return view.Path(task.ID(w.project, *earlier), earlier.Path), nil
		}
		d, err := startTask(ctx, w, create.Request{Name: event.Name})
		if err != nil {
			return verb.Report{}, err
		}
		if call.DryRun() {
			return view.StartPreview(d), nil
		}
		if err := (launch.History{WorktreeName: event.Name}).Add(d.Checkout, agent.Claude); err != nil {
			call.Warn("the task will not remember its agent: " + err.Error())
		}
		return startedAsPath(w, d), nil
	})
}

func removeForClaude(call *verb.Call) (verb.Report, error) {
	event, err := claudehook.Read(os.Stdin)
	switch path := event.WorktreePath; {
	case err != nil:
		return verb.Report{}, err
	case !filepath.IsAbs(path):
		return verb.Report{}, claudehook.Malformed("it has no absolute worktree_path")
	case !files.Exists(path):
		// A landing has removed it during the session.
		return view.Sentence(nil, path+" is gone already."), nil
	}
	return actIn(call, event.WorktreePath, func(ctx context.Context, w wiring) (verb.Report, error) {
		checkout := w.project.Here
		if checkout.Path != project.Resolve(event.WorktreePath) {
			return verb.Report{}, result.Errorf(result.UnknownTarget, "%s is not the root of a worktree",
				event.WorktreePath).Hint("See which there are.", "git worktree list")
		}
		if err := lookup.RequireTask(checkout, checkout.Path, call.Command); err != nil {
			return verb.Report{}, err
		}
		submission, err := landing.ReadSubmission(checkout)
		if err != nil {
			return verb.Report{}, err
		}
		if submission != nil {
			return view.KeptForLanding(task.ID(w.project, checkout), checkout.Path), nil
		}
		return dropOrPark(ctx, w, checkout.Path)
	})
}

// dropOrPark parks whatever a drop would refuse for its work, since only a parked task is kept for good.
func dropOrPark(ctx context.Context, w wiring, path string) (verb.Report, error) {
	planner := w.dropPlanner()
	planned, err := planner.Plan(ctx, drop.Request{Name: path, By: recovery.ByDrop})
	if err != nil {
		planned, err = planner.Plan(ctx, drop.Request{Name: path, By: recovery.ByPark, Force: true})
	}
	if err != nil {
		return verb.Report{}, err
	}
	return performRemoval(ctx, w, planned)
}
