// Package checkpoints works out which review questions are still open, and what new answers add. It runs their
// `when` commands, and stores nothing itself. The triggers that set a question off are in lib/checks.
package checkpoints

import (
	"fmt"
	"slices"
	"strings"
	"time"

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
	Undecided     = "undecided"
	NotFired      = "not_fired"
	NotOnTrunk    = "not_on_trunk"
)

// Question is a checkpoint that a change sets off.
type Question struct {
	proof.Answer
	Mode string
	// Files are the changed paths that the checkpoint matched.
	Files []string
	// Teach and Reference are the checkpoint's own.
	Teach, Reference string
	// Undecided is true if the checkpoint's `when` has yet to run, and may take the question back.
	Undecided bool
	// Doubt says why the question is asked although its `when` did not call for it.
	Doubt string
}

// Review is where a change stands with the checkpoints.
type Review struct {
	Questions []Question
	// Decisions are what the `when` commands said about this change.
	Decisions []proof.Decision
	// Events is how the questions differ from the stored answers, for the logbook.
	Events logbook.Checkpoints

	// triggered are the checkpoints whose triggers hold, `when` aside.
	triggered []checks.Question
	stored    []proof.Answer
}

// NewReview asks each checkpoint of the change, and keeps what is stored as far as it still holds.
func NewReview(all []config.Checkpoint, change *checks.Change, stored proof.Review, now time.Time) (Review, error) {
	var triggered []checks.Question
	for _, checkpoint := range all {
		q, err := checks.Ask(checkpoint, change)
		if err != nil {
			return Review{}, fmt.Errorf("cannot tell whether the change sets off checkpoint %s: %w", q.ID, err)
		}
		isWaived := func(a proof.Answer) bool { return a.Conclusion == proof.NotAsked && q.Fits(a) }
		if len(q.Files) > 0 && !slices.ContainsFunc(stored.Answers, isWaived) {
			triggered = append(triggered, q)
		}
	}
	return review(triggered, stored, now), nil
}

func review(triggered []checks.Question, stored proof.Review, now time.Time) Review {
	r := Review{triggered: triggered, stored: stored.Answers}
	for _, asked := range triggered {
		decision := asked.Decision(stored.Decisions)
		if decision != nil {
			r.Decisions = append(r.Decisions, *decision)
			if !decision.Fired {
				continue
			}
			asked = narrow(asked, decision.Matches)
		}
		c := asked.Checkpoint
		q := Question{
			Answer: asked.Answer, Mode: c.Mode, Files: checks.Paths(asked.Files),
			Teach: c.Teach, Reference: c.Reference, Undecided: c.When != "" && decision == nil,
		}
		q.AskedAt = now
		if decision != nil {
			q.Doubt = decision.Doubt
		}
		r.add(q, asked)
	}
	for _, answer := range r.stored {
		if answer.Conclusion == "" && r.find(answer.ID) == nil {
			r.Events.Abandoned = append(r.Events.Abandoned, logbook.Checkpoint{ID: answer.ID})
		}
	}
	return r
}

// add gives a question its stored answer, if that fits.
func (r *Review) add(q Question, asked checks.Question) {
	switch i := slices.IndexFunc(r.stored, func(a proof.Answer) bool { return a.ID == q.ID }); {
	case q.Mode != StopMode:
		r.Events.Advise = append(r.Events.Advise, q.event())
	case i < 0 || r.stored[i].Conclusion == proof.NotAsked:
		r.Events.Fired = append(r.Events.Fired, q.event())
	case asked.Fits(r.stored[i]):
		q.Answer = r.stored[i]
	case r.stored[i].Conclusion == "":
		// The question changed while it was open, so it is still the same asking.
		q.AskedAt, q.Reopened = r.stored[i].AskedAt, r.stored[i].Reopened
		q.Revised = r.stored[i].Revised || r.stored[i].Subject != q.Subject
	default:
		q.Reopened = true
		r.Events.Reopened = append(r.Events.Reopened, q.event())
	}
	r.Questions = append(r.Questions, q)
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
		if q.Mode == StopMode && q.Conclusion == "" && !q.Undecided {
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
	case q.Undecided && q.Conclusion == "":
		return Undecided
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
	if q.State() == Undecided {
		about += "; only if its when command says so"
	}
	if q.Doubt != "" {
		about += "; " + q.Doubt
	}
	line := q.ID + ": " + q.Question + " (" + about + ") " + q.Teach
	if q.Reference != "" {
		line += " See " + q.Reference
	}
	return strings.Join(strings.Fields(line), " ")
}

func (q Question) event() logbook.Checkpoint {
	return logbook.Checkpoint{ID: q.ID, Definition: q.Definition, Subject: q.Subject}
}
