package view

import (
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/publish"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// PublishData is the result of a publication, and of one that failed after the push.
type PublishData struct {
	ID     string `json:"id"`
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
	Base   string `json:"base"`
	Proven bool   `json:"proven"`
	Pushed bool   `json:"pushed"`

	Outcome      string              `json:"outcome,omitempty"`
	AutoMerge    bool                `json:"auto_merge,omitempty"`
	PullRequest  *pullrequest.Record `json:"pull_request,omitempty"`
	ProposalURL  string              `json:"proposal_url,omitempty"`
	ForgeFailure *forge.Failure      `json:"forge_failure,omitempty"`
}

// PublishDataOf is for a plan whose push has been made.
func PublishDataOf(plan *publish.Plan) PublishData {
	t := plan.Task
	return PublishData{
		ID: t.ID, Remote: t.Target.Remote, Branch: t.Target.Branch, Commit: t.Head, Base: plan.Base,
		Proven: plan.Proof != nil, Pushed: plan.Pushes, Outcome: plan.Outcome, AutoMerge: plan.HandedOver,
		PullRequest: t.Record, ProposalURL: plan.ProposalURL, ForgeFailure: plan.Failure,
	}
}

// Published reports a plan that has run.
func Published(plan *publish.Plan) verb.Report {
	data := PublishDataOf(plan)
	name := data.ID
	if plan.Task.Checkout.Main {
		// Its id would read as the trunk's name.
		name = plan.Task.Branch
	}
	title := "Published " + name
	if !data.Pushed && (data.Outcome == "" || data.Outcome == "unchanged") {
		title = name + " is published already"
	}
	commit := git.ShortID(data.Commit) + " on " + data.Remote + "/" + data.Branch
	if !data.Proven {
		commit += ", without Proof"
	}
	hints := publishHints(data, plan.StaleBase)
	return verb.Report{Data: data, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		fields := []page.Field{{Label: "Commit", Value: commit}}
		if data.Outcome != "" {
			fields = append(fields,
				page.Field{Label: "PR", Value: summary(data.PullRequest) + ", into " + data.Base},
				page.Field{Label: "URL", Value: data.PullRequest.URL})
		}
		if data.AutoMerge {
			fields = append(fields, page.Field{Label: "Merge", Value: "left to the forge, as soon as its rules allow"})
		}
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}

func publishHints(data PublishData, staleBase string) (hints []result.Hint) {
	if data.Outcome == "" {
		sentence := "Unless it has one, open its pull request on the forge, into " + data.Base + "."
		switch {
		case staleBase != "":
			sentence = "If its pull request still goes into " + staleBase + ", change that to " + data.Base + "."
		case data.PullRequest != nil && data.PullRequest.State == "":
			sentence = "Its pull request is " + summary(data.PullRequest) + "."
		case data.ProposalURL != "":
			sentence = "Unless it has one, open its pull request at " + data.ProposalURL
		}
		hints = append(hints, result.Hint{ID: "pull-request", Text: sentence})
	}
	if data.ForgeFailure != nil {
		hints = append(hints, data.ForgeFailure.Advice)
	}
	later := result.Hint{ID: "sync", Text: "Later, see what has become of it.", Command: "git discern sync"}
	return append(hints, later)
}
