package verb

import (
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/result"
)

// nameKinds are the values, as help spells them, that name a task or a commit.
var nameKinds = []string{"TASK", "REF", "BRANCH"}

func (c *Call) noteArguments(parsed *kingpin.ParseContext) {
	c.caller = takeCaller()
	if parsed.SelectedCommand != nil {
		c.Command = parsed.SelectedCommand.FullCommand()
	}
	c.name = c.app.nameOf(c.app.namedCommand(parsed))
	for _, element := range parsed.Elements {
		switch clause := element.Clause.(type) {
		case *kingpin.ArgClause:
			c.hasOperands = true
		case *kingpin.FlagClause:
			if name := clause.Model().Name; name == "dry-run" {
				c.dryRun = *element.Value == "true"
			} else if name != "json" && name != "markdown" && !slices.Contains(c.flags, name) {
				c.flags = append(c.flags, name)
			}
		}
	}
}

// refuseEmptyName keeps an unset shell variable from meaning "the task that I stand in".
func refuseEmptyName(parsed *kingpin.ParseContext) *result.Error {
	for _, element := range parsed.Elements {
		if element.Value == nil || strings.TrimSpace(*element.Value) != "" {
			continue
		}
		var kind, label string
		switch clause := element.Clause.(type) {
		case *kingpin.ArgClause:
			kind = strings.ToUpper(clause.Model().Name)
			label = kind
		case *kingpin.FlagClause:
			kind, label = placeholder(clause.Model()), "the value of --"+clause.Model().Name
		}
		if slices.Contains(nameKinds, kind) {
			return result.Errorf(result.InvalidArguments, "%s is empty", label).
				Hint("A shell variable may be unset. These are the worktrees; a dot names the one you stand in.",
					"git worktree list")
		}
	}
	return nil
}

// pairConsentFlags lets each command that takes --yes or --confirmed take the other too.
func pairConsentFlags(find func(name string) *kingpin.CmdClause, commands []*kingpin.CmdModel) {
	for _, model := range commands {
		command := find(model.Name)
		switch yes, confirmed := command.GetFlag("yes"), command.GetFlag("confirmed"); {
		case yes != nil && confirmed == nil:
			command.Flag("confirmed", "The same as --yes.").Hidden().SetValue(yes.Model().Value)
		case yes == nil && confirmed != nil:
			yes = command.Flag("yes", "The same as --confirmed.").Short('y')
			if confirmed.Model().Hidden {
				yes.Hidden()
			}
			yes.SetValue(confirmed.Model().Value)
		}
		pairConsentFlags(command.GetCommand, model.Commands)
	}
}
