// Package result holds the envelope that every verb answers in, and its errors.
package result

import (
	"errors"
	"fmt"
)

// Envelope is the one document that a verb prints under --json.
type Envelope struct {
	OK          bool         `json:"ok"`
	Verb        string       `json:"verb"`
	Data        any          `json:"data,omitempty"`
	Error       Slug         `json:"error,omitempty"`
	Message     string       `json:"message,omitempty"`
	Hints       []string     `json:"hints,omitempty"`
	Actions     []Action     `json:"actions,omitempty"`
	Warnings    []string     `json:"warnings,omitempty"`
	DryRun      bool         `json:"dry_run,omitempty"`
	WaitedMS    *int64       `json:"waited_ms,omitempty"`
	Plan        *Plan        `json:"plan,omitempty"`
	Steps       []Step       `json:"steps,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
}

// Hint is a piece of advice.
type Hint struct {
	// ID names the kind of advice. It is all that the logbook keeps of a hint.
	ID   string
	Text string
	// Command, if there is one, works when pasted into a shell.
	Command string
}

func (h Hint) String() string {
	if h.Command == "" {
		return h.Text
	}
	return h.Text + " Run: " + h.Command
}

// Slug names a kind of failure for programs.
type Slug string

// The slugs that verbs share. One that a single verb has is declared there.
const (
	Ambiguous            Slug = "ambiguous"
	ApplyFailed          Slug = "apply_failed"
	AwaitingDeclaration  Slug = "awaiting_declaration"
	ConfirmationRequired Slug = "confirmation_required"
	Conflict             Slug = "conflict"
	DirtyWorktree        Slug = "dirty_worktree"
	GateFailed           Slug = "gate_failed"
	IdentityFailed       Slug = "identity_failed"
	InternalError        Slug = "internal_error"
	Interrupted          Slug = "interrupted"
	InvalidArguments     Slug = "invalid_arguments"
	InvalidConfig        Slug = "invalid_config"
	InvalidTOML          Slug = "invalid_toml"
	InvalidValue         Slug = "invalid_value"
	NoRepository         Slug = "no_repository"
	NoTrunk              Slug = "no_trunk"
	PartialAcceptance    Slug = "partial_acceptance"
	PreconditionFailed   Slug = "precondition_failed"
	ReadFailed           Slug = "read_failed"
	SetupUnfinished      Slug = "setup_unfinished"
	UnknownCommand       Slug = "unknown_command"
	UnknownTarget        Slug = "unknown_target"
	WriteDenied          Slug = "write_denied"
)

// Error is a failure or refusal that the user can act on.
type Error struct {
	Slug    Slug
	Message string
	Hints   []Hint
	// Data becomes the envelope's data.
	Data        any
	Diagnostics []Diagnostic
	// Exit, if set, replaces the exit code 1.
	Exit int

	cause error
}

// Errorf starts an Error. The message is lower case and leads with the problem.
// An error that is formatted with %w becomes its cause.
func Errorf(slug Slug, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Slug: slug, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Hint adds a sentence of advice, and the command that follows it, if any.
func (e *Error) Hint(text, command string) *Error {
	e.Hints = append(e.Hints, Hint{ID: string(e.Slug), Text: text, Command: command})
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }
