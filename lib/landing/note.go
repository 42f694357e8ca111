package landing

import (
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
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
