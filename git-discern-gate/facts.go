package main

import (
	"git-discern/git-discern-gate/internal/forecast"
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

func logOutcome(call *verb.Call, o prove.Outcome) {
	call.Facts.GateRan = new(o.Run != nil)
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
	}
}
