package checkpoints

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const longestWhy = 500

// Declarations are the answers on a command line.
type Declarations struct {
	Met        []string
	Unmet, Why string
}

// Any reports whether there is an answer.
func (d Declarations) Any() bool { return len(d.Met) > 0 || d.Unmet != "" }

// Validate refuses flags that do not go together. A run under --ci takes no answers.
func (d Declarations) Validate(ci bool) error {
	refuse := func(message string) error {
		return result.Errorf(result.InvalidArguments, "%s", message).
			Hint("See the questions, and how to answer them.", "git discern checkpoints")
	}
	switch why := strings.TrimSpace(d.Why); {
	case ci && d.Any():
		return refuse("--ci takes no answers")
	case (d.Unmet == "") != (why == ""):
		return refuse("--unmet and --why go together")
	case utf8.RuneCountInString(why) > longestWhy || strings.ContainsAny(why, "\r\n") || !utf8.ValidString(why):
		return refuse("--why takes one line of at most 500 characters")
	case d.Unmet != "" && slices.Contains(d.Met, d.Unmet):
		return refuse(d.Unmet + " cannot be both met and unmet")
	}
	return nil
}

// Declare takes all of the answers, or none.
func (r *Review) Declare(d Declarations, now time.Time) error {
	ids := slices.Clone(d.Met)
	if d.Unmet != "" {
		ids = append(ids, d.Unmet)
	}
	for _, id := range ids {
		if r.find(id) == nil {
			return result.Errorf(result.InvalidValue,
				"this change has no checkpoint %q to answer, so no answer was recorded", id).
				Hint("See which ones it has.", "git discern checkpoints")
		}
	}
	for _, id := range ids {
		if id == d.Unmet {
			r.conclude(r.find(id), proof.Unmet, strings.TrimSpace(d.Why), now)
		} else {
			r.conclude(r.find(id), proof.Met, "", now)
		}
	}
	return nil
}

func (r *Review) conclude(q *Question, conclusion, why string, now time.Time) {
	if q.Conclusion == conclusion && q.Why == why {
		return
	}
	event := q.event()
	event.Conclusion, event.Revised = conclusion, new(q.Revised)
	if q.Conclusion == "" {
		event.ElapsedMS = new(max(0, now.Sub(q.AskedAt).Milliseconds()))
	}
	r.Events.Declared = append(r.Events.Declared, event)
	q.Conclusion, q.Why, q.Reopened = conclusion, why, false
}

// RequireAnswers refuses while a question is open. With rerun, the commands that it advises keep --rerun.
func (r Review) RequireAnswers(rerun bool) error {
	open := r.Open()
	if len(open) == 0 {
		return nil
	}
	lines := []string{text.Count(len(open), "checkpoint") + " are waiting for an answer"}
	if len(open) == 1 {
		lines[0] = "1 checkpoint is waiting for an answer"
	}
	for _, q := range open {
		lines = append(lines, q.String())
	}
	refusal := result.Errorf(result.AwaitingDeclaration, "%s", strings.Join(lines, "\n"))
	for _, hint := range r.AnswerHints(rerun) {
		refusal.Hint(hint.Text, hint.Command)
	}
	return refusal
}

// AnswerHints say how to answer the open questions, if there are any.
func (r Review) AnswerHints(rerun bool) []result.Hint {
	open := r.OpenIDs()
	if len(open) == 0 {
		return nil
	}
	done := []string{"git", "discern", "done"}
	if rerun {
		done = append(done, "--rerun")
	}
	allMet := slices.Clone(done)
	for _, id := range open {
		allMet = append(allMet, option("--met", id)...)
	}
	return []result.Hint{{
		ID:      "checkpoint_met",
		Text:    "Check the change against each question. If it holds, say so.",
		Command: text.Command(allMet...),
	}, {
		ID:      "checkpoint_unmet",
		Text:    "If one does not, mend the change, or give your reason; landing then needs the owner's variance.",
		Command: text.Command(slices.Concat(done, option("--unmet", open[0]))...) + " --why 'REASON'",
	}}
}

func option(flag, id string) []string {
	// Without the equals sign, an id that begins with a dash would be taken for a flag.
	if strings.HasPrefix(id, "-") {
		return []string{flag + "=" + id}
	}
	return []string{flag, id}
}
