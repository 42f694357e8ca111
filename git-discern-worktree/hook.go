package main

import (
	"context"
	"os"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/page"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

func (c declarations) declareHook() {
	hook := c.Command("hook", "Have plain git worktree add set its worktrees up, and keep the shared hooks working.")
	c.effect(hook.Command("install", "Add our line to git's hooks, keeping any that are there."), installHook)
	c.effect(hook.Command("uninstall", "Take it out again."), uninstallHook)
	c.query(hook.Command("check", "List the hooks that are broken, and the worktrees that run none."), checkHooks)
	c.effect(hook.Command("repair", "Point hooks that name a removed worktree at the main checkout."), repairHooks)
	c.declareClaudeHooks(hook)
	c.handle(hook.Command("run", "What the hook calls.").Hidden(), runHook)
}

func installHook(ctx context.Context, w wiring) (verb.Report, error) {
	path, changes, err := hooks.PlanInstall(w.project)
	done := view.Hook(path, true, "git worktree add now sets its worktrees up.")
	if err != nil || len(changes) == 0 {
		return done, err
	}
	return w.perform(ctx, "Install the hook", hooks.Steps(w.project, changes), func() verb.Report { return done })
}

func uninstallHook(ctx context.Context, w wiring) (verb.Report, error) {
	path, changes, err := hooks.PlanUninstall(w.project)
	if err != nil || len(changes) == 0 {
		return view.Hook(path, false, "The hook is not installed."), err
	}
	return w.perform(ctx, "Uninstall the hook", hooks.Steps(w.project, changes), func() verb.Report {
		return view.Hook(path, false, "The hook is uninstalled.")
	})
}

func checkHooks(_ context.Context, w wiring) (verb.Report, error) {
	problems, err := hooks.Check(w.project)
	return view.HookProblems(problems), err
}

func repairHooks(ctx context.Context, w wiring) (verb.Report, error) {
	changes, err := hooks.PlanRepair(w.project)
	if err != nil {
		return verb.Report{}, err
	}
	steps := hooks.Steps(w.project, changes)
	if w.call.DryRun() {
		return view.Preview("Repair the hooks", steps), nil
	}
	if err := plan.Run(ctx, w.call, steps...); err != nil {
		return verb.Report{}, err
	}
	return checkHooks(ctx, w)
}

// runHook sets up the worktree that plain git has just made, and is silent anywhere else.
func runHook(call *verb.Call) (verb.Report, error) {
	quiet := verb.Report{Render: func(*page.Page) {}}
	commonDir, err := provision.AddedByPlainGit()
	if commonDir == "" {
		return quiet, err
	}
	// The project is opened outside the worktree, whose discern.toml may be a stranger's.
	w, err := open(call, commonDir)
	if err != nil {
		return quiet, err
	}
	ctx := call.Begin()
	defer w.locks.ReleaseWorktrees()
	here, err := os.Getwd()
	if err != nil {
		return quiet, err
	}
	checkout, err := task.Find(w.project, here)
	if err != nil || checkout.Main {
		return quiet, err
	}
	if err := w.locks.Worktree(ctx, checkout.Name()); err != nil {
		return quiet, err
	}
	refresh, err := w.provisioner().PlanAdded(checkout)
	if err != nil {
		return quiet, err
	}
	return runRefresh(ctx, w, refresh)
}
