package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/task"
)

const keptFor = 30 * 24 * time.Hour

// recovery is what a removal saved. While the removal is under way, it is also its journal.
type recovery struct {
	Version int `json:"version"`
	// Name is that of its folder and its refs.
	Name      string    `json:"name"`
	ID        string    `json:"id"`
	RemovedBy string    `json:"removed_by"`
	RemovedAt time.Time `json:"removed_at"`
	Path      string    `json:"path"`
	GitName   string    `json:"git_name,omitempty"`
	HadFolder bool      `json:"had_folder"`

	Branch        string `json:"branch,omitempty"`
	Head          string `json:"head,omitempty"`
	DeletesBranch bool   `json:"deletes_branch,omitempty"`
	Staged        string `json:"staged,omitempty"`
	Uncommitted   string `json:"uncommitted,omitempty"`
	Strays        bool   `json:"strays,omitempty"`

	Files      rawStrings    `json:"files,omitempty"`
	Submodules rawStrings    `json:"submodules,omitempty"`
	Modules    bool          `json:"modules,omitempty"`
	Task       task.Metadata `json:"task"`
	gitState

	Restored bool `json:"restored,omitempty"`
}

// rawStrings are stored as bytes, since JSON would mangle a name that is not UTF-8.
type rawStrings []string

func (s rawStrings) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(git.Terminated(s))) }

func (s *rawStrings) UnmarshalJSON(content []byte) error {
	var joined []byte
	err := json.Unmarshal(content, &joined)
	*s = git.Records(string(joined))
	return err
}

func newRecovery(id, removedBy, path string) *recovery {
	now := time.Now().UTC()
	stamp := strings.Replace(now.Format("20060102T150405.000Z"), ".", "", 1)
	return &recovery{
		Version: record.Version, Name: fmt.Sprintf("%s-%s-%08x", stamp, id, rand.Uint32()), ID: id,
		RemovedBy: removedBy, RemovedAt: now.Truncate(time.Millisecond), Path: path, HadFolder: exists(path),
	}
}

func (saved *recovery) ref() string      { return "refs/discern/recovery/" + saved.Name }
func (saved *recovery) strayRef() string { return "refs/discern/stray/" + saved.Name }

// trash is where the worktree's folder goes first, in one rename, so that no kill leaves half a worktree.
func (saved *recovery) trash() string {
	return filepath.Join(filepath.Dir(saved.Path), ".removing-"+saved.Name)
}

func recoveryDir(p *project.Project) string { return filepath.Join(p.StateDir(), "recovery") }

func (saved *recovery) folder(p *project.Project, parts ...string) string {
	return filepath.Join(append([]string{recoveryDir(p), saved.Name}, parts...)...)
}

func (saved *recovery) journal(p *project.Project) string {
	return filepath.Join(task.RemovalsDir(p), saved.Name+".json")
}

func (saved *recovery) write(p *project.Project) error {
	// Env files go in here.
	if err := cmp.Or(os.MkdirAll(p.StateDir(), 0o777), os.MkdirAll(recoveryDir(p), 0o700)); err != nil {
		return err
	}
	return record.Write(saved.folder(p)+".json", saved)
}

// recoveries lists the records of a folder, newest first, and warns of those that cannot be read.
func (r *run) recoveries(dir string) []*recovery {
	files, records, err := record.ReadAll[recovery](dir)
	if err != nil {
		r.Warn(err.Error())
	}
	var valid []*recovery
	for i, saved := range slices.Backward(records) {
		// Paths to delete are made from the name.
		if saved.Name != "" && filepath.Base(files[i]) == saved.Name+".json" {
			valid = append(valid, saved)
		}
	}
	return valid
}

// namedBy reports whether a user could mean this record's task by name.
func (saved *recovery) namedBy(name string) bool {
	return name != "" && (strings.HasPrefix(saved.ID, name) || saved.isExactly(name))
}

func (saved *recovery) isExactly(name string) bool {
	return saved.ID == name || saved.Name == name || saved.Branch == git.ShortName(name) || saved.Path == project.Resolve(name)
}

func (r *run) forget(saved *recovery) error {
	if err := removeAll(saved.folder(r.project)); err != nil {
		return err
	}
	if _, err := r.repo.WriteFrom("delete "+saved.ref()+"\ndelete "+saved.strayRef()+"\n", "update-ref", "--stdin"); err != nil {
		return err
	}
	return record.Remove(saved.folder(r.project) + ".json")
}
