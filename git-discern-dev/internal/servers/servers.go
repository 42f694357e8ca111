// Package servers brings a checkout's dev servers up and down.
package servers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-dev/internal/logs"
	"git-discern/git-discern-dev/internal/port"
	"git-discern/git-discern-dev/internal/supervisor"
	"git-discern/lib/config"
	"git-discern/lib/dev"
	"git-discern/lib/identity"
	"git-discern/lib/installed"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const slugPortTaken result.Slug = "port_taken"

// Task is the checkout whose servers are meant.
type Task struct {
	Project  *project.Project
	Checkout project.Checkout
	ID       string
}

// Command is one of this verb's for the task, ready to paste anywhere.
func (t Task) Command(words ...string) string {
	return text.Command(slices.Concat([]string{"git", "discern", "dev"}, words, []string{t.ID})...)
}

// LogPath is the newer file of a server's log.
func (t Task) LogPath(name string) string { return logs.Path(dev.Dir(t.Checkout), name) }

// IsRunning goes by the server's lock.
func (t Task) IsRunning(name string) bool { return lock.Held(dev.LockPath(dev.Dir(t.Checkout), name)) }

// Lock keeps two runs from starting or stopping the task's servers at once.
func (t Task) Lock(ctx context.Context, progress func(string)) (*lock.Lock, error) {
	return lock.Take(ctx, dev.Dir(t.Checkout)+".lock", "dev", func(string) error {
		progress("waiting for another git discern dev in " + t.ID)
		return nil
	})
}

// Resolve replaces the tokens of a declared server.
func Resolve(declared config.Server, id identity.Identity, dir string) dev.Server {
	server := dev.Server{Name: declared.Name, Command: shell.ExpandDir(id.Expand(declared.Run), dir)}
	// The config has refused any other port than a number, or none.
	server.Port, _ = strconv.Atoi(id.Expand(declared.Port))
	if server.Port != 0 {
		server.URL = "http://localhost:" + strconv.Itoa(server.Port)
	}
	return server
}

// Start runs a server that is not running, unless its port is taken.
func (t Task) Start(server dev.Server, env []string) error {
	if server.Port != 0 && port.IsTaken(server.Port) {
		return t.portTaken(server)
	}
	server.StartedAt = time.Now().UTC().Truncate(time.Second)
	// Python holds its output back when that goes to a pipe. The user's own value comes later, and wins.
	return supervisor.Start(t.Checkout, server, append([]string{"PYTHONUNBUFFERED=1"}, env...))
}

// Stop ends a server's processes.
func (t Task) Stop(name string) error {
	if err := supervisor.Stop(t.Checkout, name); err != nil {
		return result.Errorf(result.ApplyFailed, "cannot stop %s: %w", name, err).
			Hint("Find the process that still holds its lock, and end it.",
				text.Command("lsof", dev.LockPath(dev.Dir(t.Checkout), name)))
	}
	return nil
}

func (t Task) portTaken(server dev.Server) error {
	taken := fmt.Sprintf("%s needs port %d, which is held by", server.Name, server.Port)
	checkouts, _ := t.Project.Checkouts()
	for _, checkout := range checkouts {
		for _, running := range dev.Running(checkout) {
			if running.Port == server.Port {
				other := Task{ID: task.ID(t.Project, checkout)}
				return result.Errorf(slugPortTaken, "%s the server %s of %s", taken, running.Name, other.ID).
					Hint("If you can do without that one, stop it.", other.Command("stop", "--server", running.Name))
			}
		}
	}
	holder := port.Holder(server.Port)
	if holder == nil {
		return result.Errorf(slugPortTaken, "%s another user's process, or a container", taken).
			Hint("See which.", "sudo lsof -nP -sTCP:LISTEN -iTCP:"+strconv.Itoa(server.Port))
	}
	return result.Errorf(slugPortTaken, "%s process %d: %.200s", taken, holder.PID, holder.Command).
		Hint("See what that is. Once it has ended, run the command again.", "ps -f -p "+strconv.Itoa(holder.PID))
}

const (
	pollInterval = 25 * time.Millisecond
	// settling is how long a process without a port must live, to count as started.
	settling = time.Second
)

// Await returns once a server accepts connections. Its time counts from since, and a timeout of 0 is no limit.
func (t Task) Await(ctx context.Context, server dev.Server, since time.Time, timeout time.Duration) error {
	for {
		waited := time.Since(since)
		switch {
		case !t.IsRunning(server.Name):
			return t.exitedError(server)
		case server.Port == 0 && waited >= settling, server.Port != 0 && port.IsOpen(server.Port):
			return nil
		case server.Port != 0 && timeout != 0 && waited >= timeout:
			return t.timeoutError(server, timeout)
		}
		select {
		case <-ctx.Done():
			return result.Errorf(result.Interrupted,
				"interrupted while %s was starting; it goes on in the background", server.Name).
				Hint("To end it:", t.Command("stop"))
		case <-time.After(pollInterval):
		}
	}
}

// Ending says how a server ended that does not run.
func (t Task) Ending(name string) string {
	if ended, _ := dev.Format.Read(dev.RecordPath(dev.Dir(t.Checkout), name)); ended != nil && ended.Exit != "" {
		return ended.Exit
	}
	return "a kill"
}

// SetupHints name the likely cause of a server's failure, if the worktree was never set up or its installs are behind.
func (t Task) SetupHints(c *config.Config) []result.Hint {
	isBehind := func(install config.Install) bool {
		state, err := installed.Inspect(t.Checkout, install)
		return err == nil && !state.Current
	}
	hint := result.Hint{ID: "worktree-setup", Command: text.Command("git", "discern", "worktree", "setup", t.ID)}
	switch {
	case t.Checkout.Main || !verb.Installed("worktree"):
		return nil
	case !task.IsReady(t.Checkout):
		hint.Text = "This worktree is not set up. Do that first."
	case slices.ContainsFunc(c.Worktree.Installs, isBehind):
		hint.Text = "Its dependencies are not those that its files call for. Install them first."
	default:
		return nil
	}
	return []result.Hint{hint}
}

func (t Task) exitedError(server dev.Server) error {
	failure := result.Errorf(result.ApplyFailed, "%s ended at once, with %s: %s",
		server.Name, t.Ending(server.Name), server.Command)
	return t.withOutput(failure, server).Hint("When the cause is mended, start it again.", t.Command())
}

func (t Task) timeoutError(server dev.Server, timeout time.Duration) error {
	failure := result.Errorf(result.ApplyFailed, "%s is running, but has not opened port %d in %s",
		server.Name, server.Port, text.Seconds(timeout.Seconds()))
	return t.withOutput(failure, server).
		Hint("If it took another port, pass it ours under [dev."+server.Name+"], as with --port @port@, "+
			"and restart it.", t.Command("restart")).
		Hint("If it is only slow, watch it. A longer timeout goes in the same table.", t.Command("logs", "--follow"))
}

func (t Task) withOutput(failure *result.Error, server dev.Server) *result.Error {
	const shownLines = 40
	// The failure is worth telling without its output too.
	lines, _ := logs.Tail(t.LogPath(server.Name), shownLines)
	failure.Diagnostics = []result.Diagnostic{{
		Tool: server.Name, Severity: "error", Message: failure.Message, OutputPath: t.LogPath(server.Name),
		ReproduceCmd: text.Command("git", "discern", "worktree", "exec", t.ID, "--", "sh", "-c", server.Command),
		Output:       strings.ToValidUTF8(strings.Join(lines, "\n"), "\ufffd"),
	}}
	return failure
}
