package git

// A git that is killed leaves its lock files, and they do not say who made them. So each write that may
// take one keeps a note while it runs: a line that says which locks those are, and then git's own trace.
// The note is under a flock that git inherits, so a note that is free belongs to a run and a git that are
// both dead. Of the locks that it names, only those made while that git was at work are taken for its own.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	notesFolder   = "discern/git-writes"
	traceVariable = "GIT_TRACE2_EVENT"
	noteVersion   = 1

	// untraced is how long git may have gone on after the last line of its trace.
	untraced = 250 * time.Millisecond
	// restTime is how long a lock must lie untouched. It is the longest that git itself waits for one.
	restTime = time.Second
	// orphanTime is how long a git that has outlived its run is waited for.
	orphanTime = 5 * time.Second
)

// intent is the first line of a note.
type intent struct {
	Version int `json:"version"`
	gitDirs
	Locks lockSet `json:"locks"`
	// Began is by the file system's clock, which runs a little behind ours.
	Began time.Time `json:"began"`
}

// runNoted runs a write under a note. If it fails, it lists the locks that were in its way.
func (c Client) runNoted(cmd *exec.Cmd, locks *lockSet) (inTheWay []string, _ error) {
	if locks == nil {
		return nil, cmd.Run()
	}
	dirs, found := c.dirs()
	if !found {
		return nil, cmd.Run()
	}
	// If a git is still at work, its locks will say so.
	_ = clearKilled(dirs)
	// Without a note the write is as good, and only a kill is harder to mend.
	note, err := openNote(intent{Version: noteVersion, gitDirs: dirs, Locks: *locks})
	if err == nil {
		cmd.ExtraFiles = []*os.File{note}
		if !userTraces() {
			cmd.Env = append(cmd.Env, traceVariable+"="+note.Name(), traceVariable+"_BRIEF=false")
		}
	}
	err = cmd.Run()
	if note != nil {
		// A shell that stands in for git reports a signal as 128 and more.
		exit := cmd.ProcessState.ExitCode()
		killed := cmd.ProcessState != nil && (exit < 0 || exit > 128)
		closeNote(note, dirs, killed)
	}
	if err != nil {
		inTheWay = locks.present(dirs)
	}
	return inTheWay, err
}

// userTraces reports a trace that the user asked for, which goes first. One of ours comes down to us through hooks.
func userTraces() bool {
	target := os.Getenv(traceVariable)
	return target != "" && target != "0" && target != "false" && !strings.Contains(target, notesFolder)
}

// openNote returns the note open for reading, so that no hook can write to it by mistake.
func openNote(about intent) (*os.File, error) {
	folder := filepath.Join(about.Common, notesFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	path := filepath.Join(folder, fmt.Sprintf("%d-%x", os.Getpid(), rand.Uint32()))
	note, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if err := lockAndFill(note, about); err != nil {
		closeNote(note, about.gitDirs, false)
		return nil, err
	}
	return note, nil
}

func lockAndFill(note *os.File, about intent) error {
	if err := syscall.Flock(int(note.Fd()), syscall.LOCK_SH); err != nil {
		return err
	}
	info, err := note.Stat()
	if err != nil {
		return err
	}
	about.Began = info.ModTime()
	line, err := json.Marshal(about)
	if err != nil {
		return err
	}
	return os.WriteFile(note.Name(), append(line, '\n'), 0o666)
}

func closeNote(note *os.File, dirs gitDirs, killed bool) {
	if !killed {
		_ = os.Remove(note.Name())
	}
	_ = note.Close()
	if killed {
		_ = clearKilled(dirs)
	}
}

// ClearKilled removes the lock files that killed writes of ours have left in the repository. Every write does that
// first. It fails if a git that a killed run started is still at work in this checkout, after waiting a while.
func (c Client) ClearKilled() error {
	dirs, found := c.dirs()
	if !found {
		return nil
	}
	return clearKilled(dirs)
}

func clearKilled(dirs gitDirs) (stillRunning error) {
	folder := filepath.Join(dirs.Common, notesFolder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if pid := clearNote(filepath.Join(folder, entry.Name()), dirs); pid != 0 {
			stillRunning = fmt.Errorf("a git that a killed run started is still at work here, as process %d", pid)
		}
	}
	return stillRunning
}

// clearNote returns the process id of the note's git, if that has outlived its run and works in our checkout.
func clearNote(path string, ours gitDirs) (orphan int) {
	note, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return 0
	}
	defer note.Close()
	writer, _, _ := strings.Cut(filepath.Base(path), "-")
	writerID, _ := strconv.Atoi(writer)
	// The note is also held by another run that is clearing it, which takes restTime at most.
	patience := time.Now().Add(2 * restTime)
	for syscall.Flock(int(note.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		if isAlive(writerID) {
			return 0
		}
		about, trace := readNote(path)
		running := !trace.ended && isAlive(trace.pid)
		if running && about.Own != ours.Own {
			return 0
		}
		if running && time.Since(patience) > orphanTime {
			return trace.pid
		}
		if !running && time.Now().After(patience) {
			// A program that a hook left running holds it. If git tidied up, there is no more to learn from it.
			if trace.ended {
				_ = os.Remove(path)
			}
			return 0
		}
		time.Sleep(10 * time.Millisecond)
	}
	about, trace := readNote(path)
	switch info, err := note.Stat(); {
	case err != nil || about.Version > noteVersion:
	case about.Version == 0 && time.Since(info.ModTime()) < time.Minute:
		// Its writer may be just about to lock it.
	case about.Common != ours.Common:
		// It came along with a copy of the repository, and is about the original.
		_ = os.Remove(path)
	default:
		removeLocks(about, trace)
		_ = os.Remove(path)
	}
	return 0
}

func removeLocks(about intent, trace trace) {
	if trace.pid == 0 || trace.ended {
		return
	}
	until := trace.last
	if !trace.inHook {
		until = until.Add(untraced)
	}
	for _, path := range about.Locks.present(about.gitDirs) {
		before, err := os.Lstat(path)
		if err != nil || before.ModTime().Before(about.Began) || before.ModTime().After(until) {
			continue
		}
		// Another git may have taken it in that same moment, and will then soon give it up.
		time.Sleep(min(restTime, restTime-time.Since(before.ModTime())))
		if now, err := os.Lstat(path); err == nil && os.SameFile(before, now) && now.ModTime().Equal(before.ModTime()) {
			_ = os.Remove(path)
		}
	}
}

// trace is what git's trace2 events tell of the git that we started, leaving out those that it ran.
type trace struct {
	// pid is 0 if git never began.
	pid  int
	last time.Time
	// inHook is true if git was last waiting for a hook, and so took no lock after that.
	inHook bool
	// ended is true if git exited or caught a signal, and so removed its locks.
	ended bool
}

func readNote(path string) (about intent, found trace) {
	content, _ := os.ReadFile(path)
	first, events, _ := bytes.Cut(content, []byte("\n"))
	if json.Unmarshal(first, &about) != nil {
		return intent{}, trace{}
	}
	session := ""
	for line := range bytes.Lines(events) {
		var event struct {
			Name    string    `json:"event"`
			Session string    `json:"sid"`
			Time    time.Time `json:"time"`
			Child   string    `json:"child_class"`
		}
		if json.Unmarshal(line, &event) != nil || session != "" && event.Session != session {
			continue
		}
		session = event.Session
		// A session's id ends in the process id.
		pid, _ := strconv.ParseInt(session[strings.LastIndexByte(session, 'P')+1:], 16, 32)
		found = trace{
			pid: int(pid), last: event.Time, inHook: event.Name == "child_start" && event.Child == "hook",
			ended: found.ended || event.Name == "atexit" || event.Name == "signal",
		}
	}
	return about, found
}

func isAlive(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) != syscall.ESRCH }
