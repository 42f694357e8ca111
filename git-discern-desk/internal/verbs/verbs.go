// Package verbs runs the other verbs for the desk, and remembers those that the user asked for.
package verbs

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// SessionVariable is set for whatever the desk gives the terminal to. No second desk opens under it.
const SessionVariable = "DISCERN_DESK_SESSION"

// Command is the words after `git discern`, with the verb first.
type Command []string

// With returns the command with more words at its end.
func (c Command) With(words ...string) Command { return slices.Concat(c, words) }

// shortForms are those that people know the commands by.
var shortForms = []string{"worktree start", "worktree update", "gate done", "gate test"}

// String can be pasted into a shell.
func (c Command) String() string {
	words := c
	if len(c) > 1 && slices.Contains(shortForms, c[0]+" "+c[1]) {
		words = c[1:]
	}
	return text.Command(append([]string{"git", "discern"}, words...)...)
}

// Answer is a verb's envelope. Where the verb gave none, it is a failure that says why.
type Answer struct {
	result.Envelope
	Data json.RawMessage `json:"data"`
}

// Decode reads the answer's data. A failure of the verb is returned as an error.
func (a Answer) Decode(into any) error {
	if !a.OK {
		return &result.Error{Slug: a.Error, Message: a.Message}
	}
	return json.Unmarshal(a.Data, into)
}

// Failure makes an answer of an error.
func Failure(err error) Answer {
	failure := verb.Explain(err)
	answer := Answer{Envelope: result.Envelope{Error: failure.Slug, Message: failure.Message}}
	for _, hint := range failure.Hints {
		answer.Actions = append(answer.Actions, hint.Action(""))
	}
	return answer
}

// Runner starts verbs in one folder, which must outlast every task.
type Runner struct{ Dir string }

// Look runs a command that changes nothing. The user did not ask for it, so it is not logged.
func (r Runner) Look(ctx context.Context, c Command) Answer {
	return r.answer(ctx, c, &verb.Caller{}, nil)
}

// Do runs a command of the user's, away from the terminal.
func (r Runner) Do(ctx context.Context, c Command, progress io.Writer) Answer {
	return r.answer(ctx, c, &verb.Caller{Surface: "desk", Session: "desk:" + strconv.Itoa(os.Getpid())}, progress)
}

func (r Runner) answer(ctx context.Context, c Command, caller *verb.Caller, progress io.Writer) Answer {
	said, err := verb.Sibling{Verb: c[0], Args: c[1:], Dir: r.Dir, For: caller, Progress: progress}.Run(ctx)
	var answer Answer
	if err == nil {
		err = json.Unmarshal([]byte(said.Raw), &answer)
	}
	if err != nil {
		return Failure(err)
	}
	return answer
}

// Stream prepares a look that goes on until ctx ends.
func (r Runner) Stream(ctx context.Context, c Command) (*exec.Cmd, error) {
	return verb.Sibling{Verb: c[0], Args: c[1:], Dir: r.Dir, For: &verb.Caller{}}.Command(ctx)
}

// Action is the command in the form in which status advises one, to be run at the terminal.
func (r Runner) Action(sentence string, c Command) result.Action {
	return result.Action{Text: sentence, Argv: append([]string{"git", "discern"}, c...), Dir: r.Dir}
}
