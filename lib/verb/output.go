package verb

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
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

// Warn tells the user something on stderr, whatever the rendering, and repeats it in the envelope.
// The same warning is given only once.
func (c *Call) Warn(message string) {
	if c.noteWarning(message) {
		c.tellWarning(message)
	}
}

func (c *Call) noteWarning(message string) (isNew bool) {
	c.warningsLock.Lock()
	defer c.warningsLock.Unlock()
	if slices.Contains(c.warnings, message) {
		return false
	}
	c.warnings = append(c.warnings, message)
	return true
}

// Dir is the folder that the user stands in, and so the one in which hints are pasted.
func (c *Call) Dir() string { return c.dir }

func (c *Call) tell(prefix, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(c.stderr, strings.TrimRight(prefix+text.Printable(strings.ReplaceAll(line, "\t", "    ")), " "))
	}
}

// Announce prints a report now, for a verb that goes on until it is stopped.
func (c *Call) Announce(report Report) {
	c.print(c.render(report), exitOK)
	c.LeaveStdout()
}

// Stream prints one part of an answer that goes on, and ends the run's record. Only text can be streamed.
func (c *Call) Stream(part Report) error {
	if c.app.json {
		return result.Errorf(result.InvalidArguments, "an answer that goes on cannot be one JSON document")
	}
	c.Record(part)
	_, err := io.WriteString(c.stdout, layOut(c.Style(), part.Render))
	return err
}

// JSON reports whether the user asked for JSON.
func (c *Call) JSON() bool { return c.app.json }

// JSONLine is the envelope of a report, or of err if that is not nil. It is one line even
// on a terminal, for a verb that answers again and again.
func (c *Call) JSONLine(report Report, err error) string {
	if err != nil {
		failure := Explain(err)
		return c.marshal(envelopeOfFailure(failure), failure.Hints, false)
	}
	return c.marshal(envelopeOf(report), report.Hints, false)
}

// LeaveStdout prints no further result. A failure is then told on stderr.
func (c *Call) LeaveStdout() { c.stdout, c.app.json, c.app.markdown = io.Discard, false, false }

func (c *Call) render(report Report) string {
	if c.app.json {
		return c.marshal(envelopeOf(report), report.Hints, isTerminal(c.stdout)) + c.summary(report.Render)
	}
	return layOut(c.Style(), report.Render)
}

func envelopeOf(report Report) result.Envelope {
	return result.Envelope{OK: true, Data: report.Data, Message: report.Message, Plan: report.Plan}
}

func envelopeOfFailure(failure *result.Error) result.Envelope {
	return result.Envelope{
		Error: failure.Slug, Message: failure.Message, Data: failure.Data, Diagnostics: failure.Diagnostics,
	}
}

// summary follows the envelope's one line, for a server that passes on both.
func (c *Call) summary(render func(*page.Page)) string {
	if c.caller == nil {
		return ""
	}
	return layOut(page.Style{Markdown: true}, render)
}

func layOut(style page.Style, render func(*page.Page)) string {
	p := page.New(style)
	render(p)
	if output := strings.TrimRight(p.String(), "\n"); output != "" {
		return output + "\n"
	}
	return ""
}

func (c *Call) marshal(envelope result.Envelope, hints []result.Hint, indented bool) string {
	envelope.Verb, envelope.DryRun, envelope.Steps, envelope.WaitedMS = c.name, c.dryRun, c.Steps, c.Facts.WaitedMS
	for _, hint := range hints {
		envelope.Hints = append(envelope.Hints, hint.String())
		envelope.Actions = append(envelope.Actions, hint.Action(c.dir))
	}
	envelope.Warnings = c.warnings
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	if indented {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(envelope); err != nil {
		panic(err)
	}
	return document.String()
}

func (c *Call) fail(failure *result.Error, exit int) int {
	render := func(p *page.Page) { c.renderFailure(p, failure) }
	switch {
	case c.app.json:
		document := c.marshal(envelopeOfFailure(failure), failure.Hints, isTerminal(c.stdout))
		return c.print(document+c.summary(render), exit)
	case c.app.markdown:
		return c.print(layOut(c.Style(), render), exit)
	}
	c.showOutput(failure.Diagnostics)
	c.tellWrapped("error: ", "       ", failure.Message)
	for _, hint := range failure.Hints {
		c.tellWrapped("hint: ", "hint: ", hint.Text)
		if hint.Command != "" {
			c.tell("    ", hint.Command)
		}
	}
	return exit
}

func (c *Call) renderFailure(p *page.Page, failure *result.Error) {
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

// lastLines is the end of a command's output as a terminal would leave it.
func lastLines(output string) (lines []string) {
	const most, longest = 40, 1000
	if output = strings.TrimRight(output, "\r\n"); output == "" {
		return nil
	}
	all := strings.Split(output, "\n")
	for _, line := range all[max(0, len(all)-most):] {
		if line = text.AsShown(line); len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + "..."
		}
		lines = append(lines, line)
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
