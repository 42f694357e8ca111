package verb

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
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
		return c.marshal(result.Envelope{OK: true, Data: report.Data, Message: report.Message, Plan: report.Plan}, report.Hints)
	}
	p := page.New(c.Style())
	report.Render(p)
	if output := strings.TrimRight(p.String(), "\n"); output != "" {
		return output + "\n"
	}
	return ""
}

func (c *Call) marshal(envelope result.Envelope, hints []result.Hint) string {
	envelope.Verb, envelope.DryRun, envelope.Steps, envelope.WaitedMS = c.name, c.dryRun, c.Steps, c.Facts.WaitedMS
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
		envelope := result.Envelope{Error: failure.Slug, Message: failure.Message, Data: failure.Data, Diagnostics: failure.Diagnostics}
		return c.print(c.marshal(envelope, failure.Hints), exit)
	case c.app.markdown:
		p := page.New(c.Style())
		p.Title(c.name + " failed: " + string(failure.Slug))
		for line := range strings.SplitSeq(failure.Message, "\n") {
			p.Text(page.Normal, line)
		}
		for _, diagnostic := range failure.Diagnostics {
			if len(failure.Diagnostics) > 1 {
				p.Section(diagnostic.Tool)
			}
			p.Output(lastLines(diagnostic.Output))
			p.Gap()
		}
		for _, hint := range failure.Hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
		return c.print(p.String(), exit)
	}
	c.showOutput(failure.Diagnostics)
	c.tell("error: ", failure.Message)
	for _, hint := range failure.Hints {
		if c.tell("hint: ", hint.Text); hint.Command != "" {
			c.tell("    ", hint.Command)
		}
	}
	return exit
}

func (c *Call) showOutput(diagnostics []result.Diagnostic) {
	for _, diagnostic := range diagnostics {
		lines := lastLines(diagnostic.Output)
		if len(diagnostics) > 1 && len(lines) > 0 {
			c.tell("", diagnostic.Tool+":")
		}
		for _, line := range lines {
			c.tell("  | ", line)
		}
	}
}

// lastLines is the end of a command's output as a terminal would leave it,
// without colours and without what a carriage return wrote over.
func lastLines(output string) (lines []string) {
	const most, longest = 40, 1000
	if output = strings.TrimRight(output, "\r\n"); output == "" {
		return nil
	}
	all := strings.Split(regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`).ReplaceAllString(output, ""), "\n")
	for _, line := range all[max(0, len(all)-most):] {
		line = strings.TrimRight(line, "\r")
		if line = line[strings.LastIndexByte(line, '\r')+1:]; len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + "..."
		}
		lines = append(lines, strings.ReplaceAll(line, "\t", "    "))
	}
	return lines
}

func (c *Call) print(output string, exit int) int {
	if _, err := io.WriteString(c.stdout, output); err != nil {
		c.tell("error: ", err.Error())
		return max(exit, exitFailure)
	}
	return exit
}
