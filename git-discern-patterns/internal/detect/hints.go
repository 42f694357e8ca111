package detect

import (
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

var hintFollowThrough = detector{find: findHintFollowThrough, Rule: finding.Rule{
	ID: "hint-follow-through", Title: "What comes of a hint", Family: behavior, Scope: "session",
	Threshold: minRepeats, Unit: "hints to follow",
	Limits: "What is done with plain git, or by running a job's own command, leaves no record.",
}}

// hintFamilies are the kinds of hint whose outcome the logbook can show.
var hintFamilies = []struct {
	name                    string
	count                   func(*history.History) episodes
	summary, nextStep, tone string
}{
	{
		name: "branch-update", count: countUpdateHints,
		summary:  "The hint to update a task was followed %d of %d times before it came again.",
		nextStep: "Say in the project's instructions when a task is to be updated.",
	},
	{
		name: "red-gate-remedy", count: countTryFixHints,
		summary:  "After a failed done, a fix was tried with prepare or test %d of %d times.",
		nextStep: "Say in the project's instructions that a fix is tried with prepare or test first.",
	},
	{
		name: "main-worktree-first", count: countStartHints,
		summary:  "The hint to start a task was followed %d of %d times before the trunk had edits.",
		nextStep: "Say in the project's instructions that each change begins with start.",
	},
	{
		// A change that meets a checkpoint as it is needs no revision, so this is no fault.
		name: "checkpoint-declaration", count: countCheckpointQuestions, tone: finding.Neutral,
		summary:  "A checkpoint's question led to a revision before its answer %d of %d times.",
		nextStep: "If the answers come without thought, make the question more specific.",
	},
}

func findHintFollowThrough(h *history.History) (considered int, found []finding.Finding) {
	for _, family := range hintFamilies {
		counted := family.count(h)
		considered += counted.fired
		if counted.resolved() < minRepeats {
			continue
		}
		f := counted.finding(family.name, family.summary, family.nextStep)
		if f.Tone == "" {
			f.Tone = family.tone
		}
		found = append(found, f)
	}
	return considered, found
}

// countUpdateHints waits for the session that got the hint to update that task, or to get the hint again.
func countUpdateHints(h *history.History) (counted episodes) {
	sessionTold := map[string]string{}
	for _, run := range h.Runs {
		// Status records no state of the checkout when it is asked about another task, which it does not name.
		aboutAnother := run.Verb == "status" && run.Clean == logbook.Unknown
		advised := run.Advised(event.AdviceUpdate) && !run.ByPerson && !aboutAnother
		follows := run.Verb == "update"
		if !advised && !follows && !run.Started() || !h.IsTask(run.Task()) {
			continue
		}
		// A task that is started anew under an old name owes nothing to the hints of the old one.
		if session := sessionTold[run.Task()]; session != "" && session == run.Driver.Session && !run.Started() {
			counted.resolve(follows)
		}
		delete(sessionTold, run.Task())
		if advised {
			counted.fired++
			sessionTold[run.Task()] = run.Driver.Session
		}
	}
	return counted
}

// countTryFixHints waits for the task's next check: a part of the gate, or the whole again.
func countTryFixHints(h *history.History) (counted episodes) {
	told := map[string]bool{}
	for _, run := range h.Actions {
		if !run.IsCheck() && !run.Started() || run.Task() == "" {
			continue
		}
		if told[run.Task()] && run.IsCheck() && !run.ByPerson {
			counted.resolve(!run.IsGate())
		}
		delete(told, run.Task())
		if run.Advised(event.AdviceTryFix) && !run.ByPerson {
			counted.fired++
			told[run.Task()] = true
		}
	}
	return counted
}

// countStartHints waits for the session that got the hint to start a task, or to find the trunk dirty.
// Status repeats this hint for as long as there is nothing else to do, and that is all one episode.
func countStartHints(h *history.History) (counted episodes) {
	told := map[string]bool{}
	for _, run := range h.Runs {
		session := run.Driver.Session
		if run.ByPerson || session == "" {
			continue
		}
		dirtyTrunk := run.Branch == h.Trunk && run.Clean == logbook.No
		switch {
		case (run.Started() || dirtyTrunk) && told[session]:
			counted.resolve(!dirtyTrunk)
			delete(told, session)
		case run.Advised(event.AdviceStart) && !dirtyTrunk && !told[session]:
			counted.fired++
			told[session] = true
		}
	}
	return counted
}

// countCheckpointQuestions waits for the answer, which says whether the files changed after the question.
func countCheckpointQuestions(h *history.History) (counted episodes) {
	type question struct{ branch, checkpoint string }
	open := map[question]bool{}
	for _, run := range h.Actions {
		log := run.Checkpoints
		if log == nil {
			continue
		}
		for _, answer := range log.Declared {
			q := question{run.Task(), answer.ID}
			if open[q] && answer.Revised != nil && !run.ByPerson {
				counted.resolve(*answer.Revised)
			}
			delete(open, q)
		}
		for _, asked := range slices.Concat(log.Fired, log.Reopened) {
			// A run that brings its answer along was never stopped by the question.
			answered := slices.ContainsFunc(log.Declared, func(c logbook.Checkpoint) bool { return c.ID == asked.ID })
			if !answered && !run.ByPerson {
				counted.fired++
				open[question{run.Task(), asked.ID}] = true
			}
		}
	}
	return counted
}
