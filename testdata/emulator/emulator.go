// Package emulator runs a program on a pseudo-terminal, and shows its screen as a person would see it.
package emulator

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience is how long anything is waited for.
const patience = time.Minute

// Terminal has one program on it.
type Terminal struct {
	cmd *exec.Cmd
	// The program has the device, and we have its other end.
	device, end *os.File
	settings    term.State

	lock    sync.Mutex
	screen  *vt.Emulator
	output  bytes.Buffer
	changed chan struct{}
}

// Start runs the program in a session of its own.
func Start(cmd *exec.Cmd, columns, rows int) (*Terminal, error) {
	end, device, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &Terminal{cmd: cmd, device: device, end: end, screen: vt.NewEmulator(columns, rows)}
	t.changed = make(chan struct{}, 1)
	settings, err := term.GetState(int(device.Fd()))
	if err != nil {
		return nil, err
	}
	t.settings = *settings
	cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := t.Resize(columns, rows); err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(t, end) }()
	// These are the terminal's answers to the program's queries.
	go func() { _, _ = io.Copy(end, t.screen) }()
	return t, cmd.Start()
}

// Write takes what the program prints.
func (t *Terminal) Write(chunk []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	select {
	case t.changed <- struct{}{}:
	default:
	}
	t.output.Write(chunk)
	return t.screen.Write(chunk)
}

// Text is what the screen shows now.
func (t *Terminal) Text() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.screen.String()
}

// Output is every byte that the program has printed.
func (t *Terminal) Output() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.output.String()
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.end.WriteString(keys)
	return err
}

// Resize also signals the program.
func (t *Terminal) Resize(columns, rows int) error {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.screen.Resize(columns, rows)
	return pty.Setsize(t.end, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Await returns the screen as soon as it matches the pattern, or with shown false as soon as it does not.
func (t *Terminal) Await(pattern *regexp.Regexp, shown bool) (string, error) {
	for timeout := time.After(patience); ; {
		text := t.Text()
		if pattern.MatchString(text) == shown {
			return text, nil
		}
		select {
		case <-t.changed:
		case <-timeout:
			return "", fmt.Errorf("the screen never came to match %q = %v:\n%s", pattern, shown, text)
		}
	}
}

// lastWords follow the program's own through the terminal, and show nothing.
const lastWords = "\x1b]2;the program has ended\a"

// Wait returns the program's exit code. It fails if the program has left the terminal unfit for a shell.
func (t *Terminal) Wait() (int, error) {
	defer time.AfterFunc(patience, func() { _ = t.cmd.Process.Kill() }).Stop()
	_ = t.cmd.Wait()
	if _, err := t.device.WriteString(lastWords); err != nil {
		return 0, err
	}
	for !bytes.Contains([]byte(t.Output()), []byte(lastWords)) {
		<-t.changed
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	settings, err := term.GetState(int(t.device.Fd()))
	if err == nil && (*settings != t.settings || t.screen.IsAltScreen() || t.screen.CursorHidden()) {
		err = errors.New("the terminal was not restored")
	}
	return t.cmd.ProcessState.ExitCode(), err
}

// Close ends the program, if it still runs.
func (t *Terminal) Close() {
	_ = syscall.Kill(-t.cmd.Process.Pid, syscall.SIGKILL)
	t.device.Close()
	t.end.Close()
}

// PID is the program's process id.
func (t *Terminal) PID() int { return t.cmd.Process.Pid }
