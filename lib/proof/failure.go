package proof

import (
	"path/filepath"
	"time"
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

// Store makes f the checkout's last failure.
func (f Failure) Store(stateDir string) error {
	f.Version = failureFormat.Version()
	return write(failureFormat, failurePath(stateDir), f)
}

// ForgetFailure is for a run that passed.
func ForgetFailure(stateDir string) error { return remove(failureFormat, failurePath(stateDir)) }
