// Package waiting lets an accept that waits for its turn hand its tasks to the one that gets the turn first.
//
// The waiting run posts a ticket for each task, and holds a lock beside it. So its consent lasts exactly as
// long as it lives: after Ctrl-C or a kill, the ticket counts for nothing.
package waiting

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
)

// Ticket is the tasks of one waiting run.
type Ticket struct {
	Version int    `json:"version"`
	Manner  Manner `json:"manner"`
	Tasks   []Task `json:"tasks"`

	path string
	held *lock.Lock
}

// Manner is how a run was told to land its tasks, by the flags of these names.
type Manner struct {
	Strategy      string `json:"strategy,omitempty"`
	Message       string `json:"message,omitempty"`
	StopProcesses bool   `json:"stop_processes,omitempty"`
}

// Task is a submission that may land.
type Task struct {
	GitDir  string `json:"git_dir"`
	Head    string `json:"head"`
	SaidYes bool   `json:"said_yes,omitempty"`
	// Variances are the unmet checkpoints that the owner has waived.
	Variances []string `json:"variances,omitempty"`
	// Answer is nil until another run has decided on the task.
	Answer *Answer `json:"answer,omitempty"`
}

// Answer has either Landed or Unlanded, and beside them what their JSON leaves out.
type Answer struct {
	Landed      *outcome.Landed     `json:"landed,omitempty"`
	Unlanded    *outcome.Unlanded   `json:"unlanded,omitempty"`
	Message     string              `json:"message,omitempty"`
	Hints       []result.Hint       `json:"hints,omitempty"`
	Diagnostics []result.Diagnostic `json:"diagnostics,omitempty"`
}

const format record.Format[Ticket] = 1

func folder(p *project.Project) string { return filepath.Join(p.StateDir(), "waiting") }

func (t *Ticket) lockPath() string { return strings.TrimSuffix(t.path, ".json") + ".held" }

// Post makes the ticket known. Its name sorts by the time of posting.
func (t *Ticket) Post(p *project.Project) (err error) {
	t.Version = format.Version()
	t.path = filepath.Join(folder(p), fmt.Sprintf("%020d-%08x.json", time.Now().UnixNano(), rand.Uint32()))
	// The lock comes first, or the ticket could be cleared as a dead run's.
	if t.held, err = lock.Try(t.lockPath(), "accept"); err != nil {
		return err
	}
	return t.Save()
}

// Save is for the holder of the turn, once it has filled in answers.
func (t *Ticket) Save() error { return format.Write(t.path, *t) }

// Withdraw ends a posted ticket, and returns its tasks as they then were.
func (t *Ticket) Withdraw() []Task {
	stored, _ := format.Read(t.path)
	t.held.Release()
	t.remove()
	if stored == nil {
		return nil
	}
	return stored.Tasks
}

// Holds reports whether the ticket's run still waits.
func (t *Ticket) Holds() bool { return lock.Held(t.lockPath()) }

// A ticket that stays behind has no lock held, and so does no harm.
func (t *Ticket) remove() {
	_ = os.Remove(t.path)
	_ = os.Remove(t.lockPath())
}

// List has the tickets of the runs that wait, oldest first, and clears the others. A run whose ticket
// cannot be read just lands in its own turn.
func List(p *project.Project) (live []*Ticket) {
	paths, tickets, _ := format.ReadAll(folder(p))
	for i, ticket := range tickets {
		ticket.path = paths[i]
		if ticket.Holds() {
			live = append(live, ticket)
		} else {
			ticket.remove()
		}
	}
	return live
}
