package parent

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// fate outlives a task that others are built on. Without it, a child could not tell
// whether a parent that went on working and then lost its branch had landed.
type fate struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Tip is the task's commit when it was last removed.
	Tip    string `json:"tip,omitempty"`
	Landed bool   `json:"landed,omitempty"`
}

const fateFormat record.Format[fate] = 1

func fatePath(p *project.Project, id string) string {
	return filepath.Join(p.StateDir(), "parents", fmt.Sprintf("%x.json", sha256.Sum256([]byte(id))))
}

// NoteChild records that a task is built on the task with this id, so that NoteRemoval keeps what becomes of that.
func NoteChild(p *project.Project, id string) error {
	return fateFormat.Write(fatePath(p, id), fate{Version: fateFormat.Version(), ID: id})
}

// NoteRemoval tells a task's children where its branch ended, and whether it is known to have landed.
// It must come before the branch is deleted. It writes nothing for a task that never had a child.
func NoteRemoval(p *project.Project, id, tip string, landed bool) error {
	if known, err := fateFormat.Read(fatePath(p, id)); known == nil && err == nil {
		return nil
	}
	return fateFormat.Write(fatePath(p, id), fate{Version: fateFormat.Version(), ID: id, Tip: tip, Landed: landed})
}
