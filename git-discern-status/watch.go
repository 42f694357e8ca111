package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/request"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

const watchInterval = 2 * time.Second

// watch redraws from the top of the screen. It leaves the terminal in no special
// mode between frames, so there is nothing to undo however it is stopped.
func watch(call *verb.Call, asked request.Request, shown verb.Report) (verb.Report, error) {
	stop, redraw := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	signal.Notify(redraw, syscall.SIGWINCH, syscall.SIGCONT)
	fmt.Print("\x1b[2J")
	for pause := watchInterval; len(stop) == 0; {
		if _, err := os.Stdout.WriteString(frame(call, shown)); err != nil {
			return verb.Report{}, err
		}
		select {
		case received := <-stop:
			stop <- received
			continue
		case <-redraw:
		case <-time.After(pause):
		}
		started := time.Now()
		shown = lookAgain(asked, call.Dir())
		// A large fleet should not keep the machine busy.
		pause = max(watchInterval, 4*time.Since(started))
	}
	return verb.Report{Render: func(*page.Page) {}}, nil
}

// lookAgain shows a failure as a frame: a half-saved config is soon whole again.
func lookAgain(asked request.Request, dir string) verb.Report {
	open := func() (*project.Project, error) { return project.Open("") }
	s, err := observe.Look(context.Background(), open, asked)
	if err != nil {
		return verb.Report{Render: func(p *page.Page) { p.Text(page.Bad, "error: "+err.Error()) }}
	}
	return report(s, dir)
}

func frame(call *verb.Call, shown verb.Report) string {
	p := page.New(call.Style())
	shown.Render(p)
	lines := strings.Split(strings.TrimRight(p.String(), "\n"), "\n")
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 2 && len(lines) >= height {
		lines = append(lines[:height-2], fmt.Sprintf("(%d more lines)", len(lines)-height+2))
	}
	const home, clearLine, clearBelow, noWrap, wrap = "\x1b[H", "\x1b[K", "\x1b[J", "\x1b[?7l", "\x1b[?7h"
	return home + noWrap + clearLine + strings.Join(lines, "\n"+clearLine) + "\n" + clearBelow + wrap
}
