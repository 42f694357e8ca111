package task

import (
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// The phases of a resource.
const (
	// Intended is recorded before the create command runs, so that a kill leaves a trace.
	Intended = "intent"
	Created  = "ready"
)

// Resource is an entry of the ledger. It holds all that destroying takes, since
// the config may have changed or gone by then.
type Resource struct {
	Version int `json:"version"`
	// Owner is git's name for the worktree.
	Owner    string   `json:"owner"`
	Name     string   `json:"name"`
	Handle   string   `json:"handle"`
	Order    int      `json:"order"`
	Phase    string   `json:"phase"`
	Destroy  string   `json:"destroy"`
	Retries  int      `json:"retries"`
	Prunable bool     `json:"prunable"`
	Env      []string `json:"env"`

	// File is where the entry is stored.
	File string `json:"-"`
}

// LedgerFormat is how a Resource is stored.
const LedgerFormat record.Format[Resource] = 1

// LedgerDir holds one file per resource. It is shared, so that it outlasts a worktree.
func LedgerDir(p *project.Project) string { return filepath.Join(p.StateDir(), "resources") }

// Ledger lists every worktree's resources. With an error, it lists those that could be read.
func Ledger(p *project.Project) ([]*Resource, error) {
	files, resources, err := LedgerFormat.ReadAll(LedgerDir(p))
	for i, resource := range resources {
		resource.File = files[i]
	}
	return resources, err
}
