// Package checkpoints works out which review questions a change sets off, which stored
// answers still hold, and what new answers add. It reads and writes nothing itself.
package checkpoints

import (
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/text"
)

// StopMode is the mode of a checkpoint that holds the gate until it is answered.
const StopMode = checks.StopMode

// The states of a checkpoint, as JSON gives them.
const (
	Advisory      = "advisory"
	Awaiting      = "awaiting_declaration"
	Reopened      = "reopened"
	DeclaredMet   = "declared_" + proof.Met
	DeclaredUnmet = "declared_" + proof.Unmet
	NotFired      = "not_fired"
	NotOnTrunk    = "not_on_trunk"
)

// Question is a checkpoint that a change sets off.
type Question struct {
	proof.Answer
	Mode string
	// Files are the changed paths that the checkpoint matched.
	Files []string
}

// Review is where a change stands with the checkpoints.
type Review struct {
	Questions []Question
	// Events is how that differs from the stored answers, for the logbook.
	Events logbook.Checkpoints
}

// NewReview asks each checkpoint of the change, and keeps the stored answers that still hold.
func NewReview(checkpoints []config.Checkpoint, change checkout.Change, stored []proof.Answer, now time.Time) Review {
	var r Review
	for _, checkpoint := range checkpoints {
		q := Question{Mode: checkpoint.Mode}
		q.Answer, q.Files = checks.Ask(checkpoint, change.Content)
		q.AskedAt = now
		if len(q.Files) == 0 {
			continue
		}
		switch i := slices.IndexFunc(stored, func(a proof.Answer) bool { return a.ID == q.ID }); {
		case q.Mode != StopMode:
			r.Events.Advise = append(r.Events.Advise, q.event())
		case i < 0:
			r.Events.Fired = append(r.Events.Fired, q.event())
		case stored[i].Definition == q.Definition && stored[i].Subject == q.Subject:
			q.Answer = stored[i]
		case stored[i].Conclusion == "":
			// The question changed while it was open, so it is still the same asking.
			q.AskedAt, q.Reopened = stored[i].AskedAt, stored[i].Reopened
			q.Revised = stored[i].Revised || stored[i].Subject != q.Subject
		default:
			q.Reopened = true
			r.Events.Reopened = append(r.Events.Reopened, q.event())
		}
		r.Questions = append(r.Questions, q)
	}
	for _, answer := range stored {
		if answer.Conclusion == "" && r.find(answer.ID) == nil {
			r.Events.Abandoned = append(r.Events.Abandoned, logbook.Checkpoint{ID: answer.ID})
		}
	}
	return r
}

// find returns the question that takes answers under this id, or nil.
func (r Review) find(id string) *Question {
	if i := slices.IndexFunc(r.Questions, func(q Question) bool { return q.ID == id && q.Mode == StopMode }); i >= 0 {
		return &r.Questions[i]
	}
	return nil
}

// Answers are what the checkout stores: every question that takes an answer, whether it has one or not.
func (r Review) Answers() (answers []proof.Answer) {
	for _, q := range r.Questions {
		if q.Mode == StopMode {
			answers = append(answers, q.Answer)
		}
	}
	return answers
}

// Open are the questions that stop the gate.
func (r Review) Open() (open []Question) {
	for _, q := range r.Questions {
		if q.Mode == StopMode && q.Conclusion == "" {
			open = append(open, q)
		}
	}
	return open
}

// OpenIDs are the ids of Open.
func (r Review) OpenIDs() (ids []string) {
	for _, q := range r.Open() {
		ids = append(ids, q.ID)
	}
	return ids
}

// State is one of the states of a checkpoint that is set off.
func (q Question) State() string {
	switch {
	case q.Mode != StopMode:
		return Advisory
	case q.Conclusion != "":
		return "declared_" + q.Conclusion
	case q.Reopened:
		return Reopened
	}
	return Awaiting
}

// String is the question on one line, with the files that it is about.
func (q Question) String() string {
	about := text.List(q.Files, 3)
	if q.Reopened {
		about += "; changed since it was answered"
	}
	return q.ID + ": " + strings.Join(strings.Fields(q.Question), " ") + " (" + about + ")"
}

func (q Question) event() logbook.Checkpoint {
	return logbook.Checkpoint{ID: q.ID, Definition: q.Definition, Subject: q.Subject}
}
