package action

import (
	"context"

	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/result"
)

// Plan finds the next step of an action. It may run verbs that only look, so the screen does not wait for it.
type Plan func(context.Context) Step

// Step is one of the types below.
type Step any

func just(step Step) Plan { return func(context.Context) Step { return step } }

// Question needs a yes. Any other answer ends the action.
type Question struct {
	Title string
	// Lines say what will change.
	Lines screen.Lines
	// Command is the equivalent in a shell.
	Command string
	// Typed, if it is set, is what the user must type in place of a yes.
	Typed string
	// Task is the key of the task that it is about, whose diff may help to answer it.
	Task string
	// DiffOptions make that diff show what the question is about.
	DiffOptions []string
	Yes         Plan
}

// Form asks for a line of text for each field. The first may not be empty.
type Form struct {
	Title  string
	Fields []Field
	Then   func(values []string) Plan
}

// Field has the Value that it begins with.
type Field struct{ Label, Value, Help string }

// Menu offers a choice.
type Menu struct {
	Title   string
	Options []Option
}

// Option is a line of a menu.
type Option struct {
	Key, Label, Note string
	// Plan is nil if the option is not available, and Note then says why.
	Plan Plan
}

// Background runs commands one after another, until one fails, while the desk goes on.
type Background struct {
	Title    string
	Commands []verbs.Command
	// Task is the key of the task that they are about, if there is one.
	Task string
	// ShowOutcome opens the page of the last one's answer, which is otherwise a line at the foot.
	ShowOutcome bool
	// Then, if it is set, follows their success. The desk waits for that, so that no question comes unasked.
	Then Plan
}

// Foreground gives the terminal to a program until that ends.
type Foreground struct {
	Title string
	result.Action
	// Pause keeps its last words on the screen until the user has read them.
	Pause bool
}

// Refusal is a verb's reason why the action cannot be done, with its advice.
type Refusal struct {
	Title  string
	Answer verbs.Answer
}

// Notice is a sentence for the foot of the screen.
type Notice string

// Show gives the whole screen to a tab of the selected task.
type Show detail.Tab
