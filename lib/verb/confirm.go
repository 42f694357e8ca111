package verb

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Interactive reports whether there is a person to ask: a terminal on both sides,
// outside CI, and none of --json, --markdown and --plain.
func (c *Call) Interactive() bool {
	return isTerminal(os.Stdin) && isTerminal(c.stdout) && !logbook.InCI() && !c.app.json && !c.app.markdown && !c.app.plain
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
	if !c.Interactive() {
		return false
	}
	fmt.Fprintf(c.stdout, "%s [%s/%s] ", text.Printable(question), no, strings.ToLower(yes))
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answered <- line
	}()
	select {
	case line := <-answered:
		if answer, complete := strings.CutSuffix(line, "\n"); complete {
			yes = strings.ToLower(yes)
			return slices.Contains([]string{yes, yes[:1], "yes", "y"}, strings.ToLower(strings.TrimSpace(answer)))
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(c.stdout)
	return false
}
