package result

import (
	"path/filepath"
	"strings"

	"git-discern/lib/text"
)

// Action is a hint for programs: what to run, and where.
type Action struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Argv needs no shell. It is absent if there is nothing to run.
	Argv []string `json:"argv,omitempty"`
	// Dir is where to run Argv. Without Argv, it is the folder to go to.
	Dir string `json:"dir,omitempty"`
}

// Action turns the hint into data, for a reader who stands in dir. It is derived
// from the command, so that the two cannot disagree.
func (h Hint) Action(dir string) Action {
	action := Action{ID: h.ID, Text: h.Text}
	if h.Command == "" {
		return action
	}
	action.Dir = dir
	command := h.Command
	if words, rest, _ := text.FirstCommand(command); len(words) == 2 && words[0] == "cd" && filepath.IsAbs(words[1]) {
		action.Dir, command = words[1], rest
	}
	words, rest, plain := text.FirstCommand(command)
	switch {
	case command == "":
	case plain && rest == "" && !strings.Contains(words[0], "=") && words[0] != "cd" && words[0] != "unset":
		action.Argv = words
	default:
		action.Argv = []string{"sh", "-c", command}
	}
	return action
}

// Hint is the inverse of Hint.Action.
func (a Action) Hint(dir string) Hint {
	var commands []string
	if a.Dir != "" && (a.Dir != dir || len(a.Argv) == 0) {
		commands = append(commands, text.Command("cd", a.Dir))
	}
	if len(a.Argv) == 3 && a.Argv[0] == "sh" && a.Argv[1] == "-c" {
		commands = append(commands, a.Argv[2])
	} else if len(a.Argv) > 0 {
		commands = append(commands, text.Command(a.Argv...))
	}
	return Hint{ID: a.ID, Text: a.Text, Command: strings.Join(commands, " && ")}
}
