package main

import (
	"cmp"
	"strings"
	"time"
)

// state is the one thing to know about a task. The most pressing comes first.
type state int

const (
	broken state = iota
	blocked
	behind
	stale
	inProgress
	committed
	idle
)

const staleAfter = 7 * 24 * time.Hour

func (s *survey) stateOf(t *task) state {
	hasWork := len(t.own) > 0
	switch active := t.lastActivity(); {
	case !t.readable() || t.settingsErr != nil && !t.Main:
		return broken
	case t.operation.Kind != "" || t.conflicts() > 0:
		return blocked
	case !t.Main && !active.IsZero() && s.now.Sub(active) >= staleAfter && (t.dirty() || hasWork):
		return stale
	case t.dirty():
		return inProgress
	case t.behind > 0:
		return behind
	case hasWork:
		return committed
	}
	return idle
}

func (s *survey) byAttention(a, b *task) int {
	return cmp.Or(
		cmp.Compare(s.rank(a), s.rank(b)),
		trueFirst(a.current, b.current),
		b.lastActivity().Compare(a.lastActivity()),
		strings.Compare(a.Branch, b.Branch),
		strings.Compare(a.Path, b.Path),
	)
}

// rank keeps a task that is behind but holds no work from burying those that do.
func (s *survey) rank(t *task) state {
	if state := s.stateOf(t); state != behind || t.ahead > 0 {
		return state
	}
	return idle
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// inState lists the tasks of the fleet that are in a state.
func (s *survey) inState(wanted state) (tasks []*task) {
	for _, t := range s.shown() {
		if s.stateOf(t) == wanted {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// looseWork tells the loose branches whose work is nowhere else from
// those whose work is part of another branch.
func (s *survey) looseWork() (unlanded, contained []*line) {
	if !s.project.Here.Main {
		return nil, nil
	}
	for _, l := range s.loose {
		switch {
		case l.containedIn != "":
			contained = append(contained, l)
		case len(l.own) > 0 || !l.counted:
			unlanded = append(unlanded, l)
		}
	}
	return unlanded, contained
}
