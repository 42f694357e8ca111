package landing

import (
	"path/filepath"

	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
)

// The phases of a landing. Only while it is Moving can the trunk's files be between two commits.
const (
	Checking = "checking"
	Moving   = "moving"
	Landed   = "landed"
)

// Journal is the landing that is under way. It holds all that finishing it takes.
type Journal struct {
	Version int    `json:"version"`
	Phase   string `json:"phase"`
	Effort  string `json:"effort"`
	Branch  string `json:"branch"`
	// Title lets a user name the task by it once its worktree is gone.
	Title string `json:"title,omitempty"`
	// GitDir is the task's, and Head the commit that it submitted.
	GitDir string `json:"git_dir"`
	Head   string `json:"head"`
	// The trunk goes from From to the subject of Note.
	Trunk string `json:"trunk"`
	From  string `json:"from"`
	Note  Note   `json:"note"`
	// Holder is the git directory of the checkout whose files move with the trunk, if there is one.
	Holder string `json:"holder,omitempty"`
}

// JournalFormat is how a Journal is stored.
const JournalFormat record.Format[Journal] = 1

// LockPath is the lock by which landings take turns.
func LockPath(p *project.Project) string { return p.LockPath("landing") }

// JournalPath is where the journal is stored.
func JournalPath(p *project.Project) string { return filepath.Join(p.StateDir(), "landing.json") }

// UnderWay returns the journal, if one can be read, and whether its process lives.
func UnderWay(p *project.Project) (journal *Journal, live bool) {
	// A landing that begins or ends between two looks must not pass for a dead one.
	live = lock.Held(LockPath(p))
	journal, _ = JournalFormat.Read(JournalPath(p))
	return journal, journal != nil && (live || lock.Held(LockPath(p)))
}
