package proof

import (
	"path/filepath"
	"time"
)

// The conclusions of an answer.
const (
	Met   = "met"
	Unmet = "unmet"
	// NotAsked is how a landing tells the gate that none of the tasks in it sets the checkpoint off. No Proof has it.
	NotAsked = "not_asked"
)

// Answer is a checkpoint's question as asked of one change.
type Answer struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	// Definition and Subject fingerprint the checkpoint and the files that it
	// matched. The answer holds in any checkout where both are the same.
	Definition string    `json:"definition"`
	Subject    string    `json:"subject"`
	AskedAt    time.Time `json:"asked_at"`
	// Revised is true if the files changed after the question was first asked.
	Revised bool `json:"revised,omitempty"`
	// Reopened is true while a change has voided an earlier conclusion.
	Reopened bool `json:"reopened,omitempty"`
	// Conclusion is empty while the question is open.
	Conclusion string `json:"conclusion,omitempty"`
	Why        string `json:"why,omitempty"`
}

func (a Answer) same(b Answer) bool {
	return a.ID == b.ID && a.Definition == b.Definition && a.Subject == b.Subject &&
		a.Conclusion == b.Conclusion && a.Why == b.Why
}

// Decision is what a checkpoint's `when` command said about one change.
type Decision struct {
	ID string `json:"id"`
	// Input fingerprints the checkpoint, the command, and the files that it was asked about.
	Input string `json:"input"`
	Fired bool   `json:"fired"`
	// Matches are the files that it picked out, sorted. With none, the question is about all.
	Matches []string `json:"matches,omitempty"`
	// Doubt says why the question is asked without the command's word.
	Doubt string `json:"doubt,omitempty"`
}

// Review is all that a checkout stores about its checkpoints.
type Review struct {
	Answers   []Answer   `json:"answers"`
	Decisions []Decision `json:"decisions,omitempty"`
}

type answersFile struct {
	Version int `json:"version"`
	Review
}

func answersPath(stateDir string) string { return filepath.Join(stateDir, "checkpoints.json") }

// ReadAnswers lists a checkout's questions, open or answered.
func ReadAnswers(stateDir string) ([]Answer, error) {
	review, err := ReadReview(stateDir)
	return review.Answers, err
}

// WriteAnswers replaces them.
func WriteAnswers(stateDir string, answers []Answer) error {
	return Review{Answers: answers}.Store(stateDir)
}

// ReadReview returns the zero Review if none is stored.
func ReadReview(stateDir string) (Review, error) {
	file, err := answersFormat.Read(answersPath(stateDir))
	if file == nil {
		return Review{}, explain(answersPath(stateDir), err)
	}
	return file.Review, nil
}

// Store makes r the checkout's.
func (r Review) Store(stateDir string) error {
	if len(r.Answers)+len(r.Decisions) == 0 {
		return remove(answersFormat, answersPath(stateDir))
	}
	return write(answersFormat, answersPath(stateDir), answersFile{answersFormat.Version(), r})
}

// Unmet names the checkpoints for which landing needs a variance.
func (r *Record) Unmet() []string { return r.concluded(Unmet) }

func (r *Record) concluded(conclusion string) (ids []string) {
	for _, answer := range r.Evidence {
		if answer.Conclusion == conclusion {
			ids = append(ids, answer.ID)
		}
	}
	return ids
}
