package view

import (
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/checkpoints"
	"git-discern/git-discern-gate/internal/prove"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type doneData struct {
	RunData
	// Head is the full id of the proven commit.
	Head        string           `json:"head,omitempty"`
	Mode        string           `json:"mode,omitempty"`
	Proof       *proof.Summary   `json:"proof,omitempty"`
	Scopes      []string         `json:"scopes,omitempty"`
	Checkpoints []checkpointData `json:"checkpoints,omitempty"`
	// Awaiting are the ids of the checkpoints that stop the gate until they are answered.
	Awaiting []string `json:"awaiting,omitempty"`
}

// verdictData is for an outcome that has a run, a Proof, or both.
func verdictData(o prove.Outcome) doneData {
	var data doneData
	if o.Forecast != nil {
		data.Scopes, data.Checkpoints = o.Forecast.Impact.Names(), questionsData(o.Forecast.Review.Questions)
	}
	if o.Run != nil {
		data.RunData = NewRunData(o.Run)
		data.FailedStage = o.FailedStage()
	}
	if o.Proof == nil {
		return data
	}
	data.Head, data.Mode, data.Proof = o.Proof.Head, o.Proof.Mode, &o.Proof.Proof
	data.Scopes = o.Proof.Completion.Scopes
	if data.Checkpoints == nil {
		for _, answer := range o.Proof.Evidence {
			answered := checkpoints.Question{Answer: answer, Mode: checkpoints.StopMode}
			data.Checkpoints = append(data.Checkpoints, questionData(answered))
		}
	}
	return data
}

func reviewData(review checkpoints.Review) doneData {
	return doneData{Checkpoints: questionsData(review.Questions), Awaiting: review.OpenIDs()}
}

// Proven is the report of a `done` that has Proof.
func (v View) Proven(s *checkout.State, request prove.Request, o prove.Outcome) verb.Report {
	questions := unansweredQuestions(o)
	next := v.locate(nextSteps(s, request, o)...)
	findings := v.locate(findingsFor(s, request)...)
	render := func(p *page.Page) {
		if p.Markdown {
			p.Title("Proof")
			p.Text(page.Normal, o.Proof.Proof.Line)
			o.Proof.Render(p, time.Now())
		} else {
			p.Text(page.Strong, o.Message())
		}
		if o.Run == nil {
			ago := text.Ago(o.Proof.Completion.At, time.Now())
			p.Text(page.Dim, "It passed "+ago+", so no job ran. With --rerun they run again.")
		}
		p.Hints("To review", questions)
		p.Hints("From the logbook", findings)
		p.Hints("Next action", next)
	}
	hints := slices.Concat(questions, next, findings)
	return verb.Report{Data: verdictData(o), Message: o.Message(), Hints: hints, Render: render}
}

// NotProven completes the error of a `done` that has no Proof.
func (v View) NotProven(s *checkout.State, request prove.Request, o prove.Outcome, err error) error {
	failure := verb.Explain(err)
	if failure.Slug != result.Interrupted {
		failure.Hints = slices.Concat(failure.Hints, tryFixHints(request, o), findingsFor(s, request))
	}
	switch {
	case o.Run != nil:
		return v.Failure(failure, verdictData(o))
	case o.EarlierFailure != nil:
		return v.Failure(failure, RunData{Handle: o.EarlierFailure.Handle, Failed: o.EarlierFailure.Failed})
	case failure.Slug == result.AwaitingDeclaration:
		return v.Failure(failure, reviewData(o.Forecast.Review))
	}
	return v.Failure(failure, nil)
}

// tryFixHints name the part of the gate that has the failed job, if a command runs that part alone.
func tryFixHints(request prove.Request, o prove.Outcome) []result.Hint {
	command := map[string]string{"fix": "prepare", "check": "prepare", "test": "test"}[o.FailedStage()]
	if command == "" || request.CI {
		return nil
	}
	return []result.Hint{{ID: "try-fix", Text: "Try a fix before you commit it.", Command: "git discern " + command}}
}

// DonePlan is the report of `done --dry-run`.
func DonePlan(s *checkout.State, request prove.Request, o prove.Outcome) verb.Report {
	skipReason, detail := "", "Fixers take turns, then the builds run, then all the rest side by side."
	switch open := o.Forecast.Review.OpenIDs(); {
	case len(open) > 0 && !request.CI:
		skipReason = "an answer is missing"
		detail = "These checkpoints need an answer first: " + strings.Join(open, ", ") + "."
	case o.Proof != nil:
		skipReason = "already proven"
		detail = "This commit's Proof would be reused. With --rerun, the jobs run again."
	case o.EarlierFailure != nil:
		skipReason = "already failed"
		detail = "It would refuse without --rerun: " + prove.DescribeRepeat(o.EarlierFailure) + "."
	}
	report := planReport("done on "+s.Name()+" at "+git.ShortID(s.Here.Head), o.Forecast.Plan, skipReason, detail)
	report.Data = reviewData(o.Forecast.Review)
	return report
}

// unansweredQuestions are those that did not stop the gate: advice, or any question under --ci.
func unansweredQuestions(o prove.Outcome) (hints []result.Hint) {
	if o.Forecast == nil {
		return nil
	}
	for _, q := range o.Forecast.Review.Questions {
		if q.Conclusion == "" {
			hints = append(hints, result.Hint{ID: "checkpoint_" + q.Mode, Text: q.String()})
		}
	}
	return hints
}

// findingsFor is what the logbook says of the branch's earlier runs. This one is not on record yet.
func findingsFor(s *checkout.State, request prove.Request) []result.Hint {
	if request.CI || s.Here.Branch == "" {
		return nil
	}
	return finding.ForDone(s.Recent, s.Here.Branch)
}

func nextSteps(s *checkout.State, request prove.Request, o prove.Outcome) (hints []result.Hint) {
	if request.CI {
		return nil
	}
	mayHaveWork := o.Proof.Proof.Diffstat == nil || o.Proof.Proof.FilesTotal > 0
	switch mode := s.Config.Repository.Landing; {
	case !mayHaveWork || s.Here.Main:
	case mode == config.LandPullRequest && s.Here.Branch != "" && s.Trunk.Remote.ID != "":
		hints = append(hints, publishHints(s)...)
	case mode == config.LandLocal && verb.Installed("accept"):
		// A plain accept would submit it too, but then fail for want of consent.
		submit := "git discern accept queue"
		hints = append(hints, result.Hint{ID: "accept", Text: "Submit it for landing.", Command: submit})
	}
	if o.Run != nil && len(standards.Pins(o.Run.Measurements())) > 0 {
		hints = append(hints, pinHint)
	}
	return hints
}

// publishHints are none for a task that was made from someone else's pull request.
func publishHints(s *checkout.State) []result.Hint {
	if record, _ := pullrequest.Read(s.Here); record != nil && record.Source != nil {
		return nil
	}
	// Status advises `git -C TASK discern done`, after which the user does not stand in the task.
	command := text.Command("git", "discern", "pr", "publish", task.ID(s.Project, s.Here))
	if !verb.Installed("pr") {
		command = s.Here.GitCommand(s.PushTarget.PushArgs(s.Here.Branch)...)
	}
	return []result.Hint{{ID: "push", Text: "Publish it for review.", Command: command}}
}
