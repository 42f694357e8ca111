package ui

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"git-discern/git-discern-desk/internal/action"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// Runs are the commands that the user has asked for.
type Runs struct {
	// All are oldest first.
	All []*verbs.Run
	// HandedOver is true while another program has the terminal, and so is the one that Ctrl-C means.
	HandedOver atomic.Bool

	runner  verbs.Runner
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup
}

// NewRuns has none yet.
func NewRuns(runner verbs.Runner) *Runs {
	ctx, stop := context.WithCancel(context.Background())
	return &Runs{runner: runner, ctx: ctx, stop: stop}
}

// Stop asks those under way to end, and waits until they have tidied up.
func (r *Runs) Stop() {
	r.stop()
	r.working.Wait()
}

// endedMsg has the answer of a run, and what is left of its step.
type endedMsg struct {
	run    *verbs.Run
	answer verbs.Answer
	rest   action.Background
}

// start runs the step's first command.
func (r *Runs) start(step action.Background) tea.Cmd {
	command := step.Commands[0]
	run := &verbs.Run{Title: step.Title, Line: command.String(), Command: command, Task: step.Task, Started: time.Now()}
	r.All, step.Commands = append(r.All, run), step.Commands[1:]
	ended := make(chan tea.Msg, 1)
	// A tea.Cmd may never be run, if the program ends first. Stop would then wait for good.
	r.working.Go(func() { ended <- endedMsg{run, r.runner.Do(r.ctx, command, &run.Log), step} })
	return func() tea.Msg { return <-ended }
}

func (r *Runs) handOver(step action.Foreground) tea.Cmd {
	run := &verbs.Run{Title: step.Title, Line: step.Hint(r.runner.Dir).Command, Started: time.Now()}
	r.All = append(r.All, run)
	cmd := exec.Command(step.Argv[0], step.Argv[1:]...)
	cmd.Dir, cmd.Env = step.Dir, append(project.Environ(), verbs.SessionVariable+"=1")
	return tea.Exec(&handover{cmd, run.Line, step.Pause, &r.HandedOver}, func(err error) tea.Msg {
		if cmd.ProcessState == nil {
			return endedMsg{run: run, answer: verbs.Failure(err)}
		}
		var answer verbs.Answer
		// Only advice is judged by its status. A shell ends with that of whatever it last ran.
		answer.OK, answer.Message = err == nil || !step.Pause, "It ended with "+cmd.ProcessState.String()+"."
		return endedMsg{run: run, answer: answer}
	})
}

// handover is a tea.ExecCommand.
type handover struct {
	cmd    *exec.Cmd
	line   string
	pause  bool
	active *atomic.Bool
}

func (h *handover) SetStdin(in io.Reader)   { h.cmd.Stdin = in }
func (h *handover) SetStdout(out io.Writer) { h.cmd.Stdout = out }
func (h *handover) SetStderr(out io.Writer) { h.cmd.Stderr = out }

func (h *handover) Run() error {
	h.active.Store(true)
	defer h.active.Store(false)
	fmt.Fprintf(h.cmd.Stdout, "\nThe desk is back when this ends: %s\n", text.Printable(h.line))
	started := time.Now()
	err := h.cmd.Run()
	// What ends this soon has refused, or has printed too little to need a pager. Nobody has read it yet.
	if h.pause || time.Since(started) < time.Second {
		fmt.Fprint(h.cmd.Stdout, "\nPress Enter to go back to the desk.")
		_, _ = bufio.NewReader(h.cmd.Stdin).ReadString('\n')
	}
	return err
}

func (r *Runs) underWay() []*verbs.Run {
	return slices.DeleteFunc(slices.Clone(r.All), func(run *verbs.Run) bool {
		return run.Answer != nil || run.Command == nil
	})
}

func (r *Runs) isAtWorkOn(t *fleet.Task) bool {
	return slices.ContainsFunc(r.All, func(run *verbs.Run) bool { return run.Answer == nil && run.Task == t.Key })
}

// latest are the newest first.
func (r *Runs) latest() []*verbs.Run {
	runs := slices.Clone(r.All)
	slices.Reverse(runs)
	return runs
}
