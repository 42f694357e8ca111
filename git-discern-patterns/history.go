package main

import (
	"time"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
)

// history is all that detectors and stats may know. Its lists are oldest first.
type history struct {
	// runs leaves out CI, previews, setup, and the runs inside a probe or a landing.
	runs []*event
	// actions are the runs that do more than look, and dones those of the whole gate.
	actions, dones []*event
	// driven are the actions that no person typed.
	driven []*event
	// notes are the config-change, pin and prune events.
	notes []*event

	since  time.Time
	trunk  string
	config *config.Config
}

func newHistory(c *contents, since time.Time, trunk string, settings *config.Config) *history {
	h := &history{since: since, trunk: trunk, config: settings, runs: make([]*event, 0, len(c.kept))}
	untidy := map[string]bool{}
	for _, e := range c.kept {
		if e.Kind != "verb" {
			h.notes = append(h.notes, e)
			continue
		}
		if c.rehearsed(e) {
			continue
		}
		if e.landed() {
			// The run that tidies up after a partial landing does not land it again.
			if untidy[e.Task()] && e.landing != nil && e.landing.RecoveryPerformed {
				e.landing.TrunkLanded = false
			}
			untidy[e.Task()] = e.Outcome == logbook.Partial
		}
		h.runs = append(h.runs, e)
		if !e.Looking() {
			h.actions = append(h.actions, e)
		}
		if e.Verb == "done" {
			h.dones = append(h.dones, e)
		}
	}
	h.driven = withoutPeople(h.actions)
	return h
}

// isTask reports whether a branch is one on which a change is made.
func (h *history) isTask(branch string) bool {
	return branch != "" && branch != h.trunk
}

func withoutPeople(runs []*event) []*event {
	return where(runs, func(run *event) bool { return !run.byPerson })
}

// byBranch groups runs by the task they were about, and drops those that name none.
func byBranch(runs []*event) map[string][]*event {
	groups := map[string][]*event{}
	for _, run := range runs {
		if branch := run.Task(); branch != "" {
			groups[branch] = append(groups[branch], run)
		}
	}
	return groups
}
