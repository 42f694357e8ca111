package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/text"
)

const (
	stopMode   = "stop"
	longestWhy = 500
)

// declarations are the answers on a command line.
type declarations struct {
	met        []string
	unmet, why string
}

func (d declarations) any() bool { return len(d.met) > 0 || d.unmet != "" }

func (d declarations) check(ci bool) error {
	refuse := func(message string) error {
		return result.Errorf(result.InvalidArguments, "%s", message).Hint("See the questions, and how to answer them.", "git discern checkpoints")
	}
	switch why := strings.TrimSpace(d.why); {
	case ci && d.any():
		return refuse("--ci takes no answers")
	case (d.unmet == "") != (why == ""):
		return refuse("--unmet and --why go together")
	case utf8.RuneCountInString(why) > longestWhy || strings.ContainsAny(why, "\r\n") || !utf8.ValidString(why):
		return refuse("--why takes one line of at most 500 characters")
	case d.unmet != "" && slices.Contains(d.met, d.unmet):
		return refuse(d.unmet + " cannot be both met and unmet")
	}
	return nil
}

// question is a checkpoint that a change sets off.
type question struct {
	proof.Answer
	mode  string
	files []string
}

// review is where a change stands with the checkpoints.
type review struct {
	questions []question
	// events is how that differs from the stored answers.
	events logbook.Checkpoints
}

func (w *workspace) readAnswers() ([]proof.Answer, error) {
	stored, err := proof.ReadAnswers(w.Here.StateDir())
	if errors.Is(err, record.ErrNewer) {
		return nil, unwritable(err)
	}
	// A file that cannot be read answers nothing, so its questions are asked again.
	return stored, nil
}

func newReview(checkpoints []config.Checkpoint, c change, stored []proof.Answer, now time.Time) (r review) {
	paths := c.paths()
	for _, checkpoint := range checkpoints {
		q := ask(checkpoint, paths, c.content, now)
		if len(q.files) == 0 {
			continue
		}
		switch i := slices.IndexFunc(stored, func(a proof.Answer) bool { return a.ID == q.ID }); {
		case q.mode != stopMode:
			r.events.Advise = append(r.events.Advise, q.event())
		case i < 0:
			r.events.Fired = append(r.events.Fired, q.event())
		case stored[i].Definition == q.Definition && stored[i].Subject == q.Subject:
			q.Answer = stored[i]
		case stored[i].Conclusion == "":
			q.AskedAt, q.Reopened, q.Revised = stored[i].AskedAt, stored[i].Reopened, stored[i].Revised || stored[i].Subject != q.Subject
		default:
			q.Reopened = true
			r.events.Reopened = append(r.events.Reopened, q.event())
		}
		r.questions = append(r.questions, q)
	}
	for _, answer := range stored {
		if answer.Conclusion == "" && r.find(answer.ID) == nil {
			r.events.Abandoned = append(r.events.Abandoned, logbook.Checkpoint{ID: answer.ID})
		}
	}
	return r
}

// ask matches a checkpoint against a change. One without paths is about any change.
func ask(checkpoint config.Checkpoint, paths []string, content map[string]string, now time.Time) question {
	q := question{mode: checkpoint.Mode}
	var matched []byte
	for _, path := range paths {
		if len(checkpoint.Paths) == 0 || scope.MatchAny(checkpoint.Paths, path) {
			q.files, matched = append(q.files, path), append(matched, path+"\x00"+content[path]+"\x00"...)
		}
	}
	q.Answer = proof.Answer{
		ID: checkpoint.Name, Question: cmp.Or(strings.TrimSpace(checkpoint.Question), "Has this been reviewed?"), AskedAt: now,
		Definition: fingerprint(checkpoint.Question, checkpoint.Paths), Subject: fingerprint(matched),
	}
	return q
}

func (q question) event() logbook.Checkpoint {
	return logbook.Checkpoint{ID: q.ID, Definition: q.Definition, Subject: q.Subject}
}

// find returns the question that takes answers under this id.
func (r *review) find(id string) *question {
	if i := slices.IndexFunc(r.questions, func(q question) bool { return q.ID == id && q.mode == stopMode }); i >= 0 {
		return &r.questions[i]
	}
	return nil
}

// declare takes all of the answers, or none.
func (r *review) declare(d declarations, now time.Time) error {
	ids := slices.Clone(d.met)
	if d.unmet != "" {
		ids = append(ids, d.unmet)
	}
	for _, id := range ids {
		if r.find(id) == nil {
			return result.Errorf(result.InvalidValue, "this change has no checkpoint %q to answer, so no answer was recorded", id).
				Hint("See which ones it has.", "git discern checkpoints")
		}
	}
	for _, id := range ids {
		q, conclusion, why := r.find(id), proof.Met, ""
		if id == d.unmet {
			conclusion, why = proof.Unmet, strings.TrimSpace(d.why)
		}
		if q.Conclusion == conclusion && q.Why == why {
			continue
		}
		event := q.event()
		event.Conclusion, event.Revised = conclusion, new(q.Revised)
		if q.Conclusion == "" {
			event.ElapsedMS = new(max(0, now.Sub(q.AskedAt).Milliseconds()))
		}
		q.Conclusion, q.Why, q.Reopened = conclusion, why, false
		r.events.Declared = append(r.events.Declared, event)
	}
	return nil
}

func (r *review) answers() (answers []proof.Answer) {
	for _, q := range r.questions {
		if q.mode == stopMode {
			answers = append(answers, q.Answer)
		}
	}
	return answers
}

// open are the questions that stop the gate.
func (r *review) open() []question {
	return slices.DeleteFunc(slices.Clone(r.questions), func(q question) bool { return q.mode != stopMode || q.Conclusion != "" })
}

func idsOf(questions []question) (ids []string) {
	for _, q := range questions {
		ids = append(ids, q.ID)
	}
	return ids
}

func (q question) wording() string { return strings.Join(strings.Fields(q.Question), " ") }

func (q question) String() string {
	about := text.List(q.files, 3)
	if q.Reopened {
		about += "; changed since it was answered"
	}
	return q.ID + ": " + q.wording() + " (" + about + ")"
}

func (r *review) refusal(rerun bool) error {
	open := r.open()
	lines := []string{are(len(open), "checkpoint") + " waiting for an answer"}
	for _, q := range open {
		lines = append(lines, q.String())
	}
	refusal := result.Errorf(result.AwaitingDeclaration, "%s", strings.Join(lines, "\n"))
	for _, hint := range answerHints(open, rerun) {
		refusal.Hint(hint.Text, hint.Command)
	}
	return refusal
}

func answerHints(open []question, rerun bool) []result.Hint {
	if len(open) == 0 {
		return nil
	}
	// Without the equals sign, an id that begins with a dash would be an option.
	option := func(name, id string) string {
		if strings.HasPrefix(id, "-") {
			return " --" + name + "=" + id
		}
		return " --" + name + " " + id
	}
	command := "git discern done"
	if rerun {
		command += " --rerun"
	}
	allMet := []string{command}
	for _, q := range open {
		allMet = append(allMet, option("met", q.ID))
	}
	return []result.Hint{
		{ID: "checkpoint_met", Text: "Check the change against each question. If it holds, say so.", Command: strings.Join(allMet, "")},
		{ID: "checkpoint_unmet", Text: "If one does not, mend the change, or give your reason; landing then needs the owner's variance.",
			Command: command + option("unmet", open[0].ID) + " --why 'REASON'"},
	}
}

type checkpointData struct {
	ID       string `json:"id"`
	Mode     string `json:"mode"`
	State    string `json:"state"`
	Question string `json:"question"`
	Why      string `json:"why,omitempty"`
	// Files are the first few of FilesTotal.
	Files      []string `json:"files,omitempty"`
	FilesTotal int      `json:"files_total,omitempty"`
	// Economics covers all branches. Only `checkpoints` gives it.
	Economics logbook.CheckpointCost `json:"economics,omitzero"`
}

func (q question) state() string {
	switch {
	case q.mode != stopMode:
		return "advisory"
	case q.Conclusion != "":
		return "declared_" + q.Conclusion
	case q.Reopened:
		return "reopened"
	}
	return "awaiting_declaration"
}

func (q question) data() checkpointData {
	return checkpointData{
		ID: q.ID, Mode: q.mode, State: q.state(), Question: q.Question, Why: q.Why, Files: q.files[:min(len(q.files), 20)], FilesTotal: len(q.files),
	}
}

func (r *review) data() (all []checkpointData) {
	for _, q := range r.questions {
		all = append(all, q.data())
	}
	return all
}
