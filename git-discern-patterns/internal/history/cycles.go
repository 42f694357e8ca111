package history

import "git-discern/git-discern-patterns/internal/event"

// Cycle is a task from its start to its landing.
type Cycle struct {
	Branch string
	Hours  float64
}

// Cycles counts the tasks that were started, and returns those that landed. A landing is paired with
// its branch's latest start, so a name that was dropped and used again is timed from its second use.
func (h *History) Cycles() (starts int, cycles []Cycle) {
	latestStart := map[string]*event.Event{}
	parked := map[string]bool{}
	for _, run := range h.Actions {
		for _, branch := range run.Closed {
			parked[branch] = run.Verb == "worktree park"
		}
		switch start := latestStart[run.Task()]; {
		case run.Started() && parked[run.Target]:
			// Resuming a parked task is no new start.
			delete(parked, run.Target)
		case run.Started():
			starts++
			latestStart[run.Target] = run
		case run.Landed() && start != nil:
			cycles = append(cycles, Cycle{run.Task(), run.At.Sub(start.At).Hours()})
			delete(latestStart, run.Task())
		}
	}
	return starts, cycles
}
