package verb

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/page"
)

var commonFlags = []string{"json", "markdown", "no-color", "plain", "version", "help"}

// selected describes the command that the arguments reached, or else the verb itself.
func (a *App) selected(parsed *kingpin.ParseContext) (name string, flags []*kingpin.FlagModel, args []*kingpin.ArgModel, commands []*kingpin.CmdModel) {
	model := a.Model()
	name, flags, args, commands = model.Name, model.Flags, model.Args, model.Commands
	if command := a.namedCommand(parsed); command != nil {
		name, flags, args, commands = "git discern "+a.nameOf(command), append(command.Flags, flags...), command.Args, command.Commands
	}
	flags = slices.DeleteFunc(flags, func(flag *kingpin.FlagModel) bool { return flag.Hidden })
	commands = slices.DeleteFunc(commands, func(command *kingpin.CmdModel) bool { return command.Hidden || command.Name == "help" })
	return name, flags, args, commands
}

// namedCommand is nil unless the user typed a command.
func (a *App) namedCommand(parsed *kingpin.ParseContext) *kingpin.CmdModel {
	if command := parsed.SelectedCommand; command != nil && command != a.HelpCommand && !command.Model().Default {
		return command.Model()
	}
	return nil
}

// help lays out kingpin's model as git does; its own template prints every switch as --[no-]name.
func (a *App) help(parsed *kingpin.ParseContext) string {
	name, flags, args, commands := a.selected(parsed)
	summary := a.Help
	if command := a.namedCommand(parsed); command != nil {
		summary = command.Help
	} else if command := parsed.SelectedCommand; command != nil && command != a.HelpCommand {
		flags = append(command.Model().Flags, flags...)
	}
	usage := []string{"usage:", name}
	var commandFields, argFields, own, common []page.Field
	for _, command := range commands {
		if !command.Default {
			commandFields = append(commandFields, page.Field{Label: command.Name, Value: command.Help})
		}
	}
	if slices.ContainsFunc(commands, func(command *kingpin.CmdModel) bool { return command.Default }) {
		usage = append(usage, "[COMMAND]")
	} else if len(commands) > 0 {
		usage = append(usage, "COMMAND")
	}
	usage = append(usage, "[OPTIONS]")
	for _, arg := range args {
		label := cmp.Or(arg.PlaceHolder, strings.ToUpper(arg.Name))
		argFields = append(argFields, page.Field{Label: label, Value: arg.Help})
		if !arg.Required {
			label = "[" + label + "]"
		}
		usage = append(usage, label)
	}
	for _, flag := range flags {
		field := page.Field{Label: "--" + flag.Name, Value: flag.Help}
		if flag.Short != 0 {
			field.Label = "-" + string(flag.Short) + ", " + field.Label
		}
		if !flag.IsBoolFlag() {
			field.Label += " " + cmp.Or(flag.PlaceHolder, strings.ToUpper(flag.Name))
		}
		if slices.Contains(commonFlags, flag.Name) {
			common = append(common, field)
		} else {
			own = append(own, field)
		}
	}

	p := page.New(page.Style{Width: 79})
	p.Text(page.Normal, strings.Join(usage, " "))
	p.Gap()
	p.Text(page.Normal, summary)
	for _, section := range []struct {
		heading string
		fields  []page.Field
	}{{"Commands", commandFields}, {"Arguments", argFields}, {"Options", own}, {"Options of every verb", common}} {
		p.Section(section.heading)
		p.Fields(section.fields...)
	}
	return p.String()
}
