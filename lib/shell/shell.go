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
	groupEnded := make(chan struct{})
	undisturbed := context.AfterFunc(ctx, func() {
		EndGroup(cmd.Process.Pid)
		close(groupEnded)
	})
	if err := cmd.Wait(); undisturbed() {
		return err
	}
	<-groupEnded
	return context.Cause(ctx)
}

// EndGroup asks every process of a group to end, and kills those that do not.
func EndGroup(group int) {
	err := syscall.Kill(-group, syscall.SIGTERM)
	for deadline := time.Now().Add(grace); err == nil && time.Now().Before(deadline) && !onlyZombies(group); err = syscall.Kill(-group, 0) {
		time.Sleep(10 * time.Millisecond)
	}
	if err == nil {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

// onlyZombies reports a group that has ended but for its orphans, which the first
// process of a container may never reap. Without /proc it cannot tell.
func onlyZombies(group int) (found bool) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		stat, _ := os.ReadFile(process + "/stat")
		// After the name in parentheses come the state, the parent and the group.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 2 && fields[2] == strconv.Itoa(group) {
			if found = fields[0] == "Z"; !found {
				return false
			}
		}
	}
	return found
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
