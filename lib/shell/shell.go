// Package shell runs a project's own commands.
package shell

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// grace is how long a command has to end before it is killed.
	grace    = 2 * time.Second
	tailSize = 64 << 10
)

// Command is a script for `sh -c`.
type Command struct {
	Script, Dir string
	Env         []string
	// Output takes stdout and stderr. It is a file, so that a child which is left
	// holding it open cannot keep us waiting.
	Output *os.File
	// Started, if set, is told the command's process group.
	Started func(group int)
}

// Run waits for the command. If ctx ends first, so does the command's whole
// process group, and the error is the context's cause.
func (c Command) Run(ctx context.Context) error {
	if c.Dir == "" {
		return errors.New("a command needs a folder to run in")
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	cmd := exec.Command("/bin/sh", "-c", c.Script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, slices.Concat(c.Env, []string{"PWD=" + c.Dir}), c.Output, c.Output
	// In a session of its own, a command that asks the terminal for a password fails instead of hanging.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	if c.Started != nil {
		c.Started(cmd.Process.Pid)
	}
	var err error
	exited := make(chan struct{})
	go func() {
		err = cmd.Wait()
		close(exited)
	}()
	select {
	case <-exited:
		return err
	case <-ctx.Done():
	}
	// After Ctrl-Z we wake to a deadline that has passed, and a command that ended in time.
	select {
	case <-exited:
		return err
	case <-time.After(50 * time.Millisecond):
	}
	EndGroup(cmd.Process.Pid)
	<-exited
	return context.Cause(ctx)
}

// EndGroup asks every process of a command to end, and kills those that do not.
func EndGroup(leader int) {
	signal := func(signal syscall.Signal) (reached bool) {
		for _, group := range liveGroups(leader) {
			reached = syscall.Kill(-group, signal) == nil || reached
		}
		return reached
	}
	alive := signal(syscall.SIGTERM)
	for deadline := time.Now().Add(grace); alive && time.Now().Before(deadline); alive = signal(0) {
		time.Sleep(10 * time.Millisecond)
	}
	if alive {
		signal(syscall.SIGKILL)
	}
}

// liveGroups lists the process groups of a session, since programs such as timeout make their own.
// It leaves out zombies, which the first process of a container may never reap.
func liveGroups(session int) (groups []int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	if len(processes) == 0 {
		return []int{session}
	}
	for _, process := range processes {
		stat, _ := os.ReadFile(process + "/stat")
		// After the name in parentheses come the state, the parent, the group and the session.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 3 && fields[3] == strconv.Itoa(session) && fields[0] != "Z" {
			if group, _ := strconv.Atoi(fields[2]); group > 1 && !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Tail is the end of an output file, at most 64 KiB of it, as valid text.
func Tail(output *os.File) (tail string, truncated bool) {
	info, err := output.Stat()
	if err != nil {
		return "", false
	}
	start := max(0, info.Size()-tailSize)
	content, _ := io.ReadAll(io.NewSectionReader(output, start, tailSize))
	return strings.ToValidUTF8(string(content), "\ufffd"), start > 0
}
