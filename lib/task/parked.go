package task

import (
	"path/filepath"
	"slices"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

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
	// Uncommitted is true if work that its branch lacks was saved with it.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// ParkedFormat is how a Parked is stored.
const ParkedFormat record.Format[Parked] = 1

func parkedDir(p *project.Project) string { return filepath.Join(p.StateDir(), "parked-tasks") }

// ParkedPath is where a branch's record is stored.
func ParkedPath(p *project.Project, branch string) string { return hashedRecord(parkedDir(p), branch) }

// ListParked lists the parked tasks whose branch is idle: it exists, and no
// worktree has it. With an error, it lists those that could be read.
func ListParked(p *project.Project, idle func(branch string) bool) ([]*Parked, error) {
	_, parked, err := ParkedFormat.ReadAll(parkedDir(p))
	parked = slices.DeleteFunc(parked, func(task *Parked) bool { return !idle(task.Branch) })
	slices.SortStableFunc(parked, func(a, b *Parked) int { return b.ParkedAt.Compare(a.ParkedAt) })
	return parked, err
}
