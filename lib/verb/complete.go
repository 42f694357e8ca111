package verb

import (
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// complete lists what the word being typed could become, each with a tab and a
// description. An empty list leaves the shell to offer files.
func (a *App) complete(earlier []string, typed string) string {
	var list strings.Builder
	for _, candidate := range a.candidates(earlier, typed) {
		if strings.HasPrefix(candidate.Label, typed) {
			description, _, _ := strings.Cut(candidate.Value, ". ")
			list.WriteString(candidate.Label + "\t" + text.Printable(strings.TrimSuffix(description, ".")) + "\n")
		}
	}
	return list.String()
}

func (a *App) candidates(earlier []string, typed string) (found []page.Field) {
	u, operands := a.usageOf(nil), 0
	var awaitingValue *kingpin.FlagModel
	for _, word := range earlier {
		command := slices.IndexFunc(u.commands, func(command *kingpin.CmdModel) bool { return command.Name == word })
		switch {
		case awaitingValue != nil:
			awaitingValue = nil
		case word == "--":
			return nil
		case !isOperand(word):
			awaitingValue = u.flagWithValue(word)
		case command >= 0:
			u = a.usageOf(u.commands[command])
		default:
			operands++
		}
	}
	switch name, _, joined := strings.Cut(typed, "="); {
	case awaitingValue != nil:
		return values(placeholder(awaitingValue))
	case joined && u.flagWithValue(name) != nil:
		for _, value := range values(placeholder(u.flagWithValue(name))) {
			found = append(found, page.Field{Label: name + "=" + value.Label, Value: value.Value})
		}
	case !isOperand(typed):
		for _, flag := range slices.Concat(u.flags, u.common) {
			found = append(found, page.Field{Label: "--" + flag.Name, Value: flag.Help})
		}
	default:
		if operands == 0 {
			for _, command := range u.commands {
				found = append(found, page.Field{Label: command.Name, Value: command.Help})
			}
		}
		if operands < len(u.args) {
			found = append(found, values(strings.ToUpper(u.args[operands].Name))...)
		}
	}
	return found
}

func (u usage) flagWithValue(word string) *kingpin.FlagModel {
	for _, flag := range u.flags {
		if word == "--"+flag.Name && !flag.IsBoolFlag() {
			return flag
		}
	}
	return nil
}

// values knows a kind of value by the name that help gives it. A failure has no
// place to show at a prompt, and only shortens the list.
func values(kind string) (found []page.Field) {
	if !slices.Contains(nameKinds, kind) {
		return nil
	}
	p, err := project.Open("")
	if err != nil {
		return nil
	}
	if kind != "TASK" {
		names, _ := p.Git.Read("for-each-ref", "--format=%(refname)", git.Heads, git.Remotes)
		for name := range strings.FieldsSeq(names) {
			found = append(found, page.Field{Label: git.ShortName(name), Value: "branch"})
		}
	}
	if kind != "BRANCH" {
		checkouts, _ := p.Checkouts()
		for _, checkout := range slices.DeleteFunc(checkouts, task.IsTemporary) {
			metadata, _ := task.ReadMetadata(checkout)
			found = append(found, page.Field{Label: task.ID(p, checkout), Value: metadata.Title})
		}
	}
	return found
}
