package fleet

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// Kind says what a row stands for.
type Kind int

// A Completed task has landed, and has neither a worktree nor a branch any more.
const (
	Worktree Kind = iota
	Main
	Parked
	Completed
)

// Task is a row of the desk. The fields with tags are those of a row of status.
type Task struct {
	Kind Kind `json:"-"`
	// Key stays the same from one snapshot to the next, and Operand names the task to a verb.
	Key, Operand string `json:"-"`
	// Queued is the task's entry in the landing queue. Its Position is 0 if there is none.
	Queued landing.Entry `json:"-"`
	// Depth counts the parents that the task is listed under.
	Depth int `json:"-"`
	// Head is the commit that is checked out, parked or landed.
	Head string `json:"head"`

	ID           string        `json:"id"`
	Path         string        `json:"path"`
	Branch       string        `json:"branch"`
	IsMain       bool          `json:"is_main"`
	Summary      task.Summary  `json:"task"`
	State        string        `json:"state"`
	Group        string        `json:"group"`
	Action       result.Action `json:"action"`
	Registration struct {
		Head string `json:"head"`
	} `json:"registration"`
	Filesystem struct {
		State string `json:"state"`
	} `json:"filesystem"`

	ChangedFiles int       `json:"changed_files"`
	ChangesID    string    `json:"changes_id"`
	Ahead        Count     `json:"ahead"`
	Behind       Count     `json:"behind"`
	Conflicts    int       `json:"conflicts"`
	ContainedIn  string    `json:"contained_in"`
	Untrusted    bool      `json:"untrusted"`
	LastActivity time.Time `json:"last_activity"`
	ParkedAt     time.Time `json:"parked_at"`

	// Consent is empty unless the task can land.
	Consent          string           `json:"landing"`
	Proof            proof.Inspection `json:"gate_proof"`
	ProvenAt         time.Time        `json:"proven_at"`
	FailedChecks     []string         `json:"failed_checks"`
	UnmetCheckpoints []Checkpoint     `json:"unmet_checkpoints"`
	Authority        struct {
		Source string `json:"source"`
	} `json:"landing_authority"`
	TrialMerge struct {
		Conflicts []string `json:"conflicts"`
	} `json:"trial_merge"`

	Running     *Running     `json:"running"`
	Parent      *Parent      `json:"parent"`
	PullRequest *PullRequest `json:"pull_request"`
	Servers     []Server     `json:"dev_servers"`
	// Collisions are the other tasks that change some of the same files.
	Collisions []Collision `json:"-"`
}

// Count is a number of commits, in digits, or "unknown".
type Count string

// UnmarshalJSON takes a number or a string.
func (c *Count) UnmarshalJSON(value []byte) error {
	*c = Count(strings.Trim(string(value), `"`))
	return nil
}

// Checkpoint is a question that the task has answered with no.
type Checkpoint struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Why      string `json:"why"`
}

func (c Checkpoint) String() string { return c.ID + ": " + c.Question + "\nNot met, because: " + c.Why }

// Running is a verb at work in a task.
type Running struct {
	Verb      string    `json:"verb"`
	Started   time.Time `json:"started"`
	TypicalMS int64     `json:"typical_duration_ms"`
}

// Parent is the task that another is built on, with that one's own counts against it.
type Parent struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	State  string `json:"state"`
	Ahead  Count  `json:"ahead"`
	Behind Count  `json:"behind"`
}

// PullRequest is what the forge last said.
type PullRequest struct {
	Number    int       `json:"number"`
	URL       string    `json:"url"`
	State     string    `json:"state"`
	Draft     bool      `json:"draft"`
	Review    string    `json:"review"`
	Checks    string    `json:"checks"`
	CheckedAt time.Time `json:"checked_at"`
}

// Server is a dev server that runs.
type Server struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// Collision is another task, and the number of files that both change.
type Collision struct {
	With  *Task
	Files int
}

// Title is how the desk names the task.
func (t *Task) Title() string {
	switch {
	case t.Kind == Main:
		return cmp.Or(t.Branch, "main checkout")
	case t.Summary.TitleSource == "recorded" || t.Path == "":
		return cmp.Or(t.Summary.Title, t.ID)
	}
	// An id has lost every letter that is not ASCII.
	return filepath.Base(t.Path)
}

// HasFolder reports a checkout in which something can be run.
func (t *Task) HasFolder() bool { return t.Filesystem.State == "directory" }

// Busy reports a task on which a command is at work. One that waits in a landing has no Running of its own.
func (t *Task) Busy() bool { return t.Group == Working && t.State != "editing" }

// Proven reports a Proof that holds.
func (t *Task) Proven() bool { return t.Proof.Status == proof.Honored }

// ProofSummary is empty if there is no Proof.
func (t *Task) ProofSummary() proof.Summary { return *cmp.Or(t.Proof.Proof, &proof.Summary{}) }

// Drift counts commits against the task's parent while that is open, and else against the trunk.
func (t *Task) Drift() (ahead, behind Count) {
	if t.Parent != nil && t.Parent.State == "open" {
		return t.Parent.Ahead, t.Parent.Behind
	}
	return t.Ahead, t.Behind
}
