package verb

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/page"
)

var commonFlags = []string{"json", "markdown", "no-color", "plain", "version", "help"}

// usage is what a verb or one of its commands takes. Help, the manual page and
// completion all read it; kingpin's own templates print every switch as --[no-]name.
type usage struct {
	name, summary string
	flags, common []*kingpin.FlagModel
	args          []*kingpin.ArgModel
	commands      []*kingpin.CmdModel
	// runsAlone is false if one of the commands must be named.
	runsAlone bool
}

// usageOf describes a command, or with nil the verb itself.
func (a *App) usageOf(command *kingpin.CmdModel) usage {
	model := a.Model()
	u := usage{name: "git discern " + a.nameOf(command), summary: model.Help, args: model.Args}
	flags, commands := model.Flags, model.Commands
	if command != nil {
		u.summary, u.args = command.Help, command.Args
		flags, commands = slices.Concat(command.Flags, flags), command.Commands
	}
	for _, command := range commands {
		if command.Default {
			u.runsAlone, u.args, flags = true, command.Args, slices.Concat(command.Flags, flags)
		} else if !command.Hidden && command.Name != "help" {
			u.commands = append(u.commands, command)
		}
	}
	u.runsAlone = u.runsAlone || len(u.commands) == 0
	for _, flag := range flags {
		if slices.Contains(commonFlags, flag.Name) {
			u.common = append(u.common, flag)
		} else if !flag.Hidden {
			u.flags = append(u.flags, flag)
		}
	}
	return u
}

// namedCommand is nil unless the user typed a command.
func (a *App) namedCommand(parsed *kingpin.ParseContext) *kingpin.CmdModel {
	if command := parsed.SelectedCommand; command != nil && command != a.HelpCommand && !command.Model().Default {
		return command.Model()
	}
	return nil
}

// synopsis follows the name and any command.
func (u usage) synopsis() string {
	words := []string{"[OPTIONS]"}
	for i, field := range u.argFields() {
		if !u.args[i].Required {
			field.Label = "[" + field.Label + "]"
		}
		words = append(words, field.Label)
	}
	return strings.Join(words, " ")
}

func (u usage) argFields() (fields []page.Field) {
	for _, arg := range u.args {
		fields = append(fields, page.Field{Label: cmp.Or(arg.PlaceHolder, strings.ToUpper(arg.Name)), Value: arg.Help})
	}
	return fields
}

func flagFields(flags []*kingpin.FlagModel) (fields []page.Field) {
	for _, flag := range flags {
		field := page.Field{Label: "--" + flag.Name, Value: flag.Help}
		if flag.Short != 0 {
			field.Label = "-" + string(flag.Short) + ", " + field.Label
		}
		if !flag.IsBoolFlag() {
			field.Label += " " + placeholder(flag)
		}
		fields = append(fields, field)
	}
	return fields
}

func placeholder(flag *kingpin.FlagModel) string {
	return cmp.Or(flag.PlaceHolder, strings.ToUpper(flag.Name))
}

func (a *App) help(parsed *kingpin.ParseContext) string {
	u := a.usageOf(a.namedCommand(parsed))
	var commands []page.Field
	for _, command := range u.commands {
		commands = append(commands, page.Field{Label: command.Name, Value: command.Help})
	}
	if !u.runsAlone {
		u.name += " COMMAND"
	} else if len(commands) > 0 {
		u.name += " [COMMAND]"
	}

	p := page.New(page.Style{Width: 79})
	p.Text(page.Normal, "usage: "+u.name+" "+u.synopsis())
	p.Gap()
	p.Text(page.Normal, u.summary)
	p.Section("Commands")
	p.Fields(commands...)
	p.Section("Arguments")
	p.Fields(u.argFields()...)
	p.Section("Options")
	p.Fields(flagFields(u.flags)...)
	p.Section("Options of every verb")
	p.Fields(flagFields(u.common)...)
	return p.String()
}
