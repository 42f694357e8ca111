package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

type retired struct {
	SchemaVersion int       `json:"schema_version"`
	Path          string    `json:"path"`
	RemovedAt     time.Time `json:"removed_at"`
}

const retiredFormat record.Format[retired] = 1

const (
	retiredKept    = 256
	retiredKeptFor = 90 * 24 * time.Hour
	mostEntries    = 1000
	sampledEntries = 20
)

func retiredDir(p *project.Project) string {
	return filepath.Join(p.StateDir(), "retired-worktree-paths")
}

// Retire notes that a worktree's folder was removed, and forgets the oldest such notes.
func Retire(p *project.Project, path string, now time.Time) error {
	dir := retiredDir(p)
	// Prune comes here once for each task, so the notes are read only when there are too many.
	if entries, _ := os.ReadDir(dir); len(entries) >= retiredKept {
		files, known, _ := retiredFormat.ReadAll(dir)
		removedAt := map[string]time.Time{}
		for i, file := range files {
			removedAt[file] = known[i].RemovedAt
		}
		slices.SortFunc(files, func(a, b string) int { return removedAt[b].Compare(removedAt[a]) })
		for _, file := range files[min(len(files), retiredKept-1):] {
			_ = retiredFormat.Remove(file)
		}
	}
	stored := retired{retiredFormat.Version(), path, now.UTC().Truncate(time.Second)}
	return retiredFormat.Write(hashedRecord(dir, path), stored)
}

// Reappeared is a removed worktree's path that exists again, as when an editor or
// a dev server goes on writing there.
type Reappeared struct {
	Path              string    `json:"path"`
	RemovedAt         time.Time `json:"removed_at"`
	Kind              string    `json:"kind"`
	Contents          []string  `json:"contents"`
	ContentsTruncated bool      `json:"contents_truncated"`
	Entries           int       `json:"entries"`
	BlockedReason     string    `json:"cleanup_blocked_reason,omitempty"`
}

// FindReappeared looks at every retired path that is not one of the checkouts.
func FindReappeared(p *project.Project, checkouts []project.Checkout) (found []Reappeared) {
	_, known, _ := retiredFormat.ReadAll(retiredDir(p))
	for _, old := range known {
		info, err := os.Lstat(old.Path)
		if err != nil || time.Since(old.RemovedAt) > retiredKeptFor ||
			slices.ContainsFunc(checkouts, func(c project.Checkout) bool { return project.Within(old.Path, c.Path) }) {
			continue
		}
		path := Reappeared{Path: old.Path, RemovedAt: old.RemovedAt, Kind: "other", Contents: []string{}}
		switch {
		case info.IsDir():
			path.Kind = "directory"
			if err := filepath.WalkDir(old.Path, path.count); err != nil {
				path.BlockedReason = err.Error()
			}
		case info.Mode().IsRegular():
			path.Kind = "file"
		case info.Mode()&fs.ModeSymlink != 0:
			path.Kind = "symlink"
		}
		found = append(found, path)
	}
	return found
}

func (r *Reappeared) count(path string, entry fs.DirEntry, err error) error {
	if err != nil || path == r.Path {
		return err
	}
	if r.Entries++; r.Entries <= sampledEntries {
		r.Contents = append(r.Contents, path[len(r.Path)+1:])
	}
	r.ContentsTruncated = r.Entries > sampledEntries
	switch {
	case entry.Name() == ".git":
		return errors.New("it holds a git repository")
	case r.Entries > mostEntries:
		return fmt.Errorf("it holds more than %d entries", mostEntries)
	}
	return nil
}
