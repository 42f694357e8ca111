package main

import (
	"math"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/prove"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/logbook"
	"git-discern/lib/verb"
)

// These functions copy results into the logbook line. The gate never reads them back from there.

func logForecast(call *verb.Call, f *forecast.Forecast) {
	call.Facts.Scopes = f.Impact.Names()
	if size := f.Change.Size; size != nil {
		call.Facts.Change = &logbook.Change{
			Files: size.Files, Insertions: size.Insertions, Deletions: size.Deletions, Commits: size.Commits,
		}
	}
}

// logRun also gives the envelope its steps.
func logRun(call *verb.Call, ran *runner.Result) {
	call.Steps = ran.Steps()
	call.Facts.WaitedMS = ran.WaitedMS
	call.Facts.FailedStage = ran.FailedStage()
	call.Facts.Standards = standards.Readings(ran.Measurements())
	for _, label := range ran.Failed() {
		call.Facts.Diagnostics = append(call.Facts.Diagnostics, logbook.Diagnostic{Tool: label})
	}
}

func logOutcome(call *verb.Call, s *checkout.State, o prove.Outcome) {
	call.Facts.GateRan = new(o.Run != nil && !o.Run.AllReused())
	call.Facts.Validation = o.Validation
	if o.Forecast != nil {
		logForecast(call, o.Forecast)
	}
	if o.AnswersStored {
		call.Facts.Checkpoints = o.Forecast.Review.Events
	}
	if o.Run != nil {
		logRun(call, o.Run)
		call.Facts.FailedStage = o.FailedStage()
		call.Facts.Completions = logbook.Completions{Effort: s.Here.Branch, Head: s.Here.Head, Facts: completions(s, o)}
	}
}

// completions has a fact for each check that started or was reused, their sum, and the Proof.
func completions(s *checkout.State, o prove.Outcome) (facts []logbook.Completion) {
	uses := map[string]int{}
	for _, j := range o.Run.Jobs {
		use, commit, seconds := logbook.Executed, s.Here.Head, j.DurationS
		if earlier := j.Planned.Reused; earlier != nil {
			use, commit, seconds = logbook.Reused, earlier.Commit, earlier.DurationS
		} else if j.StartedAt.IsZero() {
			continue
		}
		uses[use]++
		facts = append(facts, logbook.Completion{
			Kind: logbook.CompletionProducer, Producer: j.Label, Use: use, EvidenceID: commit,
			Outcome: runner.StateWords(j.State), DurationMS: new(int64(math.Round(seconds * 1000))),
		})
	}
	facts = append(facts, logbook.Completion{
		Kind: logbook.CompletionSummary, Demand: plan.DoneName,
		ProducerExecutions: new(uses[logbook.Executed]), ReusedReceipts: new(uses[logbook.Reused]),
	})
	if o.Proof != nil {
		proven := logbook.Completion{Kind: logbook.CompletionProven, ProofID: o.Proof.Head, Mode: o.Proof.Mode}
		facts = append(facts, proven)
	}
	return facts
}
