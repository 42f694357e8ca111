package main

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"git-discern/lib/logbook"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// state is the one thing to know about a task. The most pressing comes first.
type state int

const (
	broken state = iota
	failed
	blocked
	refused
	behind
	ready
	running
	stale
	inProgress
	committed
	idle
)

const staleAfter = 7 * 24 * time.Hour

func (s *survey) stateOf(t *row) state {
	hasWork := t.hasWork()
	switch active := t.lastActivity(); {
	case t.busyWith != "":
		return running
	case !t.readable() || t.settingsErr != nil && !t.Main || t.needsSetup():
		return broken
	case t.isRunning():
		return running
	case t.stopped.Kind != "" || t.conflicts() > 0:
		return blocked
	case t.setback() == logbook.Failed || t.setback() == logbook.Partial:
		return failed
	case t.setback() == logbook.Refused && !t.proven():
		return refused
	case !t.Main && !active.IsZero() && s.now.Sub(active) >= staleAfter && (t.dirty() || hasWork):
		return stale
	case t.dirty():
		return inProgress
	case hasWork && t.proven() && (t.behind == 0 || s.canAccept()):
		return ready
	case t.behind > 0:
		return behind
	case hasWork:
		return committed
	}
	return idle
}

// canAccept reports whether a task can land while it is behind, since accept would merge it.
func (s *survey) canAccept() bool { return !s.byPullRequest() && acceptInstalled() }

var acceptInstalled = sync.OnceValue(func() bool { return verb.Installed("accept") })

func (s *survey) byAttention(a, b *row) int {
	return cmp.Or(
		cmp.Compare(s.rank(a), s.rank(b)),
		trueFirst(a.current, b.current),
		b.lastActivity().Compare(a.lastActivity()),
		strings.Compare(a.Branch, b.Branch),
		strings.Compare(a.Path, b.Path),
	)
}

// rank keeps a task that is behind but holds no work from burying those that do.
func (s *survey) rank(t *row) state {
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
func (s *survey) inState(wanted state) (tasks []*row) {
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
		case l.hasWork() || !l.counted:
			unlanded = append(unlanded, l)
		}
	}
	return unlanded, contained
}

// hasWork is false, too, for commits that change nothing any more, as after the trunk took them in a squash.
func (l *line) hasWork() bool { return len(l.own) > 0 && (!l.filesKnown || len(l.files.Changed) > 0) }

// standing judges a line against the remote trunk.
func (s *survey) standing(l *line) trunk.Standing {
	if l == nil || l.behindRemote == nil {
		return trunk.Unmeasured
	}
	return trunk.Judge(*l.behindRemote, s.project.Config.TrunkDistance)
}
