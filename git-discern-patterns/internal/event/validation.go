package event

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"
	"unique"

	"github.com/tidwall/gjson"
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

// storedExecution is the part of the "validation" field that says how the jobs ran.
type storedExecution struct {
	Complete     bool
	Mode         string
	Writer       json.RawMessage
	ConfigDigest string `json:"config_digest"`
	SetupDigest  string `json:"setup_digest"`
	Incomplete   []struct{}
	Jobs         []storedJob
}

type storedJob struct {
	ID, Stage, Outcome string
	Definition         string          `json:"definition_digest"`
	Siblings           json.RawMessage `json:"concurrent_siblings"`
}

func (s *storedExecution) complete() bool {
	return s.Complete && len(s.Incomplete) == 0 && s.ConfigDigest != "" && s.SetupDigest != "" &&
		!slices.ContainsFunc(s.Jobs, func(job storedJob) bool { return job.Definition == "" })
}

// storedState is the part that says which files they ran on. Its strings are valid only as long as the line.
type storedState struct {
	complete, hasEdits, hasNewFiles bool
	capture, digest                 string
	gaps                            int
}

func (s *storedState) read(key string, value gjson.Result) (valid bool) {
	switch key {
	case "complete":
		s.complete = value.Bool()
		return value.IsBool()
	case "capture":
		s.capture = value.Str
		return value.Type == gjson.String
	case "digest":
		s.digest = value.Str
		return value.Type == gjson.String
	case "incomplete":
		var gaps []struct{}
		valid = decode(value, &gaps)
		s.gaps = len(gaps)
		return valid
	case "counts":
		return walk(value, s.readCount)
	}
	return true
}

func (s *storedState) readCount(key string, value gjson.Result) (valid bool) {
	switch key {
	case "tracked_paths":
		s.hasEdits = value.Num > 0
	case "untracked_paths":
		s.hasNewFiles = value.Num > 0
	default:
		return true
	}
	return value.Type == gjson.Number
}

// parseValidation returns nil for a field that is invalid, or of another version.
func (p *Parser) parseValidation(field gjson.Result) *Validation {
	var version float64
	var state storedState
	var execution storedExecution
	valid := walk(field, func(key string, value gjson.Result) bool {
		switch key {
		case "version":
			version = value.Num
		case "state":
			return walk(value, state.read)
		case "execution":
			return p.executions.decode(value, &execution)
		}
		return true
	})
	if !valid || version != 1 {
		return nil
	}
	return newValidation(&state, &execution)
}

var hashSeed = maphash.MakeSeed()

func newValidation(state *storedState, run *storedExecution) *Validation {
	v := &Validation{
		Complete:    state.complete && state.gaps == 0 && state.digest != "" && run.complete(),
		Content:     maphash.String(hashSeed, state.digest),
		Standalone:  run.Mode == "standalone-test",
		HasEdits:    state.hasEdits,
		HasNewFiles: state.hasNewFiles,
	}
	for _, job := range run.Jobs {
		if job.Stage != "test" {
			continue
		}
		inputs := [...]string{
			state.digest, run.ConfigDigest, run.SetupDigest, string(run.Writer), job.ID, job.Definition,
		}
		v.TestJobs = append(v.TestJobs, TestJob{
			Inputs:  maphash.Comparable(hashSeed, inputs),
			id:      unique.Make(job.ID),
			outcome: unique.Make(job.Outcome),
			context: unique.Make(JobContext{run.Mode, strings.Clone(state.capture), string(job.Siblings)}),
		})
	}
	return v
}
