// Package view turns what the other packages found into reports: the JSON data,
// the hints, and the page for a terminal or for Markdown. It changes nothing.
package view

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// View words reports for a user, who may stand in another checkout than the one they are about.
type View struct {
	// Elsewhere is the root of the checkout in question, and Task its id. Both are empty if the user is in it.
	Elsewhere, Task string
}

// Failure gives an error its data, if it has none yet, and hints that work where the user stands.
func (v View) Failure(err error, data any) error {
	failure := verb.Explain(err)
	if failure.Data == nil && failure.Slug != result.Interrupted {
		failure.Data = data
	}
	failure.Hints = v.locate(failure.Hints...)
	return failure
}

// locate makes hints work where the user stands.
func (v View) locate(hints ...result.Hint) []result.Hint {
	if v.Elsewhere == "" {
		return hints
	}
	// Advice about a worktree that has just been removed is not to be run in it.
	if _, err := os.Stat(v.Elsewhere); err != nil {
		return hints
	}
	located := slices.Clone(hints)
	for i := range located {
		located[i].Command = v.locateCommand(located[i].Command)
	}
	return located
}

// locateCommand relies on a rule of the whole gate: a command that begins with a plain "git" is
// written for someone inside the checkout, and any other one names its files by absolute paths.
func (v View) locateCommand(command string) string {
	// Naming the task is better than -C, since the hints of that next run are then located too.
	takesTask := regexp.MustCompile(`(^|&& )git discern (done|prepare|test|impact|checkpoints|accept queue)\b`)
	args, isGit := strings.CutPrefix(command, "git ")
	switch {
	case !isGit || strings.HasPrefix(args, "-C ") || strings.HasPrefix(args, "discern progress "):
		return command
	case takesTask.MatchString(command):
		return takesTask.ReplaceAllStringFunc(command, func(start string) string {
			return start + " " + text.Quote(v.Task)
		})
	case strings.Contains(args, " && "):
		return text.Command("cd", v.Elsewhere) + " && " + command
	}
	return text.Command("git", "-C", v.Elsewhere) + " " + args
}
