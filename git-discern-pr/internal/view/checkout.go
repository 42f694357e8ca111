package view

import (
	"fmt"

	"git-discern/git-discern-pr/internal/checkout"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type checkoutData struct {
	ID      string           `json:"id"`
	Path    string           `json:"path"`
	Branch  string           `json:"branch"`
	Outcome checkout.Outcome `json:"outcome"`
	// Before is absent for a new branch.
	Before       string              `json:"before,omitempty"`
	Commit       string              `json:"commit"`
	Quarantined  bool                `json:"quarantined"`
	PullRequest  *pullrequest.Record `json:"pull_request"`
	ForgeFailure *forge.Failure      `json:"forge_failure,omitempty"`
}

var checkoutTitles = map[checkout.Outcome]string{
	checkout.Started:   "Checked out #%d as %s",
	checkout.Advanced:  "Brought the new commits of #%d to %s",
	checkout.Rewritten: "Brought the rewritten commits of #%d to %s",
	checkout.Merged:    "Merged the new commits of #%d into %s",
	checkout.Unchanged: "#%d has nothing new for %s",
}

// CheckedOut reports a plan that has run.
func CheckedOut(plan *checkout.Plan, printPath bool) verb.Report {
	t := plan.Task
	data := checkoutData{
		ID: t.ID, Path: t.Checkout.Path, Branch: t.Branch, Outcome: plan.Outcome, Before: plan.Before, Commit: t.Head,
		Quarantined: plan.Quarantined, PullRequest: t.Record, ForgeFailure: plan.Failure,
	}
	title, hints := fmt.Sprintf(checkoutTitles[plan.Outcome], plan.Pull.Number, t.ID), checkoutHints(data)
	return verb.Report{Data: data, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		if printPath {
			p.Verbatim(data.Path)
			return
		}
		p.Title(title)
		fields := []page.Field{
			{Label: "Path", Value: data.Path},
			{Label: "Branch", Value: data.Branch + " at " + git.ShortID(data.Commit)},
			{Label: "PR", Value: p.Join(summary(t.Record), t.Record.URL)},
		}
		if data.Quarantined {
			const note = "none yet, so no setup command runs in it, and it inherits no env key"
			fields = append(fields, page.Field{Label: "Trust", Value: note, Tone: page.Warn})
		}
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}

func checkoutHints(data checkoutData) (hints []result.Hint) {
	if data.Before != "" && data.Before != data.Commit {
		hints = append(hints, result.Hint{ID: "review", Text: "Read what has changed since.",
			Command: text.Command("git", "diff", git.ShortID(data.Before), git.ShortID(data.Commit))})
	} else {
		hints = append(hints, result.Hint{ID: "review", Text: "Read it.",
			Command: text.Command("git", "discern", "diff", data.ID)})
	}
	if data.Quarantined {
		hints = append(hints, result.Hint{
			ID: "trust-branch", Text: "If the owner has read it and trusts it, set it up.",
			Command: text.Command("git", "discern", "worktree", "setup", data.ID, "--trust"),
		})
	}
	return hints
}
