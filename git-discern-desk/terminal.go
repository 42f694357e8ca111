package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/sys/unix"

	"git-discern/git-discern-desk/internal/ui"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type terminal struct{ in, out *os.File }

// openTerminal refuses where no person could use the screen. To pick, stdout may be a pipe.
func openTerminal(call *verb.Call, pick bool) (terminal, error) {
	refusal := result.Errorf(result.InvalidArguments,
		"the desk needs a terminal outside CI, and takes none of --json, --markdown and --plain").
		Hint("Status shows the same tasks.", "git discern status --all")
	isPlain := call.JSON() || call.Style().Markdown || call.Style().Plain || os.Getenv("TERM") == "dumb"
	switch {
	case isPlain:
		return terminal{}, refusal
	case pick:
		device, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
		if err != nil || logbook.InCI() {
			return terminal{}, refusal
		}
		return terminal{device, device}, nil
	case !call.Interactive():
		return terminal{}, refusal
	case os.Getenv(verbs.SessionVariable) != "":
		return terminal{}, result.Errorf(result.PreconditionFailed, "this shell or agent was opened by the desk").
			Hint("To go back there, end it.", "exit")
	}
	return terminal{os.Stdin, os.Stdout}, nil
}

// isShellsJob tells whether a shell with job control has started us. Anywhere else the kernel
// drops the signal of Ctrl-Z, and the desk would wait for good to be continued.
func isShellsJob() bool {
	session, _ := unix.Getsid(0)
	return syscall.Getpgrp() != session && !signal.Ignored(syscall.SIGTSTP)
}

// show runs the screen until the user or a signal ends it. The terminal is then as it was, and no child is left.
func show(t terminal, options ui.Options, noColor bool) (picked string, _ error) {
	ctx, stop := context.WithCancelCause(context.Background())
	var feeding sync.WaitGroup
	defer feeding.Wait()
	defer options.Runs.Stop()
	defer stop(nil)
	feeding.Go(func() { options.Feed.Run(ctx, options.Runner) })

	settings := []tea.ProgramOption{tea.WithInput(t.in), tea.WithOutput(t.out), tea.WithoutSignalHandler()}
	if noColor || os.Getenv("NO_COLOR") != "" {
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	model := ui.New(ctx, options)
	program := tea.NewProgram(model, settings...)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		for received := range signals {
			isTyped := slices.Contains([]os.Signal{syscall.SIGINT, syscall.SIGQUIT}, received)
			if !isTyped || !options.Runs.HandedOver.Load() {
				failure := result.Errorf(result.Interrupted, "the desk was ended by a signal").
					Hint("Open it again.", "git discern desk")
				failure.Exit = 128 + int(received.(syscall.Signal))
				stop(failure)
				program.Quit()
			}
		}
	}()
	_, err := program.Run()
	switch {
	case errors.Is(err, tea.ErrProgramPanic):
		// Bubble Tea has restored the terminal, and printed the stack.
		failure := result.Errorf(result.InternalError, "the desk crashed").
			Hint("This is a bug. Please report it, with the lines above.", "")
		failure.Exit = 70
		return "", failure
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	}
	return model.Picked, err
}
