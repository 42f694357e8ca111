// Package supervisor starts and ends the processes of one server.
//
// Each server gets a session of its own. Its leader is this executable again, which caps
// the log and notes the exit, and lives exactly as long as the server does.
package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"git-discern/git-discern-dev/internal/logs"
	"git-discern/lib/dev"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/shell"
)

// Command is the first argument by which this executable becomes a supervisor.
const Command = "--supervise"

// inheritedLock is the descriptor of the first of exec.Cmd's ExtraFiles.
const inheritedLock = 3

// leaderLock is held by the supervisor alone. It proves that the recorded pid is still that process.
func leaderLock(dir, name string) string { return filepath.Join(dir, name+".leader") }

// Start runs a server in the background. The caller has seen that it does not run, and keeps other starts off.
func Start(checkout project.Checkout, server dev.Server, env []string) error {
	dir := dev.Dir(checkout)
	if err := server.Write(dir); err != nil {
		return err
	}
	if err := logs.Clear(logs.Path(dir, server.Name)); err != nil {
		return err
	}
	// The lock is taken here and handed down, so that there is no moment at which the server seems dead.
	alive, err := os.OpenFile(dev.LockPath(dir, server.Name), os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer alive.Close()
	if err := syscall.Flock(int(alive.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, Command, checkout.Path, dir, server.Name)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = "/", env, []*os.File{alive}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	// One that ends while we still run must not linger as a zombie.
	go func() { _ = cmd.Wait() }()
	return nil
}

// Run is the supervisor of the server whose record is in dir, for the checkout at root.
func Run(root, dir, name string) error {
	// A stop signals the whole session, and the server's last words belong in the log.
	// Unlike an ignored signal, a caught one is back to normal in the server.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	leading, err := lock.Take(context.Background(), leaderLock(dir, name), name, func(string) error { return nil })
	if err != nil {
		return err
	}
	defer leading.Release()
	server, err := dev.Format.Read(dev.RecordPath(dir, name))
	if server == nil {
		return err
	}
	server.Session = os.Getpid()
	if err := server.Write(dir); err != nil {
		return err
	}
	// The command may end at once when asked, and leave a child that has yet to be killed.
	var ending sync.Mutex
	defer ending.Lock()
	go endWith(root, dev.RecordPath(dir, name), &ending)
	server.Exit = "exit status 0"
	if err := serve(server.Command, root, logs.Path(dir, name)); err != nil {
		server.Exit = err.Error()
	}
	if _, err := os.Stat(dir); err != nil {
		// The worktree has gone, and its git directory must not come back.
		return nil
	}
	return server.Write(dir)
}

func serve(command, root, log string) error {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.ExtraFiles = root, []*os.File{os.NewFile(inheritedLock, "lock")}
	// Many watchers quit at the end of their input, so they get a pipe that stays open.
	if _, err := cmd.StdinPipe(); err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	logs.Capture(log, output)
	return cmd.Wait()
}

// endWith ends the session once its checkout is gone, as after a plain `git worktree remove`.
// It holds ending meanwhile.
func endWith(root, recordPath string, ending *sync.Mutex) {
	isGone := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, os.ErrNotExist)
	}
	for range time.Tick(time.Second) {
		if isGone(filepath.Join(root, ".git")) || isGone(recordPath) {
			ending.Lock()
			shell.EndGroup(os.Getpid())
			ending.Unlock()
		}
	}
}

// Stop ends every process of a server's session.
func Stop(checkout project.Checkout, name string) error {
	dir := dev.Dir(checkout)
	// A server that was started a moment ago has yet to record its session.
	deadline := time.Now().Add(5 * time.Second)
	for ; lock.Held(dev.LockPath(dir, name)); time.Sleep(10 * time.Millisecond) {
		server, err := dev.Format.Read(dev.RecordPath(dir, name))
		if err != nil {
			return err
		}
		if server != nil && isOurs(dir, server) {
			shell.EndGroup(server.Session)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("a process of %s has left its session, and is out of our reach", name)
		}
	}
	return nil
}

// isOurs tells the server's session from a stranger's that has got the same number since.
// With the supervisor dead, any process that has its pid is such a stranger.
func isOurs(dir string, server *dev.Server) bool {
	if server.Session <= 1 {
		return false
	}
	return lock.Held(leaderLock(dir, server.Name)) || !isAlive(server.Session)
}
