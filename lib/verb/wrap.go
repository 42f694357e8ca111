package verb

import (
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// stderrWidth is 0 unless stderr is a terminal, so that a log keeps each message on one line.
func (c *Call) stderrWidth() (columns int) {
	if file, ok := c.stderr.(*os.File); ok {
		columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return max(0, columns)
}

// tellWrapped is tell for prose. On a terminal, each line but the first begins with hanging.
func (c *Call) tellWrapped(prefix, hanging, message string) {
	width := c.stderrWidth()
	if width == 0 {
		c.tell(prefix, message)
		return
	}
	for paragraph := range strings.SplitSeq(message, "\n") {
		// An indented line is a row of a list, or a part of the progress line above it.
		if strings.HasPrefix(paragraph, " ") {
			c.tell("", paragraph)
			continue
		}
		for _, line := range wrapWords(paragraph, width-len(hanging)) {
			c.tell(prefix, line)
			prefix = hanging
		}
	}
}

// tellWarning keeps a command that ends the warning in one piece, so that it can be copied.
func (c *Call) tellWarning(message string) {
	sentence, command, hasCommand := strings.Cut(message, " Run: ")
	if !hasCommand || c.stderrWidth() == 0 {
		c.tellWrapped("warning: ", "         ", message)
		return
	}
	c.tellWrapped("warning: ", "         ", sentence)
	c.tell("    ", command)
}

// wrapWords breaks only at spaces, so a path that is longer than room stays whole.
func wrapWords(paragraph string, room int) (lines []string) {
	line, used := "", 0
	for word := range strings.SplitAfterSeq(paragraph, " ") {
		letters := runewidth.StringWidth(strings.TrimSuffix(word, " "))
		if letters > 0 && used+letters > room && line != "" {
			lines = append(lines, strings.TrimRight(line, " "))
			line, used = "", 0
		}
		line += word
		used += runewidth.StringWidth(word)
	}
	return append(lines, line)
}
