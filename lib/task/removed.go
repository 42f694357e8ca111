package task

import (
	"crypto/sha256"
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

func hashedRecord(dir, key string) string {
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
}

// Parked is a task that gave up its worktree and kept its branch.
type Parked struct {
	SchemaVersion int       `json:"schema_version"`
	ID            string    `json:"id"`
	Branch        string    `json:"branch"`
	Head          string    `json:"head"`
	ParkedAt      time.Time `json:"parked_at"`
	Task          Metadata  `json:"task"`
	// Recovery names the folder that holds its ignored files.
	Recovery string `json:"recovery,omitempty"`
}

func parkedDir(p *project.Project) string { return filepath.Join(p.StateDir(), "parked-tasks") }

// ParkedPath is where a branch's record is stored.
func ParkedPath(p *project.Project, branch string) string { return hashedRecord(parkedDir(p), branch) }

// ListParked lists the parked tasks whose branch is idle: it exists, and no
// worktree has it. With an error, it lists those that could be read.
func ListParked(p *project.Project, idle func(branch string) bool) ([]*Parked, error) {
	_, parked, err := record.ReadAll[Parked](parkedDir(p))
	parked = slices.DeleteFunc(parked, func(task *Parked) bool { return !idle(task.Branch) })
	slices.SortStableFunc(parked, func(a, b *Parked) int { return b.ParkedAt.Compare(a.ParkedAt) })
	return parked, err
}

// RemovalsDir holds a record for each removal that has begun and not finished.
func RemovalsDir(p *project.Project) string { return filepath.Join(p.StateDir(), "removals") }

// HalfRemoved lists the ids of the tasks whose removal was killed.
func HalfRemoved(p *project.Project) (ids []string) {
	_, removals, _ := record.ReadAll[struct {
		ID      string `json:"id"`
		GitName string `json:"git_name"`
	}](RemovalsDir(p))
	for _, removal := range removals {
		if !IsBusy(p, removal.GitName) {
			ids = append(ids, removal.ID)
		}
	}
	return ids
}

type retired struct {
	SchemaVersion int       `json:"schema_version"`
	Path          string    `json:"path"`
	RemovedAt     time.Time `json:"removed_at"`
}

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
	_, known, _ := record.ReadAll[retired](dir)
	slices.SortFunc(known, func(a, b *retired) int { return b.RemovedAt.Compare(a.RemovedAt) })
	for i, old := range known {
		if i >= retiredKept-1 || now.Sub(old.RemovedAt) > retiredKeptFor {
			_ = record.Remove(hashedRecord(dir, old.Path))
		}
	}
	return record.Write(hashedRecord(dir, path), retired{record.Version, path, now.UTC().Truncate(time.Second)})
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
	_, known, _ := record.ReadAll[retired](retiredDir(p))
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
