package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// The modes of validation.
const (
	fullGate       = "full-gate"
	standaloneTest = "standalone-test"
)

// budget bounds the cost of evidence. Past it the evidence is incomplete, and the verdict stands.
type budget struct {
	time                   time.Duration
	paths, jobs            int
	content, executionSize int64
}

var evidenceBudget = budget{time: 5 * time.Second, paths: 20_000, jobs: 1000, content: 64 << 20, executionSize: 1 << 20}

// evidence is the logbook's means to tell a flaky check from a changed checkout.
type evidence struct {
	*workspace
	budget budget
	block  logbook.Validation
}

// newEvidence starts out as that of a run which never reached its checks.
func (w *workspace) newEvidence(mode string) *evidence {
	e := &evidence{workspace: w, budget: evidenceBudget, block: logbook.Validation{Version: 1}}
	e.block.State = logbook.ValidationState{
		Version: 1, Capture: "after-fix-build", Incomplete: gap("boundary", "not-reached"),
		Exclusions: []string{"ignored-files", "external-services", "clocks", "random-seeds", "runtime-environment", "concurrent-external-processes"},
	}
	if mode == standaloneTest {
		e.block.State.Capture = "before-test-group"
	}
	e.block.Execution = logbook.ValidationExecution{Version: 1, Mode: mode, Writer: verb.Version, Incomplete: gap("boundary", "not-reached")}
	return e
}

func gap(category, reason string) []logbook.ValidationGap {
	return []logbook.ValidationGap{{Category: category, Reason: reason}}
}

func validated(jobs []*job) []*job {
	return where(jobs, func(j *job) bool { return j.stage == "check" || j.stage == "test" })
}

// capture fingerprints the checkout and the plan, just before the checks.
func (e *evidence) capture(jobs []*job, readIndex func() (index, error)) {
	if !e.Config.Logs() {
		return
	}
	started := time.Now()
	described, definitions := describe(jobs)
	captured := make(chan logbook.Validation, 1)
	// The work is abandoned at the deadline, so it gets a block of its own.
	go func(block logbook.Validation) {
		key, err := loadKey(e.StateDir())
		if err != nil {
			block.State.Incomplete, block.Execution.Incomplete = gap("key", "unavailable"), gap("key", "unavailable")
		} else {
			e.fingerprintExecution(&block.Execution, key, described, definitions)
			e.fingerprintState(&block.State, key, readIndex)
		}
		captured <- block
	}(e.block)
	select {
	case e.block = <-captured:
	case <-time.After(e.budget.time):
		e.block.State.Incomplete, e.block.Execution.Incomplete = gap("budget", "time-limit"), gap("budget", "time-limit")
	}
	e.block.State.ElapsedMS = time.Since(started).Milliseconds()
}

// describe lists the jobs for the logbook, and beside that what each one runs.
func describe(jobs []*job) (described []logbook.ValidationJob, definitions [][]byte) {
	siblings := len(where(jobs, func(j *job) bool { return j.group() == checkGroup })) > 1
	for _, j := range validated(jobs) {
		definition, _ := json.Marshal([]any{j.Label, j.stage, j.command, j.timeout})
		described = append(described, logbook.ValidationJob{ID: j.Label, Stage: j.stage, Kind: j.kind, ConcurrentSiblings: siblings})
		definitions = append(definitions, definition)
	}
	return described, definitions
}

func (e *evidence) fingerprintExecution(execution *logbook.ValidationExecution, key hmacKey, jobs []logbook.ValidationJob, definitions [][]byte) {
	c := e.Config
	settings, _ := json.Marshal([]any{c.Gate, c.Jobs, c.Scopes})
	setup, _ := json.Marshal([]any{c.Worktree, c.Repository.Ensure})
	switch {
	case len(jobs) > e.budget.jobs:
		execution.Incomplete = gap("execution", "entry-limit")
	case int64(len(settings)+len(setup)) > e.budget.executionSize:
		execution.Incomplete = gap("execution", "byte-limit")
	default:
		for i := range jobs {
			jobs[i].DefinitionDigest = key.digest("job", string(definitions[i]))
		}
		execution.Complete, execution.Incomplete, execution.Jobs = true, nil, jobs
		execution.ConfigDigest, execution.SetupDigest = key.digest("config", string(settings)), key.digest("setup", string(setup))
	}
}

// conclude adds how each job ended.
func (e *evidence) conclude(jobs []*job) *logbook.Validation {
	execution := &e.block.Execution
	if !execution.Complete {
		described, _ := describe(jobs)
		execution.Jobs = described[:min(len(described), e.budget.jobs)]
	}
	if execution.Jobs == nil {
		execution.Jobs = []logbook.ValidationJob{}
	}
	for i, j := range validated(jobs)[:len(execution.Jobs)] {
		switch execution.Jobs[i].Outcome = j.State; {
		case j.State == result.StepOK:
			execution.Jobs[i].Outcome = "passed"
		case j.State == operation.JobPending:
			execution.Jobs[i].Outcome = result.StepSkipped
		case j.State == result.StepFailed && j.StartedAt.IsZero():
			execution.Jobs[i].Outcome = "unavailable"
		}
	}
	return &e.block
}

type hmacKey []byte

func (k hmacKey) start(domain string) hash.Hash {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(domain + "\x00"))
	return mac
}

func finish(mac hash.Hash) string { return hex.EncodeToString(mac.Sum(nil)[:16]) }

func (k hmacKey) digest(domain, content string) string {
	mac := k.start(domain)
	_, _ = io.WriteString(mac, content)
	return finish(mac)
}

const keySize = 32

// loadKey makes the repository's key on first use, and trusts only a private, regular file.
func loadKey(stateDir string) (hmacKey, error) {
	path := filepath.Join(stateDir, "validation-hmac-key")
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		createKey(path)
		info, err = os.Lstat(path)
	}
	if err != nil || info.Mode() != 0o600 || info.Size() < keySize || info.Size() > 1024 {
		return nil, fs.ErrInvalid
	}
	return os.ReadFile(path)
}

// createKey links a finished file into place, so that of two first runs both get the winner's key.
func createKey(path string) {
	file, err := os.CreateTemp(filepath.Dir(path), ".key")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	key := make([]byte, keySize)
	rand.Read(key)
	if _, err := file.Write(key); errors.Join(err, file.Sync(), file.Close()) == nil {
		_ = os.Link(file.Name(), path)
	}
}
