// Package view turns what the other packages found into reports: the JSON data,
// the hints, and the page for a terminal or for Markdown. It changes nothing.
package view

import (
	"os"
	"slices"
	"strings"

	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// View words reports for a user, who may stand in another checkout than the one they are about.
type View struct {
	// Elsewhere is the root of the checkout in question, if the user is not in it.
	Elsewhere string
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

// locate makes hints work where the user stands. Throughout the gate, a command that begins with a plain
// "git" is written for someone inside the checkout, and any other one names its files by absolute paths.
func (v View) locate(hints ...result.Hint) []result.Hint {
	if _, gone := os.Stat(v.Elsewhere); v.Elsewhere == "" || gone != nil {
		return hints
	}
	located := slices.Clone(hints)
	for i, hint := range located {
		args, isGit := strings.CutPrefix(hint.Command, "git ")
		switch {
		case !isGit || strings.HasPrefix(args, "-C "):
		case strings.Contains(args, " && "):
			located[i].Command = text.Command("cd", v.Elsewhere) + " && " + hint.Command
		default:
			located[i].Command = text.Command("git", "-C", v.Elsewhere) + " " + args
		}
	}
	return located
}
