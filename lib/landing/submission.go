// Package landing holds what is recorded about getting work onto the trunk: the
// queue, who may consent, a landing under way, and what has landed.
package landing

import (
	"errors"
	"path/filepath"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
)

// Submission offers one proven commit for landing. It holds its own copy of the
// Proof, so that work on the branch can go on.
type Submission struct {
	Version     int          `json:"version"`
	EffortID    string       `json:"effort_id"`
	Branch      string       `json:"branch"`
	Head        string       `json:"head"`
	Proof       proof.Record `json:"proof"`
	SubmittedAt time.Time    `json:"submitted_at"`
	// Paths are what the commit changed when it was submitted. A landing looks again.
	Paths []string `json:"paths"`
	// Red is true if the gate has failed on the commit since.
	Red bool `json:"red,omitempty"`
	// Setback says why the last try to land it failed.
	Setback string `json:"setback,omitempty"`
	// Remedy is the command that gets past the setback, if that is not to update the task and prove it again.
	Remedy string `json:"remedy,omitempty"`
	// Log is the output of the check that failed then, and TestedWith are the tasks that came before it in its batch.
	Log        string   `json:"log,omitempty"`
	TestedWith []string `json:"tested_with,omitempty"`
}

const submissionFormat record.Format[Submission] = 1

func submissionPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "submission")
}

// ReadSubmission returns nil if the checkout has none for the branch that it holds.
func ReadSubmission(checkout project.Checkout) (*Submission, error) {
	s, err := submissionFormat.Read(submissionPath(checkout))
	if s != nil && (s.Head == "" || s.Head != s.Proof.Head || s.Proof.Mode != proof.Strict) {
		return nil, errors.New(submissionPath(checkout) + " holds no Proof of its commit")
	}
	if s != nil && s.Branch != "" && !checkout.Holds(s.Branch) {
		return nil, nil
	}
	return s, err
}

// Write replaces the checkout's submission.
func (s *Submission) Write(checkout project.Checkout) error {
	s.Version = submissionFormat.Version()
	return submissionFormat.Write(submissionPath(checkout), *s)
}

// Withdraw takes a checkout out of the queue.
func Withdraw(checkout project.Checkout) error {
	return submissionFormat.Remove(submissionPath(checkout))
}

// Rejudge gives a submission of the checkout's HEAD the gate's newest verdict, which is nil for a failure.
// The checkout's own records will not last, once work goes on.
func Rejudge(checkout project.Checkout, passed *proof.Record) error {
	s, _ := ReadSubmission(checkout)
	if s == nil || s.Head != checkout.Head || passed != nil && passed.Mode != proof.Strict {
		return nil
	}
	if s.Red = passed == nil; !s.Red {
		s.Proof = *passed
	}
	return s.Write(checkout)
}

// Disproof says what has spoken against the Proof since it was submitted, if anything has.
func (s *Submission) Disproof(checkout project.Checkout) string {
	if s.Red {
		return "A later run of the gate on that commit was red."
	}
	if checkout.Head != s.Head {
		return ""
	}
	if now := proof.Inspect(checkout.StateDir(), s.Head, true); now.Status != proof.Honored {
		return "Its Proof no longer holds: " + now.Reason + "."
	}
	return ""
}
