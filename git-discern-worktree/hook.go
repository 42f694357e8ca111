package main

import (
	"os"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c commands) declareHook() {
	hook := c.Command("hook", "Have plain git worktree add set its worktrees up, and keep the shared hooks working.")
	c.effect(hook.Command("install", "Add our line to git's hooks, keeping any that are there."), installHook)
	c.effect(hook.Command("uninstall", "Take it out again."), uninstallHook)
	c.query(hook.Command("check", "List the hooks that are broken, and the worktrees that run none."), checkHooks)
	c.effect(hook.Command("repair", "Point hooks that name a removed worktree at the main checkout."), repairHooks)
	c.query(hook.Command("run", "What the hook calls.").Hidden(), runHook)
}

type hookData struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
}

func hookActions(p *project.Project, changes []hooks.Change) (actions []verb.Action) {
	for _, change := range changes {
		apply := func() error { return change.Apply(p) }
		actions = append(actions, verb.Action{Kind: "git", Label: change.Label, Note: change.Note, Do: apply})
	}
	return actions
}

func installHook(r *run) (verb.Report, error) {
	path, changes, err := hooks.PlanInstall(r.project)
	done := say(hookData{path, true}, "git worktree add now sets its worktrees up.")
	if err != nil || len(changes) == 0 {
		return done, err
	}
	return r.perform("Install the hook", hookActions(r.project, changes), func() verb.Report { return done })
}

func uninstallHook(r *run) (verb.Report, error) {
	path, changes, err := hooks.PlanUninstall(r.project)
	if err != nil || len(changes) == 0 {
		return say(hookData{path, false}, "The hook is not installed."), err
	}
	return r.perform("Uninstall the hook", hookActions(r.project, changes), func() verb.Report {
		return say(hookData{path, false}, "The hook is uninstalled.")
	})
}

type hookProblems struct {
	Problems []hooks.Problem `json:"problems"`
}

func reportHookProblems(problems []hooks.Problem) verb.Report {
	var hints []result.Hint
	for _, problem := range problems {
		hints = append(hints, result.Hint{ID: "hook-" + problem.Kind, Text: problem.Advice(), Command: problem.Command})
	}
	sentence := "The hooks have no problem."
	if len(problems) > 0 {
		sentence = "The hooks have " + text.Count(len(problems), "problem") + "."
	}
	return say(hookProblems{append([]hooks.Problem{}, problems...)}, sentence, hints...)
}

func checkHooks(call *verb.Call) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	problems, err := hooks.Check(p)
	return reportHookProblems(problems), err
}

func repairHooks(r *run) (verb.Report, error) {
	changes, err := hooks.PlanRepair(r.project)
	if err != nil {
		return verb.Report{}, err
	}
	actions := hookActions(r.project, changes)
	if r.DryRun() {
		return verb.Preview("Repair the hooks", actions), nil
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, err
	}
	problems, err := hooks.Check(r.project)
	return reportHookProblems(problems), err
}

// runHook sets up the worktree that git has just made. Its branch may be a
// stranger's, so nothing that the branch declares is read.
func runHook(call *verb.Call) (verb.Report, error) {
	quiet := verb.Report{Render: func(*page.Page) {}}
	gitDir, err := git.Line(git.Client{}.Read("rev-parse", "--absolute-git-dir"))
	if err != nil || filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return quiet, err
	}
	checkout := project.Checkout{GitDir: gitDir}
	// Start writes the metadata before it runs the hook.
	if metadata, err := task.ReadMetadata(checkout); err != nil || metadata.CreatedFrom != nil || task.IsReady(checkout) {
		return quiet, nil
	}
	r, err := begin(call, filepath.Dir(filepath.Dir(gitDir)))
	if err != nil {
		return quiet, err
	}
	defer r.releaseLocks()
	here, err := os.Getwd()
	if err == nil {
		checkout, err = task.Find(r.project, here)
	}
	if err != nil || checkout.Main {
		return quiet, err
	}
	s, err := newSetup(r, checkout, true)
	if err != nil {
		return quiet, err
	}
	s.unasked = true
	if err := r.occupy(checkout.Name()); err != nil {
		return quiet, err
	}
	return s.converge(nil)
}
