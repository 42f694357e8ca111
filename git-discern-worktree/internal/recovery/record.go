// Package recovery keeps what removals saved, and brings it back into a worktree.
package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
	"git-discern/lib/record"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// KeptFor is how long a record lasts, unless its task is parked.
const KeptFor = 30 * 24 * time.Hour

// The values of RemovedBy.
const (
	ByPark  = "park"
	ByDrop  = "drop"
	ByPrune = "prune"
	// These two are for a new worktree that was undone.
	ByFailedStart   = "start"
	ByFailedRestore = "restore"
)

// Record is what a removal saved. While the removal is under way, it is also its journal.
type Record struct {
	Version int `json:"version"`
	// Name is that of its folder and its refs.
	Name      string    `json:"name"`
	ID        string    `json:"id"`
	RemovedBy string    `json:"removed_by"`
	RemovedAt time.Time `json:"removed_at"`
	Path      string    `json:"path"`
	GitName   string    `json:"git_name,omitempty"`
	HadFolder bool      `json:"had_folder"`
	// CommonDir is where the repository was, which tells whether Path is from before a move.
	CommonDir string `json:"common_dir,omitempty"`
	// DeclaredCaches are the task's worktree.caches, for whoever finishes the removal.
	DeclaredCaches []string `json:"declared_caches,omitempty"`

	Branch        string `json:"branch,omitempty"`
	Head          string `json:"head,omitempty"`
	DeletesBranch bool   `json:"deletes_branch,omitempty"`
	Staged        string `json:"staged,omitempty"`
	Uncommitted   string `json:"uncommitted,omitempty"`
	Strays        bool   `json:"strays,omitempty"`
	// Unfinished is also true for work that makes no commit, such as a submodule's that was never pushed.
	Unfinished bool `json:"unfinished,omitempty"`
	// Landed is true if the trunk was seen to have the work of Head.
	Landed bool `json:"landed,omitempty"`
	// ContainedIn is set if prune parked the task since that branch held its commits.
	ContainedIn string `json:"contained_in,omitempty"`
	// Autostash is the stray commit with the edits that a stopped merge or rebase had set aside.
	Autostash string `json:"autostash,omitempty"`

	Files      rawStrings    `json:"files,omitempty"`
	Submodules rawStrings    `json:"submodules,omitempty"`
	Modules    bool          `json:"modules,omitempty"`
	Task       task.Metadata `json:"task"`
	// PullRequest is what was last learnt of the task's, if it has one.
	PullRequest *pullrequest.Record `json:"pull_request,omitempty"`
	gitState

	Restored bool `json:"restored,omitempty"`
}

// Format reads and writes records and journals alike.
const Format record.Format[Record] = 1

// rawStrings are stored as bytes, so that a name need not be UTF-8.
type rawStrings []string

func (s rawStrings) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(git.Terminated(s))) }

func (s *rawStrings) UnmarshalJSON(content []byte) error {
	var joined []byte
	err := json.Unmarshal(content, &joined)
	*s = git.Records(string(joined))
	return err
}

// New begins the record of the folder at path.
func New(p *project.Project, id, removedBy, path string) *Record {
	now := time.Now().UTC()
	stamp := strings.Replace(now.Format("20060102T150405.000Z"), ".", "", 1)
	return &Record{
		Version: Format.Version(), Name: fmt.Sprintf("%s-%s-%08x", stamp, id, rand.Uint32()), ID: id,
		RemovedBy: removedBy, RemovedAt: now.Truncate(time.Millisecond),
		Path: path, HadFolder: files.Exists(path), CommonDir: p.CommonDir,
	}
}

// Ref keeps the last commit, and any uncommitted work on top of it.
func (saved *Record) Ref() string { return "refs/discern/recovery/" + saved.Name }

func (saved *Record) strayRef() string { return "refs/discern/stray/" + saved.Name }

// Aside is where the worktree's folder goes first, in one rename, so that no kill leaves half a worktree.
func (saved *Record) Aside() string { return saved.asideIn(filepath.Dir(saved.Path)) }

func (saved *Record) asideIn(parent string) string {
	return filepath.Join(parent, ".removing-"+saved.Name)
}

// Dir holds the records of the removals that have saved their worktree, and their folders.
func Dir(p *project.Project) string { return filepath.Join(p.StateDir(), "recovery") }

// Folder is a path inside the record's own folder.
func (saved *Record) Folder(p *project.Project, parts ...string) string {
	return filepath.Join(append([]string{Dir(p), saved.Name}, parts...)...)
}

// File is where the record is stored.
func (saved *Record) File(p *project.Project) string { return saved.Folder(p) + ".json" }

// Journal is where a copy of it stands while the removal is under way.
func (saved *Record) Journal(p *project.Project) string {
	return filepath.Join(task.RemovalsDir(p), saved.Name+".json")
}

// HasBegun reports whether a removal that was killed had moved its folder.
func (saved *Record) HasBegun(p *project.Project) bool {
	return !saved.HadFolder || files.Exists(saved.Aside()) || files.Exists(saved.File(p))
}

// Write stores the record.
func (saved *Record) Write(p *project.Project) error {
	if err := os.MkdirAll(p.StateDir(), 0o777); err != nil {
		return err
	}
	// Env files go in here.
	if err := os.MkdirAll(Dir(p), 0o700); err != nil {
		return err
	}
	return Format.Write(saved.File(p), *saved)
}

// List returns the records of a folder, newest first. The error tells of those that cannot be read.
func List(dir string) (valid []*Record, _ error) {
	paths, records, err := Format.ReadAll(dir)
	for i, saved := range slices.Backward(records) {
		// Paths to delete are made from these.
		if saved.Name == "" || filepath.Base(paths[i]) != saved.Name+".json" || !filepath.IsAbs(saved.Path) {
			err = errors.Join(err, fmt.Errorf("%s: its name or its path is damaged", paths[i]))
			continue
		}
		valid = append(valid, saved)
	}
	return valid, err
}

// FollowMove corrects Path if the repository has moved since. root is where new worktrees go now.
func (saved *Record) FollowMove(p *project.Project, root string) {
	parent := filepath.Dir(saved.Path)
	// The first release did not record where the repository was.
	if saved.CommonDir == p.CommonDir || saved.CommonDir == "" && files.Exists(parent) {
		return
	}
	// A killed removal goes on wherever its folder is now, unless that is the business of the original of this copy.
	var places []string
	if !files.Exists(filepath.Join(saved.CommonDir, "HEAD")) || saved.CommonDir == "" {
		places = append(places, parent)
	}
	if relative, err := filepath.Rel(saved.CommonDir, parent); err == nil {
		places = append(places, filepath.Join(p.CommonDir, relative))
	}
	for _, place := range places {
		if files.Exists(saved.asideIn(place)) {
			root = place
		}
	}
	saved.Path = filepath.Join(root, filepath.Base(saved.Path))
}

// Names are what a user may call the record's task by.
func (saved *Record) Names() task.Names {
	return task.Names{ID: saved.ID, Branch: saved.Branch, Path: saved.Path, Title: saved.Task.Title}
}

// IsParked reports files that wait for their task, whatever has become of its branch. They never expire.
func (saved *Record) IsParked() bool { return saved.RemovedBy == ByPark && !saved.Restored }

// HoldsUnfinishedWork reports what only force would have taken.
func (saved *Record) HoldsUnfinishedWork() bool { return saved.Uncommitted != "" || saved.Unfinished }

// Fate words how and when the task went, as in "dropped 2d ago".
func (saved *Record) Fate() string {
	fate, known := map[string]string{ByPark: "parked", ByDrop: "dropped", ByPrune: "pruned"}[saved.RemovedBy]
	if !known {
		fate = "undone"
	}
	if saved.RemovedBy == ByDrop && saved.Landed && saved.Task.Started {
		fate = "landed"
	}
	return fate + " " + text.Ago(saved.RemovedAt, time.Now())
}

// Holds words what was saved besides commits, given the size of the record's folder.
func (saved *Record) Holds(bytes int64) (kinds []string) {
	if saved.Uncommitted != "" {
		kinds = append(kinds, "uncommitted changes")
	}
	if len(saved.Files) > 0 || bytes > 0 {
		kinds = append(kinds, text.Size(bytes)+" of files")
	}
	return kinds
}

// Forget deletes the record, with its files and its refs.
func (saved *Record) Forget(ctx context.Context, p *project.Project) error {
	if err := files.RemoveAll(saved.Folder(p)); err != nil {
		return err
	}
	deletions := []git.RefUpdate{{Name: saved.Ref(), Force: true}, {Name: saved.strayRef(), Force: true}}
	if err := p.Repo().UpdateRefs(ctx, "", deletions...); err != nil {
		return err
	}
	return Format.Remove(saved.File(p))
}

// Unpark removes the record that offers the task for resuming, unless another task has parked the branch since.
func (saved *Record) Unpark(p *project.Project) error {
	path := task.ParkedPath(p, saved.Branch)
	parked, err := task.ParkedFormat.Read(path)
	switch {
	case errors.Is(err, record.ErrNewer):
		return err
	case err != nil && saved.RemovedBy == ByPark:
		// It is damaged, and said nothing that this record does not.
	case parked == nil || parked.Recovery != saved.Name:
		return nil
	}
	return task.ParkedFormat.Remove(path)
}
