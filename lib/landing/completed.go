package landing

import (
	"path/filepath"
	"slices"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Completed is a task that has landed.
type Completed struct {
	Branch      string    `json:"branch"`
	Head        string    `json:"head"`
	CompletedAt time.Time `json:"completed_at"`
	ProofLine   string    `json:"proof_line,omitempty"`
	Effort      string    `json:"effort"`
	Title       string    `json:"title,omitempty"`
}

const mostCompleted = 8

type completedFile struct {
	Version int         `json:"version"`
	Tasks   []Completed `json:"tasks"`
}

const completedFormat record.Format[completedFile] = 1

func completedPath(p *project.Project) string { return filepath.Join(p.StateDir(), "landed.json") }

// RecentlyCompleted lists the last few landings, newest first.
func RecentlyCompleted(p *project.Project) []Completed {
	if file, _ := completedFormat.Read(completedPath(p)); file != nil {
		return file.Tasks
	}
	return nil
}

// Remember adds a landing to that list. The caller holds the landing lock.
func (c Completed) Remember(p *project.Project) error {
	isSame := func(other Completed) bool { return other.Head == c.Head && other.Effort == c.Effort }
	earlier := slices.DeleteFunc(RecentlyCompleted(p), isSame)
	tasks := append([]Completed{c}, earlier[:min(len(earlier), mostCompleted-1)]...)
	return completedFormat.Write(completedPath(p), completedFile{completedFormat.Version(), tasks})
}

// WhyKept says why a task's worktree outlasts the landing of head, and what to do.
// The text is empty if nothing but its files could keep it.
func WhyKept(checkout project.Checkout, effort, head string) result.Hint {
	hint := result.Hint{ID: "worktree-kept"}
	switch {
	case checkout.Main:
		hint.Text = effort + " has landed from the main checkout, which stays."
	case !checkout.Linked():
		advice := project.MissingAdvice(checkout, checkout.Head == head)
		hint.Text, hint.Command = effort+" has landed. "+advice.Text, advice.Command
	case checkout.Head != head:
		hint.Text = effort + " has landed, but its branch holds more. Prove and submit that too."
		hint.Command = checkout.GitCommand("discern", "done")
	case !task.IsReady(checkout):
		hint.Text = effort + " has landed, but its worktree is not ours to remove."
		hint.Command = text.Command("git", "discern", "worktree", "drop", effort)
	}
	return hint
}
