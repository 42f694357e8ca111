package landing

import (
	"path/filepath"
	"slices"
	"time"

	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
)

// NotesRef holds a Note for each commit that a landing moved the trunk to.
const NotesRef = "refs/notes/discern"

// Note says on what grounds a commit landed: a Proof, or an Exception.
type Note struct {
	Version int `json:"version"`
	Subject struct {
		Commit string `json:"commit"`
	} `json:"subject"`
	Proof      *NotedProof `json:"proof,omitempty"`
	Exception  *Exception  `json:"exception,omitempty"`
	Acceptance struct {
		Consent   logbook.Consent `json:"consent"`
		Variances []string        `json:"variances,omitempty"`
	} `json:"acceptance"`
}

// NotedProof is a Proof as a note has it.
type NotedProof struct {
	proof.Summary
	Completion  proof.Completion `json:"completion"`
	Checkpoints []proof.Answer   `json:"checkpoints,omitempty"`
}

// Completed is a task that has landed.
type Completed struct {
	Branch      string    `json:"branch"`
	Head        string    `json:"head"`
	CompletedAt time.Time `json:"completed_at"`
	ProofLine   string    `json:"proof_line,omitempty"`
	Effort      string    `json:"effort"`
}

const mostCompleted = 8

type completedFile struct {
	Version int         `json:"version"`
	Tasks   []Completed `json:"tasks"`
}

func completedPath(p *project.Project) string { return filepath.Join(p.StateDir(), "landed.json") }

// RecentlyCompleted lists the last few landings, newest first.
func RecentlyCompleted(p *project.Project) []Completed {
	if file, _ := record.Read[completedFile](completedPath(p)); file != nil {
		return file.Tasks
	}
	return nil
}

// Remember adds a landing to that list. The caller holds the landing lock.
func (c Completed) Remember(p *project.Project) error {
	earlier := slices.DeleteFunc(RecentlyCompleted(p), func(other Completed) bool { return other.Head == c.Head })
	tasks := append([]Completed{c}, earlier[:min(len(earlier), mostCompleted-1)]...)
	return record.Write(completedPath(p), completedFile{record.Version, tasks})
}
