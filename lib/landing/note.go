package landing

import (
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
)

// NotesRef holds a Note for each task that has landed, on the commit that it became.
const NotesRef = "refs/notes/discern"

// NoteVersion is the version of the notes that this release writes.
const NoteVersion = 1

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
	// Submitted is the task's own commit, and Strategy how that became the Subject.
	Submitted string `json:"submitted,omitempty"`
	Strategy  string `json:"strategy,omitempty"`
	// Parents are the unlanded tasks that this one was built on, and whose commits it brought along.
	Parents []string `json:"parents,omitempty"`
}

// NotedProof is a Proof as a note has it.
type NotedProof struct {
	proof.Summary
	Completion  proof.Completion `json:"completion"`
	Checkpoints []proof.Answer   `json:"checkpoints,omitempty"`
	// Tip is the commit that the gate ran on. In a batch that is the last task's, and the commits of the
	// others were not tested alone.
	Tip string `json:"tip,omitempty"`
	// Batch names the tasks that passed together, in their order, if there were several.
	Batch []string `json:"batch,omitempty"`
}
