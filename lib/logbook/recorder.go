package logbook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/lock"
)

// Recorder writes the events of one run. It never waits for another process, and
// gives up in silence: a verb's outcome must not depend on its logbook.
type Recorder struct {
	stateDir, dir, writer string
	alive                 *lock.Lock
	run                   Run
	epoch                 epoch
}

// NewRecorder returns nil, which records nothing, unless a config file allows recording.
func NewRecorder(stateDir string, c *config.Config, writer string, run Run) *Recorder {
	if !c.Logs() {
		return nil
	}
	return &Recorder{stateDir: stateDir, dir: Dir(stateDir), writer: writer, run: run, epoch: epochOf(c)}
}

// WarmUp has encoding/json study our types, which is much of the quickest
// verb's time. It is for a goroutine, while the verb waits for git.
func WarmUp() {
	epochOf(config.Default())
	_, _ = json.Marshal(verbEvent{})
}

// End records how the run ended, after a change of config if its branch had one.
func (r *Recorder) End(ending Ending) {
	if r == nil {
		return
	}
	defer r.removeTrace()
	now := time.Now()
	events := r.completionEvents(ending.Completions, now)
	if sections := r.epoch.store(r.dir, r.run.Branch, now); len(sections) > 0 {
		events = append(events,
			configChangeEvent{newHeader("config-change", r.writer, now), r.run.Branch, sections, r.epoch.Fingerprint})
	}
	if ending.HintIDs == nil {
		ending.HintIDs = []string{}
	}
	events = append(events, verbEvent{newHeader("verb", r.writer, now), r.run, ending, r.epoch.Fingerprint})
	for _, pin := range ending.Pins {
		events = append(events, pinEvent{newHeader("pin", r.writer, now), r.run.Branch, pin})
	}
	r.append(now, events...)
}

func (r *Recorder) append(at time.Time, events ...any) {
	var lines bytes.Buffer
	for _, event := range events {
		if json.NewEncoder(&lines).Encode(event) != nil {
			return
		}
	}
	path := MonthFile(r.dir, at)
	for range 5 {
		created, err := appendTo(path, lines.Bytes())
		if errors.Is(err, errMoved) {
			continue
		}
		if err == nil && created {
			if removed := rotate(r.dir, filepath.Base(path)); len(removed) > 0 {
				r.append(at, pruneEvent{newHeader("prune", r.writer, at), removed})
			}
		}
		return
	}
}

var errMoved = errors.New("the logbook was moved")

// appendTo adds lines with one write, which O_APPEND keeps whole among other writers.
//
// Whoever takes the logbook away renames its folder, then locks each file
// exclusively before reading it. So a line that is written under the shared lock,
// to a file that is still in place, cannot be missed.
func appendTo(path string, lines []byte) (created bool, _ error) {
	const flags = os.O_RDWR | os.O_APPEND | syscall.O_NONBLOCK | syscall.O_NOFOLLOW
	file, err := os.OpenFile(path, flags, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		file, err = os.OpenFile(path, flags|os.O_CREATE|os.O_EXCL, 0o666)
		if created = true; errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
			return false, errMoved
		}
	}
	if err != nil {
		return false, err
	}
	defer file.Close()

	locked := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	opened, err := file.Stat()
	if err != nil || !opened.Mode().IsRegular() {
		return false, fs.ErrInvalid
	}
	inPlace, err := os.Lstat(path)
	if err != nil || !os.SameFile(opened, inPlace) || errors.Is(locked, syscall.EWOULDBLOCK) {
		return false, errMoved
	}
	last := []byte{'\n'}
	if _, _ = file.ReadAt(last, max(0, opened.Size()-1)); last[0] != '\n' {
		// A crash tore the last line. Ours must not fuse with it.
		lines = append([]byte{'\n'}, lines...)
	}
	_, err = file.Write(lines)
	return created, err
}
