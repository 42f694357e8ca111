// Package archive lists the logbook's archives, and empties the active logbook by a seal or a reset.
// It is the only package of this verb that changes a file.
package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/result"
)

var namePattern = regexp.MustCompile(`^logbook-\d{8}T\d{6}Z(-[1-9]\d*)?\.jsonl$`)

func archivesDir(stateDir string) string { return filepath.Join(stateDir, "logbook-archives") }

// Info describes one archive.
type Info struct {
	Filename string `json:"filename"`
	Extent
	// ReadFailure says why the archive could not be read. Its extent is then unknown.
	ReadFailure string `json:"read_failure,omitempty"`
}

// List describes the archives, oldest first.
func List(stateDir string) ([]Info, error) {
	names, err := archiveNames(stateDir)
	if err != nil {
		return nil, err
	}
	return list.Map(names, func(name string) Info {
		found, err := scanFiles([]string{filepath.Join(archivesDir(stateDir), name)})
		if err != nil {
			return Info{Filename: name, ReadFailure: err.Error()}
		}
		return Info{Filename: name, Extent: found.Extent}
	}), nil
}

// Find returns the path of the archive that List shows under a name, and refuses any other file.
func Find(stateDir, name string) (string, error) {
	names, err := archiveNames(stateDir)
	if err != nil {
		return "", err
	}
	if slices.Contains(names, name) {
		return filepath.Join(archivesDir(stateDir), name), nil
	}
	failure := result.Errorf(result.UnknownTarget, "there is no archive named %q", name)
	if !namePattern.MatchString(name) {
		failure = result.Errorf(result.InvalidValue, "--logbook-file takes the bare name of an archive, not %q", name)
	}
	return "", failure.Hint("See which there are.", "git discern patterns archives")
}

// archiveNames lists the archives, oldest first. A link or a folder is no archive, whatever its name.
func archiveNames(stateDir string) (names []string, _ error) {
	entries, err := os.ReadDir(archivesDir(stateDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && namePattern.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	// Archives of one second are numbered, and comparing lengths puts -2 before -10.
	slices.SortFunc(names, func(a, b string) int {
		timeA, _, _ := strings.Cut(a, "Z")
		timeB, _, _ := strings.Cut(b, "Z")
		return cmp.Or(cmp.Compare(timeA, timeB), len(a)-len(b), cmp.Compare(a, b))
	})
	return names, err
}

// freeArchivePath names a new archive. The name stays free only while the caller holds logbook.lock.
func freeArchivePath(stateDir string, now time.Time) string {
	stem := filepath.Join(archivesDir(stateDir), now.UTC().Format("logbook-20060102T150405Z"))
	path := stem + ".jsonl"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d.jsonl", stem, n)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
