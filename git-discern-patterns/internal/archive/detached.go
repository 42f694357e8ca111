package archive

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// These two files in a detached folder record how far its seal got. After a kill,
// the next seal goes on from there, and so archives no line twice.
const (
	// draftName is the archive before it is renamed into place.
	draftName = "archive.partial"
	// draftCompleteName appears once the draft holds every line. Without a draft beside it, the archive is published.
	draftCompleteName = "copied"
)

func recoveryDir(stateDir string) string { return filepath.Join(stateDir, "logbook-recovery") }

// detach moves the active logbook aside in one rename. The next run to log anything starts a new one.
func detach(stateDir string, op Operation) (folder string, _ error) {
	if err := os.MkdirAll(recoveryDir(stateDir), 0o777); err != nil {
		return "", err
	}
	folder = filepath.Join(recoveryDir(stateDir), op.String()+"-"+strings.ToLower(rand.Text()))
	return folder, os.Rename(logbook.Dir(stateDir), folder)
}

// waitForWriters returns a detached folder's month files, once the runs that were writing to them have
// finished their lines. A run that comes later sees that its file has moved, and writes to the new logbook.
func waitForWriters(folder string) (months []string, _ error) {
	months, err := read.MonthPaths(folder)
	if err != nil {
		return nil, err
	}
	for _, path := range months {
		if err := waitForLock(path); err != nil {
			return nil, err
		}
	}
	return months, nil
}

func waitForLock(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}

// publish turns a detached folder into an archive. The path is empty if an earlier seal had done so already.
func publish(stateDir, folder string, at time.Time) (path string, _ error) {
	if err := writeDraft(folder); err != nil {
		return "", err
	}
	draft := filepath.Join(folder, draftName)
	if !exists(draft) {
		return "", nil
	}
	if err := os.MkdirAll(archivesDir(stateDir), 0o777); err != nil {
		return "", err
	}
	path = freeArchivePath(stateDir, at)
	if err := os.Rename(draft, path); err != nil {
		return "", err
	}
	// The archive's name must reach the disk before the month files are deleted, or a power cut could lose both.
	dir, err := os.Open(archivesDir(stateDir))
	if err != nil {
		return path, err
	}
	defer dir.Close()
	return path, dir.Sync()
}

// writeDraft joins a detached folder's month files into one, unless an earlier seal finished doing so.
func writeDraft(folder string) error {
	marker := filepath.Join(folder, draftCompleteName)
	if exists(marker) {
		return nil
	}
	months, err := waitForWriters(folder)
	if err != nil {
		return err
	}
	if err := concatenate(filepath.Join(folder, draftName), months); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o666)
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
	if _, err := source.ReadAt(last, size-1); err != nil {
		return err
	}
	if last[0] == '\n' {
		return nil
	}
	// Without a newline, a torn last line would fuse with the next month's first and spoil it too.
	_, err = archive.WriteString("\n")
	return err
}

// removeDetached deletes the logbook's own files from a detached folder, and then the folder.
// Any other file in it is someone's own, so the folder is then kept.
func removeDetached(folder string) (kept bool, _ error) {
	paths, err := read.MonthPaths(folder)
	if err != nil {
		return false, err
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		// The epoch file is written under a hidden name first, which a kill can leave behind.
		if entry.Name() == logbook.EpochName || strings.HasPrefix(entry.Name(), "."+logbook.EpochName) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	// The marker goes last: while month files remain, it keeps the next seal from archiving them again.
	paths = append(paths, filepath.Join(folder, draftCompleteName))
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	if err := os.Remove(folder); err != nil {
		return true, nil
	}
	_ = os.Remove(filepath.Dir(folder)) // This fails, rightly, while it holds another detached folder.
	return false, nil
}

// unfinishedFolders lists the detached folders that still hold history.
func unfinishedFolders(stateDir string) (folders []string) {
	entries, _ := os.ReadDir(recoveryDir(stateDir))
	for _, entry := range entries {
		folder := filepath.Join(recoveryDir(stateDir), entry.Name())
		// Size decides, because a run that opened its month file just as the folder moved can leave an empty one.
		months, _ := read.MonthPaths(folder)
		if entry.IsDir() && read.TotalSize(months) > 0 {
			folders = append(folders, folder)
		}
	}
	return folders
}

// UnfinishedHints tells of each folder in which an unfinished seal or reset left history.
func UnfinishedHints(stateDir string) []result.Hint {
	return list.Map(unfinishedFolders(stateDir), func(folder string) result.Hint {
		return result.Hint{
			ID:      "logbook-stranded",
			Text:    "An unfinished seal or reset left history in " + folder + ". The next seal archives it too.",
			Command: Seal.Command(),
		}
	})
}
