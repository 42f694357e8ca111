package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/watch"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// showFunc puts the outcome of one look before the user. It fails only if it cannot write.
type showFunc func(verb.Report, error) error

// watchUntilStopped fails if the first look does. A later failure is shown like an answer, since it may pass.
func watchUntilStopped(call *verb.Call, open observe.Opener, opts options) (verb.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	watcher := &watch.Watcher{Asked: opts.Request}
	// A stream's reader gets nothing but its lines, so those leave nothing out.
	watcher.Asked.Verbose = opts.Verbose || call.JSON()
	s, err := watcher.Look(ctx, open)
	if err != nil {
		return verb.Report{}, err
	}
	noteFacts(call, s)
	answer := report(s, call.Dir())
	call.Record(answer)
	if opts.stdin {
		watcher.Closely = readLines(stop)
	}
	go whenReaderLeaves(stop)
	show := printLines(call)
	if !call.JSON() {
		show = redraw(call)
	}
	// A signal that ends a git call would otherwise be shown as that call's failure.
	for ctx.Err() == nil {
		if err := show(answer, err); err != nil {
			return verb.Report{}, err
		}
		if watcher.Wait(ctx) != nil {
			break
		}
		if s, err = watcher.Look(ctx, func() (*project.Project, error) { return project.Open("") }); err == nil {
			answer = report(s, call.Dir())
		}
	}
	call.LeaveStdout()
	return verb.Report{Render: func(*page.Page) {}}, nil
}

// whenReaderLeaves matters where nothing changes: with nothing to write, a closed pipe would go unnoticed.
func whenReaderLeaves(then func()) {
	// An error and a hangup are reported although no event is asked for.
	stdout := []unix.PollFd{{Fd: int32(os.Stdout.Fd())}}
	_, err := unix.Poll(stdout, -1)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Poll(stdout, -1)
	}
	if stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		then()
	}
}

func readLines(atEnd func()) <-chan string {
	lines := make(chan string)
	go func() {
		defer atEnd()
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// printLines leaves out a line that would repeat the last.
func printLines(call *verb.Call) showFunc {
	var last string
	return func(answer verb.Report, failure error) error {
		line := call.JSONLine(answer, failure)
		if line == last {
			return nil
		}
		last = line
		_, err := os.Stdout.WriteString(line)
		return err
	}
}

// redraw draws from the top of the screen, and again when the terminal changes its size. It leaves
// the terminal in no special mode between frames, so there is nothing to undo however it is stopped.
func redraw(call *verb.Call) showFunc {
	var turn sync.Mutex
	var render func(*page.Page)
	draw := func(next func(*page.Page)) error {
		turn.Lock()
		defer turn.Unlock()
		if next != nil {
			render = next
		}
		_, err := os.Stdout.WriteString(frame(call, render))
		return err
	}
	render = func(*page.Page) {}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH, syscall.SIGCONT)
	go func() {
		for range resized {
			// The next frame reports a terminal that has gone.
			_ = draw(nil)
		}
	}()
	fmt.Print("\x1b[2J")
	return func(answer verb.Report, failure error) error {
		if failure != nil {
			return draw(func(p *page.Page) { p.Text(page.Bad, "error: "+failure.Error()) })
		}
		return draw(answer.Render)
	}
}

func frame(call *verb.Call, render func(*page.Page)) string {
	p := page.New(call.Style())
	render(p)
	lines := strings.Split(strings.TrimRight(p.String(), "\n"), "\n")
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 2 && len(lines) >= height {
		lines = append(lines[:height-2], fmt.Sprintf("(%d more lines)", len(lines)-height+2))
	}
	const home, clearLine, clearBelow, noWrap, wrap = "\x1b[H", "\x1b[K", "\x1b[J", "\x1b[?7l", "\x1b[?7h"
	return home + noWrap + clearLine + strings.Join(lines, "\n"+clearLine) + "\n" + clearBelow + wrap
}
