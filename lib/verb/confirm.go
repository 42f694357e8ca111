package verb

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Interactive reports whether there is a person to ask: a terminal on both sides,
// outside CI, and none of --json, --markdown and --plain.
func (c *Call) Interactive() bool {
	forPerson := !c.app.json && !c.app.markdown && !c.app.plain
	return forPerson && isTerminal(os.Stdin) && isTerminal(c.stdout) && !logbook.InCI()
}

// Show prints a report now, as the ground for a question or a failure. Under --json it prints nothing.
func (c *Call) Show(report Report) {
	if c.app.json {
		return
	}
	p := page.New(c.Style())
	report.Render(p)
	p.Gap()
	fmt.Fprint(c.stdout, p)
}

// Confirm offers two answers, of which no is the default. Consent is the second answer,
// a plain "yes", or the first letter of either. Without a person to ask, the answer is no.
func (c *Call) Confirm(ctx context.Context, question, no, yes string) bool {
	return c.Choose(ctx, question, no, yes) == yes
}

// Choose is Confirm with further answers, which are typed whole or by their first letter. It returns the one given.
func (c *Call) Choose(ctx context.Context, question, no, yes string, others ...string) string {
	if !c.Interactive() {
		return no
	}
	choices := append([]string{yes}, others...)
	fmt.Fprintf(c.stdout, "%s [%s/%s] ", text.Printable(question), no, strings.ToLower(strings.Join(choices, "/")))
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answered <- line
	}()
	var line string
	select {
	case line = <-answered:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(c.stdout)
		return no
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	if answer == "yes" || answer == "y" {
		return yes
	}
	for _, choice := range choices {
		if word := strings.ToLower(choice); answer == word || answer == word[:1] {
			return choice
		}
	}
	return no
}
