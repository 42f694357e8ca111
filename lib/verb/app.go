// Package verb is the frame around every executable: it parses flags, renders one
// result three ways, picks the exit code, and writes the logbook line.
package verb

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Version is the release of the suite.
const Version = "0.1.0"

// The exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
	exitCrash   = 70
	exitSignal  = 128
)

// App is one executable. Declare its flags and commands, then call Run.
type App struct {
	*kingpin.Application
	verb       string
	shortForms []string
	examples   []result.Hint

	json, markdown, noColor, plain, version bool
}

// Handler does a verb's work. A *result.Error is shown as it is.
type Handler func(*Call) (Report, error)

// New declares `git discern VERB` with the flags that all verbs take.
func New(verb, summary string) *App {
	// Otherwise kingpin reads an argument such as "@home" as a file of arguments.
	kingpin.EnableFileExpansion = false
	a := &App{Application: kingpin.New("git discern "+verb, summary), verb: verb}
	a.HelpFlag.Short('h').Help("Show this help.")
	a.Flag("json", "Print one JSON document.").BoolVar(&a.json)
	a.Flag("markdown", "Print Markdown.").BoolVar(&a.markdown)
	a.Flag("no-color", "Print no colour.").BoolVar(&a.noColor)
	a.Flag("plain", "Print no colour, symbols or animation.").BoolVar(&a.plain)
	a.Flag("version", "Show the version.").BoolVar(&a.version)
	return a
}

// ShortForms names the commands that the dispatcher offers without the verb, as
// it offers `git discern start`. Help, the envelope and the logbook then do too.
func (a *App) ShortForms(commands ...string) { a.shortForms = commands }

// Example adds a command line to the manual page.
func (a *App) Example(sentence, command string) {
	a.examples = append(a.examples, result.Hint{Text: sentence, Command: command})
}

// nameOf is what follows `git discern` when a user types a command.
func (a *App) nameOf(command *kingpin.CmdModel) string {
	switch {
	case command == nil:
		return a.verb
	case slices.Contains(a.shortForms, command.FullCommand):
		return command.FullCommand
	}
	return a.verb + " " + command.FullCommand
}

// Run parses args, calls handle, prints the result and returns the exit code.
func (a *App) Run(args []string, handle Handler) int {
	return a.run(args, os.Stdout, os.Stderr, handle)
}

func (a *App) run(args []string, stdout, stderr io.Writer, handle Handler) int {
	call := &Call{app: a, stdout: stdout, stderr: stderr, started: time.Now(), name: a.verb, invocation: newUUID()}
	// Not os.Getwd, which trusts $PWD and so may spell the path through a link.
	call.dir, _ = syscall.Getwd()
	pairConsentFlags(a.GetCommand, a.Model().Commands)
	switch {
	case len(args) > 1 && args[0] == "--complete":
		return call.print(a.complete(args[1:len(args)-1], args[len(args)-1]), exitOK)
	case len(args) == 1 && args[0] == "--help-man":
		return call.print(a.manual(), exitOK)
	}
	parsed, err := a.ParseContext(args)
	if parsed == nil {
		panic(err) // the verb's own declarations are wrong
	}
	call.noteArguments(parsed)
	isHelpCommand := parsed.SelectedCommand != nil && parsed.SelectedCommand == a.HelpCommand
	switch {
	case isHelpCommand || slices.Contains(call.flags, "help"):
		return call.print(a.help(parsed), exitOK)
	case slices.Contains(call.flags, "version"):
		return call.print("git-discern-"+a.verb+" "+Version+"\n", exitOK)
	case err == nil && parsed.SelectedCommand == nil && len(a.Model().Commands) > 0:
		return call.print(a.help(parsed), exitOK)
	case err == nil:
		_, err = a.Parse(args)
	}
	if err == nil && a.json && a.markdown {
		err = fmt.Errorf("--json and --markdown cannot be combined")
	}
	if err != nil {
		// Parsing may have stopped short of the flag that says how to answer.
		options, _ := cutAtDashes(args)
		a.json, a.markdown = slices.Contains(options, "--json"), slices.Contains(options, "--markdown")
		return call.fail(a.usageError(parsed, options, err), exitUsage)
	}
	if refusal := refuseEmptyName(parsed); refusal != nil {
		return call.fail(refusal, exitFailure)
	}
	return call.perform(handle)
}

func cutAtDashes(args []string) (before, after []string) {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

func (a *App) usageError(parsed *kingpin.ParseContext, options []string, err error) *result.Error {
	failure := result.Errorf(result.InvalidArguments, "%v", err)
	u := a.usageOf(a.namedCommand(parsed))
	var known []string
	for _, flag := range slices.Concat(u.flags, u.common) {
		known = append(known, "--"+flag.Name)
	}
	if _, mistyped, ok := strings.Cut(failure.Message, "unknown long flag "); ok {
		if near := text.Near(strings.Trim(mistyped, "'"), known); near != "" {
			failure.Hint("The nearest option is "+near+".", "")
		}
	} else if i := slices.IndexFunc(options, isOperand); i >= 0 && len(u.commands) > 0 {
		var commands []string
		for _, command := range u.commands {
			commands = append(commands, command.Name)
		}
		failure.Slug = result.UnknownCommand
		switch word, near := options[i], text.Near(options[i], commands); {
		case slices.Contains(known, "--"+word):
			failure.Hint("That is an option: --"+word+".", "")
		case near == word:
			failure.Hint("Options go after the command.", "")
		case near != "":
			failure.Hint("The nearest command is "+near+".", "")
		}
	}
	if advice := u.operandAdvice(failure.Message); advice != "" && len(failure.Hints) == 0 {
		failure.Hint(advice, "")
	}
	return failure.Hint("See what it takes.", u.name+" -h")
}

// operandAdvice is for the parser's complaint of an operand that is missing, left over or taken for an option.
func (u usage) operandAdvice(complaint string) string {
	if strings.HasPrefix(complaint, "required argument 'task'") {
		return "Name a task. A dot is the one that you stand in."
	}
	takesProgram := func(arg *kingpin.ArgModel) bool { return arg.Name == "command" }
	if strings.HasPrefix(complaint, "unknown ") && slices.ContainsFunc(u.args, takesProgram) {
		return "Put -- before the command, so that its options are its own."
	}
	if !strings.HasPrefix(complaint, "unexpected ") {
		return ""
	}
	takesTitle := func(arg *kingpin.ArgModel) bool { return arg.Name == "name" || arg.Name == "task" }
	if slices.ContainsFunc(u.args, takesTitle) {
		return "It takes one task. A title of several words needs quotes."
	}
	var naming []string
	for _, flag := range u.flags {
		if placeholder(flag) == "TASK" {
			naming = append(naming, "--"+flag.Name)
		}
	}
	if len(naming) == 0 {
		return ""
	}
	return "A task is named with " + strings.Join(naming, " or ") + "."
}

func isOperand(arg string) bool { return !strings.HasPrefix(arg, "-") }
