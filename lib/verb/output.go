package verb

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"

	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// Live reports whether stdout is a terminal on which a report may be redrawn.
func (c *Call) Live() bool {
	return isTerminal(c.stdout) && !c.app.json && !c.app.markdown && !c.app.plain && os.Getenv("TERM") != "dumb"
}

// Style is how a report is laid out for stdout, at the terminal's present size.
func (c *Call) Style() page.Style {
	if c.app.markdown {
		return page.Style{Markdown: true, Plain: c.app.plain}
	}
	style := page.Style{Plain: c.app.plain, Color: c.Live() && !c.app.noColor && os.Getenv("NO_COLOR") == ""}
	if file, ok := c.stdout.(*os.File); ok {
		style.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && style.Width <= 0 {
		style.Width = columns
	}
	style.Width = max(0, style.Width)
	return style
}

// Warn tells the user something on stderr, whatever the rendering.
func (c *Call) Warn(message string) { c.tell("warning: ", message) }

func (c *Call) tell(prefix, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(c.stderr, strings.TrimRight(prefix+text.Printable(strings.ReplaceAll(line, "\t", "    ")), " "))
	}
}

func (c *Call) render(report Report) string {
	if c.app.json {
		return c.marshal(result.Envelope{OK: true, Data: report.Data, Message: report.Message}, report.Hints)
	}
	p := page.New(c.Style())
	report.Render(p)
	if output := strings.TrimRight(p.String(), "\n"); output != "" {
		return output + "\n"
	}
	return ""
}

func (c *Call) marshal(envelope result.Envelope, hints []result.Hint) string {
	envelope.Verb = c.name
	for _, hint := range hints {
		envelope.Hints = append(envelope.Hints, hint.String())
	}
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	if isTerminal(c.stdout) {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(envelope); err != nil {
		panic(err)
	}
	return document.String()
}

func (c *Call) fail(failure *result.Error, exit int) int {
	switch {
	case c.app.json:
		return c.print(c.marshal(result.Envelope{Error: failure.Slug, Message: failure.Message, Data: failure.Data}, failure.Hints), exit)
	case c.app.markdown:
		p := page.New(c.Style())
		p.Title(c.name + " failed: " + string(failure.Slug))
		for line := range strings.SplitSeq(failure.Message, "\n") {
			p.Text(page.Normal, line)
		}
		for _, hint := range failure.Hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
		return c.print(p.String(), exit)
	}
	c.tell("error: ", failure.Message)
	for _, hint := range failure.Hints {
		if c.tell("hint: ", hint.Text); hint.Command != "" {
			c.tell("    ", hint.Command)
		}
	}
	return exit
}

func (c *Call) print(output string, exit int) int {
	if _, err := io.WriteString(c.stdout, output); err != nil {
		c.tell("error: ", err.Error())
		return max(exit, exitFailure)
	}
	return exit
}
