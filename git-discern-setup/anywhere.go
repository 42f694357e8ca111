package main

// The commands in this file work in any checkout.

import (
	"git-discern/git-discern-setup/internal/doctor"
	"git-discern/git-discern-setup/internal/improvement"
	"git-discern/git-discern-setup/internal/proposal"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

func overview(call *verb.Call) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	s, err := state.Observe(p)
	if err != nil {
		return verb.Report{}, err
	}
	return view.Overview(s), nil
}

func runDoctor(call *verb.Call) (verb.Report, error) {
	call.OnlyLooks()
	var checks []doctor.Check
	if p, err := call.Open(""); err != nil {
		checks = doctor.ExamineWithoutProject(err)
	} else {
		checks = doctor.Examine(p, call.SpawnedBy())
	}
	report, failure := view.Doctor(checks), doctor.Failure(checks)
	if failure == nil {
		return report, nil
	}
	call.Show(report)
	failure.Data = report.Data
	return verb.Report{}, failure
}

func scoreSetup(call *verb.Call, minScore uint) (verb.Report, error) {
	if minScore > 100 {
		return verb.Report{}, result.Errorf(result.InvalidValue, "--min-score cannot be above 100")
	}
	call.OnlyLooks()
	p, err := openCheckout(call)
	if err != nil {
		return verb.Report{}, err
	}
	facts, err := improvement.Observe(p, call.SpawnedBy())
	if err != nil {
		return verb.Report{}, err
	}
	card := improvement.Score(facts)
	report := view.Improvement(card)
	if card.Score >= int(minScore) {
		return report, nil
	}
	call.Show(report)
	failure := result.Errorf(improvement.BelowMinScore, "the score is %d, which is below %d", card.Score, minScore)
	failure.Data, failure.Hints = report.Data, report.Hints
	return verb.Report{}, failure
}

func printProposal(call *verb.Call) (verb.Report, error) {
	call.OnlyLooks()
	p, err := openCheckout(call)
	if err != nil {
		return verb.Report{}, err
	}
	found, err := proposal.For(p, call.Warn)
	if err != nil {
		return verb.Report{}, err
	}
	return view.ConfigOnly(view.Proposed(found, found.File())), nil
}

// openCheckout opens the project for a command that needs its files.
func openCheckout(call *verb.Call) (*project.Project, error) {
	p, err := call.Open("")
	if err == nil && p.Here.Path == "" {
		return nil, result.Errorf(result.PreconditionFailed, "this repository is bare, and has no files to work on").
			Hint("Run it inside one of the worktrees.", "git worktree list")
	}
	return p, err
}
