package main

import (
	"slices"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type doneData struct {
	runData
	// Head is the full id of the proven commit.
	Head        string           `json:"head,omitempty"`
	Mode        string           `json:"mode,omitempty"`
	Proof       *proof.Summary   `json:"proof,omitempty"`
	Scopes      []string         `json:"scopes,omitempty"`
	Checkpoints []checkpointData `json:"checkpoints,omitempty"`
	// Awaiting are the ids of the checkpoints that stop the gate until they are answered.
	Awaiting []string `json:"awaiting,omitempty"`
}

// data has no runner if a Proof was reused, and no Proof if the run failed.
func (a *attempt) data(passed *proof.Record, r *runner) doneData {
	data := doneData{Scopes: a.call.Facts.Scopes, Checkpoints: a.review.data()}
	if r != nil {
		data.runData = r.data()
	}
	if passed != nil {
		data.Head, data.Mode, data.Proof, data.Scopes = passed.Head, passed.Mode, &passed.Proof, passed.Completion.Scopes
	}
	if passed != nil && data.Checkpoints == nil {
		for _, answer := range passed.Evidence {
			data.Checkpoints = append(data.Checkpoints, question{Answer: answer, mode: stopMode}.data())
		}
	}
	return data
}

func (a *attempt) report(passed *proof.Record, r *runner) verb.Report {
	var questions []result.Hint
	for _, q := range a.review.questions {
		if q.Conclusion == "" {
			questions = append(questions, result.Hint{ID: "checkpoint_" + q.mode, Text: q.String()})
		}
	}
	next, findings := a.nextSteps(passed), a.findings()
	message := "Proof: " + passed.Proof.Line
	return verb.Report{Data: a.data(passed, r), Message: message, Hints: slices.Concat(questions, next, findings), Render: func(p *page.Page) {
		if p.Markdown {
			p.Title("Proof")
			p.Text(page.Normal, passed.Proof.Line)
			passed.Render(p, time.Now())
		} else {
			p.Text(page.Strong, message)
		}
		if r == nil {
			p.Text(page.Dim, "It passed "+text.Ago(passed.Completion.At, time.Now())+", so no job ran. With --rerun they run again.")
		}
		p.Hints("To review", questions)
		p.Hints("From the logbook", findings)
		p.Hints("Next action", next)
	}}
}

// findings are about the branch's earlier runs: this one is not on record yet.
func (a *attempt) findings() []result.Hint {
	if a.ci || a.Here.Branch == "" {
		return nil
	}
	return finding.ForDone(a.recent, a.Here.Branch)
}

// advised adds the findings to a failure, after its own hints.
func (a *attempt) advised(err error) error {
	failure := verb.Explain(err)
	failure.Hints = append(failure.Hints, a.findings()...)
	return failure
}

func (a *attempt) nextSteps(passed *proof.Record) (hints []result.Hint) {
	ownWork := passed.Proof.Diffstat == nil || passed.Proof.FilesTotal > 0
	switch {
	case !ownWork || a.Here.Main || a.ci:
	case a.Config.Repository.Landing == config.LandPullRequest && a.Here.Branch != "" && a.trunk.Remote.ID != "":
		command := text.Command("git", "push", "--set-upstream", a.trunk.RemoteName, "HEAD")
		hints = append(hints, result.Hint{ID: "push", Text: "Publish it for review.", Command: command})
	case a.Config.Repository.Landing == config.LandLocal && verb.Installed("accept"):
		hints = append(hints, result.Hint{ID: "accept", Text: "Submit it for landing.", Command: "git discern accept"})
	}
	if slices.ContainsFunc(a.call.Facts.Standards, func(r logbook.Reading) bool { return r.PinEligible }) && !a.ci {
		hints = append(hints, pinHint)
	}
	return hints
}

func (a *attempt) preview() verb.Report {
	var details []string
	skip := ""
	open := a.review.open()
	switch repeat := a.refuseRepeat(); {
	case len(open) > 0 && !a.ci:
		skip = "an answer is missing"
		details = append(details, "These checkpoints need an answer first: "+strings.Join(idsOf(open), ", ")+".")
	case a.reusable() != nil && len(a.review.events.Declared) == 0:
		skip = "already proven"
		details = append(details, "This commit's Proof would be reused. With --rerun, the jobs run again.")
	case repeat != nil:
		skip = "already failed"
		details = append(details, "It would refuse without --rerun: "+repeat.Error()+".")
	default:
		details = append(details, "Fixers take turns, then the builds run, then all the rest side by side.")
	}
	report := preview("done on "+a.name()+" at "+git.ShortID(a.Here.Head), a.jobs, skip, details...)
	report.Data = doneData{Checkpoints: a.review.data(), Awaiting: idsOf(open)}
	return report
}
