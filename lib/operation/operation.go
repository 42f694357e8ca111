// Package operation records a long run as it goes, so that other processes can
// tell what it is doing, how it ended, or that it was killed.
package operation

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const kept = 7 * 24 * time.Hour

// State is what has become of a run.
type State string

// A run is Interrupted if a signal ended it, or its process is gone without a verdict.
const (
	Running     State = "running"
	Passed      State = "passed"
	Failed      State = "failed"
	Interrupted State = "interrupted"
)

// Summary is the shape of status's `operation`.
type Summary struct {
	Verb   string `json:"verb"`
	Branch string `json:"branch,omitempty"`
	Handle string `json:"handle"`
	// Latest says what the run is doing, or how it ended.
	Latest string `json:"latest,omitempty"`
}

// Record is one run.
type Record struct {
	Version int `json:"version"`
	Summary
	State     State       `json:"state"`
	Error     result.Slug `json:"error,omitempty"`
	StartedAt time.Time   `json:"started_at"`
	EndedAt   time.Time   `json:"ended_at,omitzero"`
	Jobs      []Job       `json:"jobs"`
}

const format record.Format[Record] = 1

// The states of a job before it has a step's outcome.
const (
	JobPending = "pending"
	JobWaiting = "waiting"
	JobRunning = "running"
)

// Job is one command of a run.
type Job struct {
	Label      string    `json:"label"`
	State      string    `json:"state"`
	Note       string    `json:"note,omitempty"`
	StartedAt  time.Time `json:"started_at,omitzero"`
	DurationS  float64   `json:"duration_s,omitempty"`
	OutputPath string    `json:"output_path,omitempty"`
	// ProcessGroup lets the next run end what a kill left behind.
	ProcessGroup int `json:"process_group,omitempty"`
}

// Runs are kept with the repository, so that their logs outlast a temporary worktree.
func folder(p *project.Project, handle string) string {
	return filepath.Join(p.StateDir(), "operations", handle)
}

const recordName = "record.json"

// latestPath holds the handle of the checkout's latest run.
func latestPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "operation")
}

// Latest is the last run that a checkout started, or nil if there is none that can be read. It calls no git.
func Latest(p *project.Project, checkout project.Checkout) *Record {
	found, _ := ReadLatest(p, checkout)
	return found
}

// ReadLatest is Latest for a caller that must tell a damaged record from none.
func ReadLatest(p *project.Project, checkout project.Checkout) (*Record, error) {
	return Find(p, lock.Holder(latestPath(checkout)))
}

// Find is the run of a handle, or nil.
func Find(p *project.Project, handle string) (*Record, error) {
	if handle = strings.ToUpper(handle); handle == "" || strings.Trim(handle, handleDigits+"-") != "" {
		return nil, nil
	}
	// The lock comes first: a run writes its verdict before it lets go.
	alive := lock.Held(filepath.Join(folder(p, handle), "lock"))
	found, err := format.Read(filepath.Join(folder(p, handle), recordName))
	if err != nil {
		return nil, result.Errorf(result.ReadFailed, "the record of the run %s cannot be read: %w", handle, err).
			Hint("Nothing rests on it, and the next run makes a new one. Its logs may still be there.",
				text.Command("ls", folder(p, handle)))
	}
	if found != nil && found.State == Running && !alive {
		found.State, found.Latest = Interrupted, "its process is gone, and left no verdict"
		for i, job := range found.Jobs {
			switch job.State {
			case JobRunning:
				found.Jobs[i].State = result.StepCancelled
			case JobPending, JobWaiting:
				found.Jobs[i].State, found.Jobs[i].Note = result.StepSkipped, ""
			}
		}
	}
	return found, nil
}

// Run is a record that this process writes. It is not safe for concurrent use.
type Run struct {
	Record
	// Dir is where the run may keep logs.
	Dir   string
	alive *lock.Lock
}

// Start makes a run the latest of the project's checkout. The caller holds that checkout's lock.
func Start(p *project.Project, verb string, jobs []Job) (*Run, error) {
	dropOldRuns(p)
	summary := Summary{Verb: verb, Branch: p.Here.Branch, Handle: newHandle(), Latest: "starting"}
	run := &Run{
		Record: Record{Version: format.Version(), Summary: summary, State: Running, StartedAt: time.Now().UTC(),
			Jobs: jobs},
		Dir: folder(p, summary.Handle),
	}
	var err error
	if run.alive, err = lock.Try(filepath.Join(run.Dir, "lock"), verb); err != nil {
		return nil, err
	}
	if err := run.Save(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(p.Here.StateDir(), 0o777); err != nil {
		return nil, err
	}
	return run, os.WriteFile(latestPath(p.Here), []byte(run.Handle), 0o666)
}

// Save publishes the record as it now is.
func (r *Run) Save() error { return format.Write(filepath.Join(r.Dir, recordName), r.Record) }

// End saves how the run ended: with the failure, or if that is nil with the message.
func (r *Run) End(message string, failure *result.Error) {
	defer r.alive.Release()
	r.State, r.Latest, r.EndedAt = Passed, message, time.Now().UTC()
	if failure != nil {
		r.State, r.Latest, r.Error = Failed, failure.Message, failure.Slug
		if failure.Slug == result.Interrupted {
			r.State = Interrupted
		}
	}
	// If this fails the run reads as interrupted, which claims nothing.
	_ = r.Save()
}

// dropOldRuns drops old runs, and the logs of the checkout's last run if it passed.
func dropOldRuns(p *project.Project) {
	if last := Latest(p, p.Here); last != nil && last.State == Passed {
		dir := folder(p, filepath.Base(last.Handle))
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Name() != recordName {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
	entries, _ := os.ReadDir(folder(p, ""))
	for _, entry := range entries {
		dir := folder(p, entry.Name())
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > kept && !lock.Held(filepath.Join(dir, "lock")) {
			_ = os.RemoveAll(dir)
		}
	}
}

// handleDigits leave out the letters that are misread as others.
const handleDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

func newHandle() string {
	var digits [10]byte
	for i := range digits {
		digits[i] = handleDigits[rand.N(len(handleDigits))]
	}
	return fmt.Sprintf("R1-%s-%s-%s", digits[:4], digits[4:8], digits[8:])
}
