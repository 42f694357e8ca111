// Package outcome is what a run did with each task, in the shape of its JSON.
package outcome

import (
	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// Outcome lists the tasks in the order in which they were decided.
type Outcome struct {
	Trunk  string   `json:"trunk"`
	Landed []Landed `json:"landed"`
	// SetBack are at fault, and wait in the queue. Left are not, and stay there as they were.
	SetBack  []Unlanded `json:"set_back,omitempty"`
	Left     []Unlanded `json:"left,omitempty"`
	GateRuns int        `json:"gate_runs"`
	TrunkRed bool       `json:"trunk_red,omitempty"`
}

// Landed is a task that is on the trunk.
type Landed struct {
	Effort string `json:"effort"`
	Branch string `json:"branch"`
	// Head is what the task submitted, Commit what that became, and Strategy how.
	Head     string `json:"head"`
	Commit   string `json:"commit"`
	Strategy string `json:"strategy,omitempty"`
	// ProvenTip is the commit that passed the gate. It is empty after an emergency.
	ProvenTip string `json:"proven_tip,omitempty"`
	// Parents are the unlanded tasks whose commits it brought along.
	Parents         []string        `json:"parents,omitempty"`
	Consent         logbook.Consent `json:"consent,omitzero"`
	WorktreeRemoved bool            `json:"worktree_removed"`
	BranchDeleted   bool            `json:"branch_deleted"`

	// Hints are what is left for the user to do.
	Hints []result.Hint `json:"-"`
}

// Unlanded is a task that is not.
type Unlanded struct {
	Effort string      `json:"effort"`
	Branch string      `json:"branch"`
	Head   string      `json:"head"`
	Error  result.Slug `json:"error,omitempty"`
	// Reason is one sentence, and Remedy the command that continues.
	Reason     string   `json:"reason"`
	Remedy     string   `json:"remedy,omitempty"`
	Log        string   `json:"log,omitempty"`
	TestedWith []string `json:"tested_with,omitempty"`
	Conflicts  []string `json:"conflicts,omitempty"`

	// Failure is nil if nothing went wrong with this task, and the run just did not get to it.
	Failure *result.Error `json:"-"`
}

// Failed are the tasks that the run tried, and could not land.
func (o Outcome) Failed() (failed []Unlanded) {
	for _, list := range [][]Unlanded{o.SetBack, o.Left} {
		for _, task := range list {
			if task.Failure != nil {
				failed = append(failed, task)
			}
		}
	}
	return failed
}
