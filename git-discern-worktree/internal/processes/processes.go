// Package processes finds the processes whose working directory is in a folder, and ends them.
package processes

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/text"
)

// Process is one that stands in a folder.
type Process struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	// Spared is true for a shell at a terminal, and for what holds one, such as tmux. End leaves these alone.
	Spared bool `json:"spared,omitempty"`
}

// List names processes in a line.
func List(processes []Process) string {
	var names []string
	for _, process := range processes {
		names = append(names, strconv.Itoa(process.PID)+" ("+process.Command+")")
	}
	return text.List(names, 10)
}

// Endable are those that are not spared.
func Endable(processes []Process) []Process {
	return slices.DeleteFunc(slices.Clone(processes), func(process Process) bool { return process.Spared })
}

// entry is what the system tells of a process.
type entry struct {
	parent, group int
	words         []string
	// dir is empty if we may not know it, as for another user's process.
	dir                    string
	hasTerminal, readsPipe bool
}

// Table has the living processes of one moment, by pid.
type Table map[int]entry

// Scan looks at every process.
func Scan() (Table, error) {
	if _, err := os.Readlink("/proc/self/cwd"); err == nil {
		return scanProc()
	}
	return scanWithTools()
}

// In lists the processes that stand in a folder or below it, except those that belong to this command.
func (t Table) In(folder string) []Process { return t.in(folder, os.Getpid()) }

func (t Table) in(folder string, self int) (found []Process) {
	ours, spared := map[int]bool{}, map[int]bool{}
	t.markLineage(self, ours)
	for pid, e := range t {
		if e.isPrompt() {
			t.markLineage(pid, spared)
		}
	}
	for pid, e := range t {
		// A script's background jobs share our group too, but they read /dev/null.
		inOurPipeline := e.group == t[self].group && e.readsPipe
		if e.dir != "" && project.Within(folder, e.dir) && !ours[pid] && !inOurPipeline {
			found = append(found, Process{pid, e.command(), spared[pid]})
		}
	}
	slices.SortFunc(found, func(a, b Process) int { return a.PID - b.PID })
	return found
}

// markLineage marks a process and its ancestors.
func (t Table) markLineage(pid int, marked map[int]bool) {
	for ; pid > 0 && !marked[pid]; pid = t[pid].parent {
		marked[pid] = true
	}
}

var shells = strings.Fields("sh ash bash dash zsh fish ksh mksh csh tcsh nu pwsh elvish xonsh")

// isPrompt tells a shell that someone types at from one that runs a script. In doubt it says yes.
func (e entry) isPrompt() bool {
	if !e.hasTerminal || len(e.words) == 0 {
		return false
	}
	// A login shell has a dash before its name.
	name, args := strings.TrimPrefix(filepath.Base(e.words[0]), "-"), e.words[1:]
	runsScript := len(args) > 0 && (args[0] == "-c" || !strings.HasPrefix(args[0], "-"))
	return slices.Contains(shells, name) && !runsScript
}

func (e entry) command() string {
	const longest = 100
	command := []rune(strings.Join(strings.Fields(strings.Join(e.words, " ")), " "))
	if len(command) > longest {
		return string(command[:longest]) + "..."
	}
	return string(command)
}

// grace is how long a process has to end after each signal.
const grace = 2 * time.Second

// End asks the processes in a folder to end, kills those that do not, and returns those that are still there.
// Each signal follows a new look, so it reaches the children made meanwhile, and no pid that has changed hands.
func End(folder string) (left []Process, _ error) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		signalled := map[int]bool{}
		for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			table, err := Scan()
			if err != nil {
				return nil, err
			}
			left = table.In(folder)
			if len(Endable(left)) == 0 {
				return left, nil
			}
			for _, process := range Endable(left) {
				if !signalled[process.PID] {
					// One that we may not signal stays in the list.
					_ = syscall.Kill(process.PID, signal)
					signalled[process.PID] = true
				}
			}
		}
	}
	return left, nil
}
