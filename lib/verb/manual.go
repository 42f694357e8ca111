package verb

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/page"
)

// manual is the verb's man page, in roff.
func (a *App) manual() string {
	var out roff
	verb := a.usageOf(nil)
	purpose, _, _ := strings.Cut(verb.summary, ". ")
	fmt.Fprintf(&out, ".TH GIT-DISCERN-%s 1 \"\" \"git discern %s\" \"git discern manual\"\n.nh\n.ad l\n",
		strings.ToUpper(a.verb), Version)
	out.request(".SH NAME", "git-discern-"+a.verb+" - "+strings.TrimSuffix(purpose, "."))

	commands := a.commandsBelow(verb)
	out.request(".SH SYNOPSIS\n.nf")
	for _, u := range append([]usage{verb}, commands...) {
		if u.runsAlone {
			out.request("", u.name+" "+u.synopsis())
		}
	}
	out.request(".fi\n.SH DESCRIPTION", verb.summary)
	out.fields(slices.Concat(verb.argFields(), flagFields(verb.flags)))
	if len(commands) > 0 {
		out.request(".SH COMMANDS")
	}
	for _, u := range commands {
		out.request(".SS", u.name, u.summary)
		out.fields(slices.Concat(u.argFields(), flagFields(u.flags)))
	}
	out.request(".SH OPTIONS OF EVERY VERB")
	out.fields(flagFields(verb.common))
	out.request(".SH EXAMPLES")
	for _, example := range a.examples {
		out.request(".PP", example.Text)
		out.request(".IP\n.nf", example.Command)
		out.request(".fi")
	}
	out.request(".SH SEE ALSO", "git-discern(1)")
	return out.String()
}

func (a *App) commandsBelow(parent usage) (all []usage) {
	for _, command := range parent.commands {
		u := a.usageOf(command)
		all = append(append(all, u), a.commandsBelow(u)...)
	}
	return all
}

type roff struct{ strings.Builder }

// request writes markup, and then lines that stay text and can be pasted into a shell.
func (r *roff) request(markup string, lines ...string) {
	if markup != "" {
		r.WriteString(markup + "\n")
	}
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`)
	for _, line := range lines {
		if strings.HasPrefix(line, ".") {
			r.WriteString(`\&`)
		}
		r.WriteString(escape.Replace(line) + "\n")
	}
}

func (r *roff) fields(fields []page.Field) {
	for _, field := range fields {
		r.request(".TP\n.B", field.Label, field.Value)
	}
}
