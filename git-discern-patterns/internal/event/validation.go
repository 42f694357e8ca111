package event

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"unique"
)

// Validation is what a done or test ran, and on which files. It takes a tenth of
// the memory of the stored form, by keeping hashes where reports only compare.
type Validation struct {
	// Complete says that everything needed to compare this run with another was recorded.
	Complete bool
	// Content is equal for checkouts with the same files.
	Content uint64
	// Standalone marks a run of test alone. Only then were the files seen before any job could change them.
	Standalone bool
	// HasEdits and HasNewFiles say whether there were uncommitted tracked and untracked files.
	HasEdits, HasNewFiles bool
	TestJobs              []TestJob
}

// TestJob is one run of a job of the test stage.
type TestJob struct {
	// Inputs is equal for runs of one job on the same files, settings and release.
	Inputs      uint64
	id, outcome unique.Handle[string]
	context     unique.Handle[JobContext]
}

// JobContext is how a job was run: under which command, when the files were seen, and beside which other jobs.
type JobContext struct{ Mode, Capture, Siblings string }

// ID is the job's name.
func (j TestJob) ID() string { return j.id.Value() }

// Passed reports a job that ran to its end and succeeded.
func (j TestJob) Passed() bool { return j.outcome.Value() == "passed" }

// Failed reports a job that ran to its end and failed.
func (j TestJob) Failed() bool { return j.outcome.Value() == "failed" }

// Context says how the job was run.
func (j TestJob) Context() JobContext { return j.context.Value() }

// storedValidation is the "validation" field of a line.
type storedValidation struct {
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

var hashSeed = maphash.MakeSeed()

func (s *storedValidation) complete() bool {
	state, run := &s.State, &s.Execution
	return state.Complete && run.Complete && len(state.Incomplete)+len(run.Incomplete) == 0 &&
		state.Digest != "" && run.ConfigDigest != "" && run.SetupDigest != "" &&
		!slices.ContainsFunc(run.Jobs, func(job storedJob) bool { return job.Definition == "" })
}

func (s *storedValidation) compact() *Validation {
	state, run := &s.State, &s.Execution
	v := &Validation{
		Complete:    s.complete(),
		Content:     maphash.String(hashSeed, state.Digest),
		Standalone:  run.Mode == "standalone-test",
		HasEdits:    state.Counts.Tracked > 0,
		HasNewFiles: state.Counts.Untracked > 0,
	}
	for _, job := range run.Jobs {
		if job.Stage != "test" {
			continue
		}
		inputs := [...]string{
			state.Digest, run.ConfigDigest, run.SetupDigest, string(run.Writer), job.ID, job.Definition,
		}
		v.TestJobs = append(v.TestJobs, TestJob{
			Inputs:  maphash.Comparable(hashSeed, inputs),
			id:      unique.Make(job.ID),
			outcome: unique.Make(job.Outcome),
			context: unique.Make(JobContext{run.Mode, state.Capture, string(job.Siblings)}),
		})
	}
	return v
}
