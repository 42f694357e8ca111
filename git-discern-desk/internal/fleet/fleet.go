// Package fleet reads what status says, and sorts its rows into the desk's sections. It classifies nothing.
package fleet

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/result"
)

// Fleet is one snapshot.
type Fleet struct {
	Project, Trunk string
	ByPullRequest  bool
	// Sections are all there, in their order, though some are empty.
	Sections []Section
	Queue    []landing.Entry
	// Attention is what needs the owner, besides the rows' own actions.
	Attention       []result.Action
	HasStandards    bool
	ReleaseReminder bool
}

// Section is the tasks under one heading.
type Section struct {
	Group, Heading string
	Tasks          []*Task
}

// The groups of status, and two of the desk's own.
const (
	ReadyForReview = "ready-for-review"
	NeedsAttention = "needs-attention"
	Working        = "working"
	ApprovedToLand = "approved-to-land"
	Idle           = "idle"
	ParkedTasks    = "parked"
	Landed         = "landed"
	MainCheckout   = "main-checkout"
)

var groups = []string{ReadyForReview, NeedsAttention, Working, ApprovedToLand, Idle, ParkedTasks, Landed, MainCheckout}

// document is the part of status's data that the desk shows.
type document struct {
	Project string `json:"project"`
	Trunk   struct {
		Name    string `json:"name"`
		Landing string `json:"landing"`
	} `json:"trunk"`
	Fleet      []*Task             `json:"fleet"`
	Parked     []*Task             `json:"parked_tasks"`
	Completed  []landing.Completed `json:"recent_completed_tasks"`
	Queue      []landing.Entry     `json:"queue"`
	Attention  []result.Action     `json:"attention"`
	Standards  []string            `json:"standards"`
	Collisions []struct {
		Branches [2]string `json:"branches"`
		Total    int       `json:"total"`
	} `json:"fleet_collisions"`
	ReleaseReminder string `json:"release_reminder"`
}

// Parse reads one line of `status --watch --json`.
func Parse(line []byte) (*Fleet, error) {
	var answer verbs.Answer
	if err := json.Unmarshal(line, &answer); err != nil {
		return nil, err
	}
	var d document
	if err := answer.Decode(&d); err != nil {
		return nil, err
	}
	d.identify()
	d.link()
	return &Fleet{
		Project: d.Project, Trunk: d.Trunk.Name, ByPullRequest: d.Trunk.Landing == config.LandPullRequest,
		Sections: sections(slices.Concat(d.Fleet, d.Parked, d.completed())), Queue: d.Queue, Attention: d.attention(),
		HasStandards: len(d.Standards) > 0, ReleaseReminder: d.ReleaseReminder != "",
	}, nil
}

// identify fills in Kind, Key, Operand and Head.
func (d *document) identify() {
	holders := map[string]int{}
	for _, t := range d.Fleet {
		holders[t.ID]++
	}
	for _, t := range d.Fleet {
		t.Key, t.Operand, t.Head = t.Path, t.ID, t.Registration.Head
		// An id makes the more readable command, but only a path is sure to mean this task.
		if t.ID == "" || holders[t.ID] > 1 || landing.IsCommand(t.ID) {
			t.Operand = t.Path
		}
		if t.IsMain {
			t.Kind = Main
		}
	}
	for _, t := range d.Parked {
		t.Kind, t.Key, t.Operand, t.LastActivity = Parked, "parked "+t.ID, t.ID, t.ParkedAt
	}
}

// link fills in Queued and Collisions.
func (d *document) link() {
	byPath, byBranch := map[string]*Task{}, map[string]*Task{}
	for _, t := range d.Fleet {
		byPath[t.Path], byBranch[cmp.Or(t.Branch, t.ID)] = t, t
	}
	for _, entry := range d.Queue {
		if t := byPath[entry.Path]; t != nil {
			t.Queued = entry
		}
	}
	for _, pair := range d.Collisions {
		if a, b := byBranch[pair.Branches[0]], byBranch[pair.Branches[1]]; a != nil && b != nil {
			a.Collisions = append(a.Collisions, Collision{b, pair.Total})
			b.Collisions = append(b.Collisions, Collision{a, pair.Total})
		}
	}
}

// completed leaves out a task whose worktree has stayed, since that has a row already.
func (d *document) completed() (tasks []*Task) {
	for _, done := range d.Completed {
		if slices.ContainsFunc(d.Fleet, func(t *Task) bool { return t.ID == done.Effort }) {
			continue
		}
		t := &Task{
			Kind: Completed, Key: "landed " + done.Effort + " " + done.Head, ID: done.Effort, Branch: done.Branch,
			Head: done.Head, State: Landed, LastActivity: done.CompletedAt,
		}
		t.Summary.Title = done.Title
		if done.ProofLine != "" {
			t.Proof.Proof = &proof.Summary{Line: done.ProofLine}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (d *document) attention() []result.Action {
	shown := map[string]bool{}
	for _, t := range d.Fleet {
		shown[t.Action.Text] = true
	}
	return slices.DeleteFunc(d.Attention, func(action result.Action) bool {
		// Each of these is a section or a badge of the desk's.
		return shown[action.Text] ||
			slices.Contains([]string{"fleet-stale", "prune-landed", "release-reminder"}, action.ID)
	})
}

func sections(tasks []*Task) []Section {
	all := make([]Section, len(groups))
	for i, group := range groups {
		all[i] = Section{Group: group, Heading: strings.ToUpper(strings.ReplaceAll(group, "-", " "))}
	}
	for _, t := range tasks {
		group := t.Group
		switch {
		case t.Kind == Main:
			group = MainCheckout
		case t.State == Landed:
			group = Landed
		case !slices.Contains(groups, group):
			// A newer status may have a group of which this desk has not heard.
			group = Idle
		}
		section := &all[slices.Index(groups, group)]
		section.Tasks = append(section.Tasks, t)
	}
	for i, section := range all {
		if section.Group == ReadyForReview || section.Group == ApprovedToLand {
			place := func(t *Task) int { return cmp.Or(t.Queued.Position, math.MaxInt) }
			slices.SortStableFunc(section.Tasks, func(a, b *Task) int { return cmp.Compare(place(a), place(b)) })
		}
		all[i].Tasks = nest(section.Tasks)
	}
	return all
}

// nest moves each task up to a parent that stands before it, and fills in Depth. A parent
// that comes later stays there, so that the queue keeps its order as far as it can.
func nest(tasks []*Task) (nested []*Task) {
	byID, children := map[string]*Task{}, map[*Task][]*Task{}
	for _, t := range tasks {
		var parent *Task
		if t.Parent != nil {
			parent = byID[t.Parent.ID]
		}
		byID[t.ID], children[parent] = t, append(children[parent], t)
	}
	var list func(parent *Task, depth int)
	list = func(parent *Task, depth int) {
		for _, t := range children[parent] {
			t.Depth, nested = depth, append(nested, t)
			list(t, depth+1)
		}
	}
	list(nil, 0)
	return nested
}

// Select lists the rows that pass a test, in their order.
func (f *Fleet) Select(wanted func(*Task) bool) (tasks []*Task) {
	for _, section := range f.Sections {
		for _, t := range section.Tasks {
			if wanted(t) {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

// Worktrees are the tasks that have one.
func (f *Fleet) Worktrees() []*Task {
	return f.Select(func(t *Task) bool { return t.Kind == Worktree })
}

// NeedOwner counts the checkouts that wait for a review or a repair.
func (f *Fleet) NeedOwner() int {
	return len(f.Select(func(t *Task) bool { return t.Group == ReadyForReview || t.Group == NeedsAttention }))
}
