package main

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"unique"
)

// validationBlock is the stored evidence of what a done or test ran, and on what.
type validationBlock struct {
	Version int
	State   struct {
		Complete        bool
		Capture, Digest string
		Incomplete      []struct{}
		Counts          struct {
			Tracked   int `json:"tracked_paths"`
			Untracked int `json:"untracked_paths"`
		}
	}
	Execution struct {
		Complete     bool
		Mode         string
		Writer       json.RawMessage
		ConfigDigest string `json:"config_digest"`
		SetupDigest  string `json:"setup_digest"`
		Incomplete   []struct{}
		Jobs         []storedJob
	}
}

type storedJob struct {
	ID, Stage, Outcome string
	Definition         string          `json:"definition_digest"`
	Siblings           json.RawMessage `json:"concurrent_siblings"`
}

// validation is what the reports need of a block, at a tenth of its size.
type validation struct {
	comparable bool
	// state stands for the content of the checkout.
	state uint64
	// standalone runs take the state before any job can change it.
	standalone, tracked, untracked bool
	testJobs                       []testJob
}

type testJob struct {
	id, outcome unique.Handle[string]
	// inputs is equal for runs of one job on the same content, settings and release.
	inputs  uint64
	context unique.Handle[jobContext]
}

// jobContext is how a job was run.
type jobContext struct{ mode, capture, siblings string }

var digestSeed = maphash.MakeSeed()

func (b *validationBlock) reduce() *validation {
	state, run := &b.State, &b.Execution
	v := &validation{
		comparable: state.Complete && run.Complete && len(state.Incomplete)+len(run.Incomplete) == 0 &&
			state.Digest != "" && run.ConfigDigest != "" && run.SetupDigest != "" &&
			!slices.ContainsFunc(run.Jobs, func(job storedJob) bool { return job.Definition == "" }),
		state:      maphash.String(digestSeed, state.Digest),
		standalone: run.Mode == "standalone-test", tracked: state.Counts.Tracked > 0, untracked: state.Counts.Untracked > 0,
	}
	for _, job := range run.Jobs {
		if job.Stage == "test" {
			inputs := [...]string{state.Digest, run.ConfigDigest, run.SetupDigest, string(run.Writer), job.ID, job.Definition}
			v.testJobs = append(v.testJobs, testJob{
				id: unique.Make(job.ID), outcome: unique.Make(job.Outcome), inputs: maphash.Comparable(digestSeed, inputs),
				context: unique.Make(jobContext{run.Mode, state.Capture, string(job.Siblings)}),
			})
		}
	}
	return v
}
