package main

import (
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// runData is the data of every command that runs jobs.
type runData struct {
	GateRan     bool   `json:"gate_ran"`
	Handle      string `json:"handle,omitempty"`
	FailedStage string `json:"failed_stage,omitempty"`
	// Failed are the labels of the jobs that failed.
	Failed    []string          `json:"failed,omitempty"`
	Standards []logbook.Reading `json:"standards,omitempty"`
}

func (r *runner) data() runData {
	return runData{
		GateRan: true, Handle: r.record.Handle, Standards: r.call.Facts.Standards,
		FailedStage: r.call.Facts.FailedStage, Failed: labels(inState(r.jobs, result.StepFailed)),
	}
}

func withData(err error, data any) *result.Error {
	failure := verb.Explain(err)
	failure.Data = data
	return failure
}
