package reuse

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/record"
)

// mostRecords bounds the store. Those that have gone unused for longest make room.
const mostRecords = 2000

const (
	passFormat    record.Format[pass]    = 1
	failureFormat record.Format[failure] = 1

	passSuffix, failureSuffix = ".json", ".failed"
)

// pass says that a check passed with one key.
type pass struct {
	Version   int       `json:"version"`
	Label     string    `json:"label"`
	Commit    string    `json:"commit"`
	StartedAt time.Time `json:"started_at"`
	DurationS float64   `json:"duration_s"`
	// Value is a standard's number.
	Value *float64 `json:"value,omitempty"`
	Parts parts    `json:"parts"`
	// Tools is the digest of what the version commands printed.
	Tools string `json:"tools"`
}

// failure hides the passes of its key that began before it. It has a file of its own, so that
// a pass which is stored at the same moment, from another checkout, cannot replace it.
type failure struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// store is the folder of passes that all checkouts share.
type store string

func storeIn(stateDir string) store { return store(filepath.Join(stateDir, "passes")) }

// prefixOf lets the passes of one check be found by their names.
func prefixOf(label string) string { return digest(label)[:8] + "-" }

func (s store) path(label, id, suffix string) string {
	return filepath.Join(string(s), prefixOf(label)+id+suffix)
}

// find returns the pass of a key, or nil. hasFailed says that a failure is the key's latest verdict.
func (s store) find(label, id string) (found *pass, hasFailed bool) {
	// A pass that cannot be read is none, and a failure that cannot be read still hides.
	found, _ = passFormat.Read(s.path(label, id, passSuffix))
	failedAt, err := s.lastFailure(label, id)
	if err != nil || !failedAt.IsZero() && (found == nil || !found.StartedAt.After(failedAt)) {
		return nil, true
	}
	if found == nil || found.Commit == "" || (&key{parts: found.Parts}).id() != id {
		return nil, false
	}
	return found, false
}

// lastFailure is the zero time if the key has none.
func (s store) lastFailure(label, id string) (time.Time, error) {
	failed, err := failureFormat.Read(s.path(label, id, failureSuffix))
	switch {
	case failed == nil:
		return time.Time{}, err
	case failed.At.IsZero():
		return time.Time{}, errors.New("the record of a failure has no time")
	}
	return failed.At, nil
}

// touch keeps a pass that was used from being the next to go.
func (s store) touch(label, id string) {
	now := time.Now()
	_ = os.Chtimes(s.path(label, id, passSuffix), now, now)
}

// create keeps other users out, who could test guesses at a variable's value against its digest.
func (s store) create() error {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o777); err != nil {
		return err
	}
	return os.MkdirAll(string(s), 0o700)
}

func (s store) addPass(id string, p pass) error {
	failedAt, err := s.lastFailure(p.Label, id)
	if !p.StartedAt.After(failedAt) {
		return nil
	}
	if err != nil {
		// It would otherwise hide every pass to come.
		if err := failureFormat.Remove(s.path(p.Label, id, failureSuffix)); err != nil {
			return err
		}
	}
	if err := s.create(); err != nil {
		return err
	}
	p.Version = passFormat.Version()
	return passFormat.Write(s.path(p.Label, id, passSuffix), p)
}

// addFailure also removes the pass. Either step alone keeps it from being reused, even if the disk is full.
func (s store) addFailure(label, id string) error {
	removeErr := os.Remove(s.path(label, id, passSuffix))
	if errors.Is(removeErr, os.ErrNotExist) {
		removeErr = nil
	}
	if err := s.create(); err != nil {
		return errors.Join(removeErr, err)
	}
	failed := failure{Version: failureFormat.Version(), At: time.Now().UTC()}
	return errors.Join(removeErr, failureFormat.Write(s.path(label, id, failureSuffix), failed))
}

// newestFirst orders the files by when they were last written or used.
func (s store) newestFirst(entries []os.DirEntry) (paths []string) {
	used := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			path := filepath.Join(string(s), entry.Name())
			paths, used[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return used[b].Compare(used[a]) })
	return paths
}

// latest returns a check's most recent passes, whatever their keys.
func (s store) latest(label string, most int) (passes []*pass) {
	entries, _ := os.ReadDir(string(s))
	prefix := prefixOf(label)
	paths := s.newestFirst(slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), passSuffix)
	}))
	for _, path := range paths[:min(most, len(paths))] {
		if found, _ := passFormat.Read(path); found != nil && found.Label == label {
			passes = append(passes, found)
		}
	}
	return passes
}

// trim removes all but the given number of records. A failure takes the pass that it may hide along.
func (s store) trim(most int) {
	entries, _ := os.ReadDir(string(s))
	if len(entries) <= most {
		return
	}
	paths := s.newestFirst(entries)
	for _, path := range paths[min(most, len(paths)):] {
		if stem, isFailure := strings.CutSuffix(path, failureSuffix); isFailure {
			_ = os.Remove(stem + passSuffix)
		}
		_ = os.Remove(path)
	}
}
