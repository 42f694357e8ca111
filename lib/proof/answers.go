package proof

import (
	"path/filepath"
	"time"
)

// The conclusions of an answer.
const (
	Met   = "met"
	Unmet = "unmet"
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

type answersFile struct {
	Version int      `json:"version"`
	Answers []Answer `json:"answers"`
}

func answersPath(stateDir string) string { return filepath.Join(stateDir, "checkpoints.json") }

// ReadAnswers lists a checkout's questions, open or answered.
func ReadAnswers(stateDir string) ([]Answer, error) {
	file, err := answersFormat.Read(answersPath(stateDir))
	if file == nil {
		return nil, explain(answersPath(stateDir), err)
	}
	return file.Answers, nil
}

// WriteAnswers replaces them.
func WriteAnswers(stateDir string, answers []Answer) error {
	if len(answers) == 0 {
		return remove(answersFormat, answersPath(stateDir))
	}
	return write(answersFormat, answersPath(stateDir), answersFile{answersFormat.Version(), answers})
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
