package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// A detached folder tells by these two files how far its seal got, so that the
// next seal can go on from there without archiving a line twice.
const (
	copyName   = "archive.partial"
	copiedName = "copied"
)

func recoveryDir(stateDir string) string { return filepath.Join(stateDir, "logbook-recovery") }

// detach takes the active logbook away in one step. Recorders then start a new one.
func detach(stateDir, action string) (folder string, _ error) {
	folder = filepath.Join(recoveryDir(stateDir), action+"-"+strings.ToLower(rand.Text()))
	if err := os.MkdirAll(recoveryDir(stateDir), 0o777); err != nil {
		return "", err
	}
	return folder, os.Rename(logbook.Dir(stateDir), folder)
}

// settle waits for the recorders that were writing as the folder was detached.
// Any later one sees that its file has moved, and writes to the new logbook.
func settle(folder string) (paths []string, _ error) {
	paths, err := monthPaths(folder)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), file.Close()); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// publish turns a detached folder into an archive. The path is empty if an
// earlier seal had got that far.
func publish(stateDir, folder string, at time.Time) (path string, _ error) {
	partial, copied := filepath.Join(folder, copyName), filepath.Join(folder, copiedName)
	if !exists(copied) {
		months, err := settle(folder)
		if err != nil {
			return "", err
		}
		if err := concatenate(partial, months); err != nil {
			return "", err
		}
		if err := os.WriteFile(copied, nil, 0o666); err != nil {
			return "", err
		}
	}
	if !exists(partial) {
		return "", nil
	}
	if err := os.MkdirAll(archivesDir(stateDir), 0o777); err != nil {
		return "", err
	}
	path = freeArchivePath(stateDir, at)
	if err := os.Rename(partial, path); err != nil {
		return "", err
	}
	// The name must be on the disk before the source is gone from it.
	dir, err := os.Open(archivesDir(stateDir))
	if err != nil {
		return path, err
	}
	return path, cmp.Or(dir.Sync(), dir.Close())
}

func concatenate(path string, sources []string) error {
	archive, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, source := range sources {
		if err := appendFile(archive, source); err != nil {
			return err
		}
	}
	return archive.Sync()
}

func appendFile(archive *os.File, path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	size, err := io.Copy(archive, source)
	if err != nil || size == 0 {
		return err
	}
	last := make([]byte, 1)
	if _, err = source.ReadAt(last, size-1); err == nil && last[0] != '\n' {
		// A torn line must not take the next month's first with it.
		_, err = archive.WriteString("\n")
	}
	return err
}

// discard removes a detached folder's history. A file that no recorder wrote is
// someone's own, and keeps the folder in place.
func discard(folder string) (kept bool, _ error) {
	months, err := monthPaths(folder)
	if err != nil {
		return false, err
	}
	entries, _ := os.ReadDir(folder)
	doomed := months
	for _, entry := range entries {
		// A recorder writes the file by way of a hidden one of like name.
		if entry.Name() == logbook.EpochName || strings.HasPrefix(entry.Name(), "."+logbook.EpochName) {
			doomed = append(doomed, filepath.Join(folder, entry.Name()))
		}
	}
	for _, path := range append(doomed, filepath.Join(folder, copiedName)) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	kept = os.Remove(folder) != nil
	_ = os.Remove(filepath.Dir(folder)) // unless it holds another
	return kept, nil
}

// stranded lists the detached folders that still hold history.
func stranded(stateDir string) (folders []string) {
	entries, _ := os.ReadDir(recoveryDir(stateDir))
	for _, entry := range entries {
		folder := filepath.Join(recoveryDir(stateDir), entry.Name())
		// A recorder that lost the race with the move can leave an empty file.
		if months, _ := monthPaths(folder); entry.IsDir() && totalSize(months) > 0 {
			folders = append(folders, folder)
		}
	}
	return folders
}

func strandedHints(stateDir string) []result.Hint {
	return collect(stranded(stateDir), func(folder string) result.Hint {
		return result.Hint{
			ID: "logbook-stranded", Command: "git discern patterns seal",
			Text: "An unfinished seal or reset left history in " + folder + ". The next seal archives it too.",
		}
	})
}
