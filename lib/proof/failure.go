package proof

import (
	"path/filepath"
	"time"

	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Failure is a commit on which a check failed.
type Failure struct {
	Version    int       `json:"version"`
	Head       string    `json:"head"`
	Conditions string    `json:"conditions"`
	At         time.Time `json:"at"`
	Failed     []string  `json:"failed"`
	// Handle finds the run's logs.
	Handle string `json:"handle"`
}

func failurePath(stateDir string) string { return filepath.Join(stateDir, "gate-failure.json") }

// LastFailure is the checkout's last red run, or nil if a pass has followed it.
func LastFailure(stateDir string) *Failure {
	failure, _ := failureFormat.Read(failurePath(stateDir))
	return failure
}

// RefuseFailed is nil unless the last run failed on head. To advise the gate would then only lead to its refusal.
func RefuseFailed(stateDir, head, task string) *result.Error {
	f := LastFailure(stateDir)
	if f == nil || f.Head != head {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "%s has no Proof: its last commit failed %s",
		task, text.List(f.Failed, 5)).
		Hint("See that run, and commit a fix.", text.Command("git", "discern", "progress", f.Handle)).
		Hint("If the cause lay outside the commit, run the gate again.",
			text.Command("git", "discern", "done", task, "--rerun"))
}

// Store makes f the checkout's last failure.
func (f Failure) Store(stateDir string) error {
	f.Version = failureFormat.Version()
	return write(failureFormat, failurePath(stateDir), f)
}

// ForgetFailure is for a run that passed.
func ForgetFailure(stateDir string) error { return remove(failureFormat, failurePath(stateDir)) }
