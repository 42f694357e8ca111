package view

import (
	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type setupData struct {
	taskData
	provision.Outcome
}

// SetUp reports a setup, given the steps that ran.
func SetUp(setup *provision.Setup, steps []result.Step) verb.Report {
	id := setup.Worktree.Identity.ID
	data := setupData{taskData{id, setup.Worktree.Checkout.Path}, setup.Outcome}
	return Sentence(data, id+" is set up"+exceptFailures(steps)+".", data.Hints(id)...)
}

// NoSetupNeeded is the answer of ensure in the main checkout.
func NoSetupNeeded() verb.Report {
	return Sentence(nil, "This is the main checkout, which needs no setup.",
		result.Hint{ID: "start-task", Text: "Give each new task a worktree of its own.", Command: "git discern start"})
}

// TornDown reports a teardown of a task that had so many resources, and still has those that are kept.
func TornDown(id, path string, had, kept int) verb.Report {
	data := taskData{id, path}
	destroyed := "Destroyed " + text.Count(had-kept, "resource") + " of " + id
	switch {
	case had == 0:
		return Sentence(data, id+" has no resources.")
	case kept > 0:
		return Sentence(data, destroyed+", and kept "+text.Count(kept, "resource")+
			" that another worktree may be using.")
	}
	return Sentence(data, destroyed+".",
		result.Hint{ID: "setup", Text: "Setup creates them again.", Command: cmdline.Worktree("setup", id)})
}

type hookData struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
}

// Hook reports whether the hook at path sets up the worktrees that plain git adds.
func Hook(path string, installed bool, sentence string) verb.Report {
	return Sentence(hookData{path, installed}, sentence)
}

type hookProblemsData struct {
	Problems []hooks.Problem `json:"problems"`
}

// HookProblems reports a check of the shared hooks.
func HookProblems(problems []hooks.Problem) verb.Report {
	var hints []result.Hint
	for _, problem := range problems {
		hints = append(hints, result.Hint{ID: "hook-" + problem.Kind, Text: problem.Advice(), Command: problem.Command})
	}
	sentence := "The hooks have no problem."
	if len(problems) > 0 {
		sentence = "The hooks have " + text.Count(len(problems), "problem") + "."
	}
	return Sentence(hookProblemsData{append([]hooks.Problem{}, problems...)}, sentence, hints...)
}
