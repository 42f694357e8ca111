package main

import (
	"context"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/view"
	"git-discern/lib/checks"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// open observes the named task, or without a name the checkout that the user stands in.
// The run is logged as that checkout's, wherever it was typed.
func open(call *verb.Call, name string) (*checkout.State, view.View, error) {
	v, err := viewOf(name)
	if err != nil {
		return nil, v, err
	}
	s, err := checkout.Observe(v.Elsewhere, call.Open)
	if err != nil {
		return nil, v, v.Failure(err, nil)
	}
	call.Facts.Clean = new(len(s.Uncommitted) == 0)
	warn(call, s.Warnings)
	return s, v, nil
}

// viewOf finds the named task. The view is the zero one if the user stands in that task, or named none.
func viewOf(name string) (view.View, error) {
	if name == "" {
		return view.View{}, nil
	}
	p, err := project.Open("")
	if err != nil {
		return view.View{}, err
	}
	found, err := task.Find(p, name)
	if err != nil || found.GitDir == p.Here.GitDir {
		return view.View{}, err
	}
	if !found.Linked() {
		return view.View{}, result.Errorf(result.PreconditionFailed,
			"%s is missing, or has lost its link to this repository", found.Path).
			Hint("See how to mend it.", mendCommand())
	}
	return view.View{Elsewhere: found.Path, Task: task.ID(p, found)}, nil
}

func mendCommand() string {
	if verb.Installed("status") {
		return "git discern status --all"
	}
	return "git worktree list --verbose"
}

// begin is open for a command that runs the project's own commands. The context ends at a signal.
func begin(call *verb.Call, name string) (context.Context, *checkout.State, view.View, error) {
	s, v, err := open(call, name)
	if err != nil {
		return nil, nil, v, err
	}
	ctx := call.Begin()
	if v.Elsewhere != "" {
		// A part of a name may fit another task than the user had in mind.
		call.Progress("in " + s.Name() + ", at " + v.Elsewhere)
	}
	if refusal := task.RefuseQuarantined(s.Project, s.Here); refusal != nil {
		return nil, nil, v, refusal
	}
	if err := checks.Refusal(s.Config); err != nil {
		return nil, nil, v, v.Failure(err, nil)
	}
	return ctx, s, v, nil
}

func callerOf(call *verb.Call) runner.Caller {
	return runner.Caller{
		Progress: call.Progress, Warn: call.Warn,
		Live: call.Live(), Color: call.Style().Color,
		SpawnedBy: call.SpawnedBy(),
	}
}

func warn(call *verb.Call, warnings []string) {
	for _, warning := range warnings {
		call.Warn(warning)
	}
}
