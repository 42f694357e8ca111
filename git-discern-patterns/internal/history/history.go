// Package history decides which events count, and works out the facts that findings and
// stats share, so that the two cannot disagree. It reads no file and runs no command.
package history

import (
	"slices"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
)

// History is all that detectors and stats may know. Its lists are oldest first.
// Several goroutines read it at once, so nothing may change it.
type History struct {
	// Runs leaves out CI, previews, setup, and the runs that a landing or a probe started.
	Runs []*event.Event
	// Actions are the runs that did more than look.
	Actions []*event.Event
	// Unattended are the actions that no person typed.
	Unattended []*event.Event
	// GateRuns are the runs of done.
	GateRuns []*event.Event

	ConfigChanges, Pins, Rotations []*event.Event
	// CheckUses are the completions that are about one check, inside landings too.
	CheckUses []event.CheckUse

	// Since is zero if the whole logbook was read.
	Since time.Time
	Project
}

// Project is as it is today, whatever it was when the events happened.
type Project struct {
	Trunk  string
	Config *config.Config
	// Installed says whether a verb can be run. A report advises no command of one that cannot.
	Installed func(verb string) bool
}

// New sorts a logbook's events into a history.
func New(log *read.Logbook, since time.Time, project Project) *History {
	h := &History{Since: since, Project: project, CheckUses: log.CheckUses}
	h.Runs = make([]*event.Event, 0, len(log.Events))
	for _, e := range log.Events {
		switch {
		case e.Kind == event.KindConfigChange:
			h.ConfigChanges = append(h.ConfigChanges, e)
		case e.Kind == event.KindPin:
			h.Pins = append(h.Pins, e)
		case e.Kind == event.KindRotation:
			h.Rotations = append(h.Rotations, e)
		case !log.InsideLandingOrProbe(e):
			h.addRun(e)
		}
	}
	countLandingsOnce(h.Actions)
	h.Unattended = Unattended(h.Actions)
	return h
}

func (h *History) addRun(run *event.Event) {
	h.Runs = append(h.Runs, run)
	if !run.Looking() {
		h.Actions = append(h.Actions, run)
	}
	if run.IsGate() {
		h.GateRuns = append(h.GateRuns, run)
	}
}

// countLandingsOnce corrects the accept that cleans up after a partial one. Both
// lines say that the trunk has the task, but only the first run moved it.
func countLandingsOnce(actions []*event.Event) {
	awaitsCleanup := map[string]bool{}
	for _, run := range actions {
		if !run.Landed() {
			continue
		}
		if awaitsCleanup[run.Task()] && run.Landing != nil && run.Landing.RecoveryPerformed {
			run.Landing.TrunkLanded = false
		}
		awaitsCleanup[run.Task()] = run.Outcome == logbook.Partial
	}
}

// IsTask reports a branch other than the trunk. The empty name of a detached HEAD is no task.
func (h *History) IsTask(branch string) bool { return branch != "" && branch != h.Trunk }

// Unattended returns the runs that no person typed.
func Unattended(runs []*event.Event) []*event.Event {
	return list.Filter(runs, func(run *event.Event) bool { return !run.ByPerson })
}

// ByBranch groups runs by the branch that they were about, and drops those that name none.
func ByBranch(runs []*event.Event) map[string][]*event.Event {
	groups := map[string][]*event.Event{}
	for _, run := range runs {
		if branch := run.Task(); branch != "" {
			groups[branch] = append(groups[branch], run)
		}
	}
	return groups
}

// CountBranches says how many branches the runs were about.
func CountBranches(runs []*event.Event) int {
	// Growing the set would take longer than filling it.
	names := slices.Compact(list.Map(runs, func(run *event.Event) string { return run.Task() }))
	branches := make(map[string]struct{}, len(names))
	for _, name := range names {
		branches[name] = struct{}{}
	}
	delete(branches, "")
	return len(branches)
}

// SoleAgent is the agent behind some runs. It is empty if they name none, or more than one.
func SoleAgent(runs []*event.Event) (sole string) {
	for _, run := range runs {
		if sole == "" {
			sole = run.Agent
		} else if run.Agent != "" && run.Agent != sole {
			return ""
		}
	}
	return sole
}
