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
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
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
}

func submissionPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "submission")
}

// ReadSubmission returns nil if the checkout has none for the branch that it holds.
func ReadSubmission(checkout project.Checkout) (*Submission, error) {
	s, err := record.Read[Submission](submissionPath(checkout))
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
	s.Version = record.Version
	return record.Write(submissionPath(checkout), s)
}

// Withdraw takes a checkout out of the queue.
func Withdraw(checkout project.Checkout) error { return record.Remove(submissionPath(checkout)) }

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

// Grant is the owner's consent, given in advance, to one landing of a branch.
type Grant struct {
	Version   int       `json:"version"`
	Branch    string    `json:"branch"`
	GrantedAt time.Time `json:"granted_at"`
}

func grantPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "effort-grant")
}

// ReadGrant returns nil if the branch has no grant, or none that can be read.
func ReadGrant(checkout project.Checkout, branch string) *Grant {
	if grant, _ := record.Read[Grant](grantPath(checkout)); grant != nil && grant.Branch == branch && !grant.GrantedAt.IsZero() {
		return grant
	}
	return nil
}

// GiveGrant grants the branch that is checked out.
func GiveGrant(checkout project.Checkout, now time.Time) error {
	return record.Write(grantPath(checkout), Grant{record.Version, checkout.Branch, now.UTC()})
}

// RevokeGrant is also how a landing spends one.
func RevokeGrant(checkout project.Checkout) error { return record.Remove(grantPath(checkout)) }

// WhyKept says why a task's worktree outlasts the landing of head, and what to do.
// The text is empty if nothing but its files could keep it.
func WhyKept(checkout project.Checkout, effort, head string) result.Hint {
	hint := result.Hint{ID: "worktree-kept"}
	switch {
	case checkout.Main:
		hint.Text = effort + " has landed from the main checkout, which stays."
	case checkout.Head != head:
		hint.Text, hint.Command = effort+" has landed, but its branch holds more. Prove and submit that too.", checkout.GitCommand("discern", "done")
	case !checkout.Linked():
		hint.Text = effort + " has landed, but its folder is missing. If that was moved, run git worktree repair in it; if it was deleted, drop the task."
		hint.Command = text.Command("git", "discern", "worktree", "drop", effort)
	case !task.IsReady(checkout):
		hint.Text, hint.Command = effort+" has landed, but its worktree is not ours to remove.", text.Command("git", "discern", "worktree", "drop", effort)
	}
	return hint
}
