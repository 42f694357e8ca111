package main

import (
	"math"
	"strconv"
	"time"

	"git-discern/lib/config"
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
	for _, e := range c.kept {
		if e.Kind != "verb" {
			h.notes = append(h.notes, e)
			continue
		}
		if c.rehearsals[e.Driver.SpawnedBy] {
			continue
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
	return branch != "" && branch != "HEAD" && branch != h.trunk
}

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func collect[T, U any](items []T, value func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

func newest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }

func withoutPeople(runs []*event) []*event {
	return where(runs, func(run *event) bool { return !run.byPerson })
}

// byBranch groups runs by the task they were about, and drops those that name none.
func byBranch(runs []*event) map[string][]*event {
	groups := map[string][]*event{}
	for _, run := range runs {
		if branch := run.task(); branch != "" {
			groups[branch] = append(groups[branch], run)
		}
	}
	return groups
}

// tenths rounds to one decimal.
func tenths(value float64) float64 { return math.Round(value*10) / 10 }

func percent(part, whole int) float64 { return tenths(100 * float64(part) / float64(max(1, whole))) }

func figure(value float64) string {
	if math.Abs(value) >= 1e15 || value != 0 && math.Abs(value) < 1e-4 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	return strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
}

// lasting words a time more finely than text.Duration, since reports compare them.
func lasting(seconds float64) string {
	switch {
	case seconds < 90:
		return figure(tenths(seconds)) + "s"
	case seconds < 3600:
		return figure(tenths(seconds/60)) + "m"
	case seconds < 48*3600:
		return figure(tenths(seconds/3600)) + "h"
	}
	return figure(tenths(seconds/(24*3600))) + "d"
}
