package landing

import (
	"strconv"
	"strings"
	"time"

	"git-discern/lib/text"
)

// The states of a task in a batch.
const (
	TaskWaiting = "waiting"
	// TaskTesting is in the commit that the gate is running on.
	TaskTesting = "testing"
	TaskLanded  = "landed"
	// TaskSetBack is at fault, and its entry in the queue says why.
	TaskSetBack = "set_back"
	// TaskLeft is not at fault, and stays in the queue as it was.
	TaskLeft = "left"
)

// Batch is how far a run has got with its tasks, be that one or many. It is only shown: recovery needs none of it.
type Batch struct {
	StartedAt time.Time   `json:"started_at"`
	Tasks     []BatchTask `json:"tasks"`
	// Strategy is set if the run was given one by its flag.
	Strategy string `json:"strategy,omitempty"`
	// GateRuns counts the one under way too.
	GateRuns int `json:"gate_runs"`
	// GateDir is the git directory of the temporary worktree while the gate runs in one.
	GateDir string `json:"gate_dir,omitempty"`
}

// BatchTask is a task of a batch.
type BatchTask struct {
	Effort string `json:"effort"`
	GitDir string `json:"git_dir"`
	State  string `json:"state"`
}

// String is one line, such as "16 tasks: 8 landed, 4 in gate run 3, 4 waiting".
func (b *Batch) String() string {
	counts := map[string]int{}
	for _, task := range b.Tasks {
		counts[task.State]++
	}
	var parts []string
	for _, state := range []struct{ name, words string }{
		{TaskLanded, "landed"}, {TaskSetBack, "set back"}, {TaskLeft, "left"},
		{TaskTesting, "in gate run " + strconv.Itoa(b.GateRuns)}, {TaskWaiting, "waiting"},
	} {
		if n := counts[state.name]; n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+state.words)
		}
	}
	return text.Count(len(b.Tasks), "task") + ": " + strings.Join(parts, ", ")
}
