package logbook

import (
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/lock"
)

// A run that has begun holds a lock on a file named for its invocation, and
// removes the file when it ends. The files are outside the logbook's own folder,
// which can be sealed or reset at any time.
func runsDir(stateDir string) string { return filepath.Join(stateDir, "runs") }

// Liveness is what became of a run that has a begin event and no end.
type Liveness int

// Runs of other writers leave no file, and neither do ours after a month.
const (
	Untraced Liveness = iota
	Running
	Interrupted
)

const traceKept = 30 * 24 * time.Hour

// LivenessOf looks for the process of an invocation.
func LivenessOf(stateDir, invocation string) Liveness {
	path := filepath.Join(runsDir(stateDir), filepath.Base(invocation))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return Untraced
	}
	if lock.Held(path) {
		return Running
	}
	return Interrupted
}

// Begin records that a run with an effect has started.
func (r *Recorder) Begin() {
	if r == nil {
		return
	}
	now, dir := time.Now(), runsDir(r.stateDir)
	traces, _ := os.ReadDir(dir)
	for _, trace := range traces {
		info, err := trace.Info()
		isOld := err == nil && now.Sub(info.ModTime()) > traceKept
		if isOld && LivenessOf(r.stateDir, trace.Name()) == Interrupted {
			_ = os.Remove(filepath.Join(dir, trace.Name()))
		}
	}
	r.alive, _ = lock.Try(filepath.Join(dir, r.run.Invocation), r.run.Verb)
	r.append(now, beginEvent{newHeader("begin", r.writer, now), r.run, r.epoch.Fingerprint})
}

func (r *Recorder) removeTrace() {
	if r.alive != nil {
		_ = os.Remove(filepath.Join(runsDir(r.stateDir), r.run.Invocation))
		r.alive.Release()
	}
}
