// Package command knows the suite's commands, by the names that the logbook gives them.
package command

import (
	_ "embed"
	"strings"
)

// table has a line "VERB: NAME" for each command. A scenario compares it with the executables.
//
//go:embed commands.txt
var table string

// Command is something that a user can run.
type Command struct {
	// Verb names its executable, as "gate" does for the Name "done".
	Verb, Name string
}

// All lists the commands, whether or not their executables are installed.
func All() (all []Command) {
	for line := range strings.Lines(table) {
		verb, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		all = append(all, Command{verb, name})
	}
	return all
}

// FirstWord is what follows `git discern` in a command's name: "worktree" for "worktree park".
func FirstWord(name string) string {
	word, _, _ := strings.Cut(name, " ")
	return word
}

// TipID is the id of the desk's tip that teaches the command.
func (c Command) TipID() string { return strings.ReplaceAll(c.Name, " ", "-") }
