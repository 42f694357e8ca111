package landing

import (
	"path/filepath"
	"slices"

	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/text"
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
	// Effort, Branch, Title, GitDir, Head and Note are those of the last of Tasks.
	Effort string `json:"effort"`
	Branch string `json:"branch"`
	Title  string `json:"title,omitempty"`
	GitDir string `json:"git_dir"`
	Head   string `json:"head"`
	// The trunk goes from From to the subject of Note.
	Trunk string `json:"trunk"`
	From  string `json:"from"`
	Note  Note   `json:"note"`
	// Holder is the git directory of the checkout whose files move with the trunk, if there is one.
	Holder string `json:"holder,omitempty"`
	// Members is empty in a journal of version 1, which is of one task. Tasks reads both versions.
	Members []Member `json:"members,omitempty"`
	// Tidied counts the first members, for which nothing is left to do.
	Tidied int `json:"tidied,omitempty"`
	// Batch has all the tasks that the run has taken on, which may need several moves of the trunk.
	// It is nil in a journal of version 1, and in an emergency's.
	Batch *Batch `json:"batch,omitempty"`
}

// Member is one of the tasks that a move of the trunk lands.
type Member struct {
	Effort string `json:"effort"`
	Branch string `json:"branch"`
	// Title lets a user name the task by it once its worktree is gone.
	Title string `json:"title,omitempty"`
	// GitDir is the task's, and Head the commit that it submitted.
	GitDir string `json:"git_dir"`
	Head   string `json:"head"`
	// The task takes the trunk from From to the subject of Note.
	From string `json:"from"`
	Note Note   `json:"note"`
	// Commits counts those of Head that had not landed before. It is 0 where the journal does not say.
	Commits int `json:"commits,omitempty"`
}

// Commit is what the task is on the trunk.
func (m Member) Commit() string { return m.Note.Subject.Commit }

// Tasks are those that the trunk's next move lands, in their order.
func (j *Journal) Tasks() []Member {
	if len(j.Members) > 0 {
		return j.Members
	}
	return []Member{{j.Effort, j.Branch, j.Title, j.GitDir, j.Head, j.From, j.Note, 0}}
}

// SetTasks makes the journal one of these members, of which there is at least one.
func (j *Journal) SetTasks(members []Member) {
	last := members[len(members)-1]
	j.Members, j.Tidied, j.From = members, 0, members[0].From
	j.Effort, j.Branch, j.Title, j.GitDir = last.Effort, last.Branch, last.Title, last.GitDir
	j.Head, j.Note = last.Head, last.Note
}

// Has reports whether the checkout with this git directory is among Tasks, or still to be decided in the Batch.
func (j *Journal) Has(gitDir string) bool {
	if slices.ContainsFunc(j.Tasks(), func(m Member) bool { return m.GitDir == gitDir }) {
		return true
	}
	return j.Batch != nil && slices.ContainsFunc(j.Batch.Tasks, func(t BatchTask) bool {
		return t.GitDir == gitDir && (t.State == TaskWaiting || t.State == TaskTesting)
	})
}

// Names lists Tasks for a sentence.
func (j *Journal) Names() string {
	var names []string
	for _, member := range j.Tasks() {
		names = append(names, member.Effort)
	}
	return text.List(names, 3)
}

// JournalFormat is how a Journal is stored. A release that knows only version 1 would finish just one member.
const JournalFormat record.Format[Journal] = 2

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
