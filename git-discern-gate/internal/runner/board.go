package runner

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const framePeriod = 100 * time.Millisecond

// board shows the jobs on stderr. On a terminal, those that have ended scroll
// away above those that are redrawn; anywhere else, each change is a plain line.
type board struct {
	caller     Caller
	jobs       Jobs
	live       bool
	labelWidth int
	// drawn counts the lines that the next frame replaces.
	drawn int
}

func newBoard(caller Caller, jobs Jobs) *board {
	b := &board{caller: caller, jobs: jobs, live: caller.Live && term.IsTerminal(int(os.Stderr.Fd()))}
	for _, j := range jobs {
		b.labelWidth = min(32, max(b.labelWidth, len(j.Label)))
	}
	return b
}

// show tells of a job that has changed.
func (b *board) show(j *Job) {
	switch {
	case !b.live:
		b.caller.Progress(j.Label + ": " + j.Describe())
	case j.ended():
		b.draw(b.line(j))
	default:
		b.draw("")
	}
}

// draw adds a lasting line, if there is one, and redraws the jobs that have not ended.
func (b *board) draw(lasting string) {
	if !b.live {
		return
	}
	// The carriage return also takes back the ^C that a terminal echoes.
	frame := []string{"\r", strings.Repeat("\x1b[A", b.drawn), "\x1b[J", lasting}
	_, rows := terminalSize()
	open := b.jobs.where(func(j *Job) bool { return !j.ended() })
	// The cursor cannot go back up to a line that has left the screen.
	b.drawn = min(len(open), max(1, rows-1))
	for _, j := range open[:b.drawn] {
		frame = append(frame, b.line(j))
	}
	fmt.Fprint(os.Stderr, strings.Join(frame, ""))
}

// close leaves an empty line before the verdict.
func (b *board) close() {
	if b.live {
		b.draw("\n")
	}
}

func terminalSize() (columns, rows int) {
	columns, rows, _ = term.GetSize(int(os.Stderr.Fd()))
	return cmp.Or(max(0, columns), 80), cmp.Or(max(0, rows), 24)
}

func (b *board) line(j *Job) string {
	p := page.New(page.Style{Color: b.caller.Color})
	mark, tone, detail := "·", page.Dim, j.Note
	took := ""
	if !j.StartedAt.IsZero() {
		took = text.Seconds(j.DurationS)
	}
	switch j.State {
	case operation.JobRunning:
		spinner, elapsed := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Since(j.StartedAt)
		mark = string(spinner[int(elapsed/framePeriod)%len(spinner)])
		tone, detail = page.Normal, text.Seconds(elapsed.Seconds())
		if j.usualS > 0 {
			detail = p.Join(detail, "usually "+text.Seconds(j.usualS))
		}
	case result.StepOK:
		mark, tone, detail = "✓", page.Good, p.Join(took, j.Note)
	case result.StepFailed:
		mark, tone, detail = "✗", page.Bad, p.Join(took, j.Note)
	case result.StepCancelled, result.StepSkipped:
		mark, detail = "-", p.Join(took, StateWords(j.State))
	}
	columns, _ := terminalSize()
	line := text.Printable(fmt.Sprintf("%s %-*s  %s", mark, b.labelWidth, j.Label, detail))
	p.Text(tone, runewidth.Truncate(strings.TrimRight(line, " "), columns-1, "…"))
	return p.String()
}
