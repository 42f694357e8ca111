package detect

import (
	"fmt"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

var trunkEdits = detector{find: findTrunkEdits, Rule: finding.Rule{
	ID: "trunk-edits", Title: "Edits on the trunk", Family: behavior,
	Threshold: 3, Unit: "runs on the trunk",
	Limits:   "One edit left in place counts at every run, whoever made it.",
	NextStep: "Start each change in a worktree of its own.",
}}

func findTrunkEdits(h *history.History) (int, []finding.Finding) {
	runs := list.Filter(h.Runs, func(run *event.Event) bool {
		return run.Branch == h.Trunk && h.Trunk != "" && !run.ByPerson
	})
	dirty := list.Count(runs, func(run *event.Event) bool { return run.Clean == logbook.No })
	if dirty < minRepeats {
		return len(runs), nil
	}
	return len(runs), []finding.Finding{{
		Subject: h.Trunk, Strength: float64(dirty),
		Summary:  fmt.Sprintf("The checkout of %s often has uncommitted edits.", h.Trunk),
		Observed: fmt.Sprintf("%d of %d runs on the trunk found it dirty.", dirty, len(runs)),
		Evidence: finding.Evidence{"dirty_trunk_runs": float64(dirty), "trunk_runs": float64(len(runs))},
	}}
}

// countUnattendedRuns counts the runs that no person typed. Unlike h.Unattended, it includes those that only looked.
func countUnattendedRuns(h *history.History) int {
	return list.Count(h.Runs, func(run *event.Event) bool { return !run.ByPerson })
}

var forceHabit = detector{find: findForceHabit, Rule: finding.Rule{
	ID: "force-habit", Title: "Forcing", Family: behavior,
	Threshold: 3, Unit: "runs",
	Limits:   "The reasons are not recorded.",
	NextStep: "Mend what the refusals are about, so that --force is not needed.",
}}

func findForceHabit(h *history.History) (int, []finding.Finding) {
	runs := countUnattendedRuns(h)
	forced := list.Filter(h.Unattended, func(run *event.Event) bool { return run.HasFlag("force") })
	if len(forced) < minRepeats {
		return runs, nil
	}
	verbs := map[string]int{}
	for _, run := range forced {
		verbs[run.Verb]++
	}
	return runs, []finding.Finding{{
		Strength: float64(len(forced)),
		Summary:  fmt.Sprintf("Agents or scripts keep using --force, with %s.", text.List(list.ByCount(verbs), 3)),
		Observed: fmt.Sprintf("%d of %d runs that no person typed.", len(forced), runs),
		Evidence: finding.Evidence{"forced_runs": float64(len(forced)), "agent_driven_runs": float64(runs)},
	}}
}

var confirmedRerun = detector{find: findConfirmedRerun, Rule: finding.Rule{
	ID: "confirmed-rerun", Title: "Reruns of the gate", Family: behavior, Tone: finding.Neutral,
	Threshold: 3, Unit: "runs",
	Limits:   "The reasons are not recorded.",
	NextStep: "Find out why an earlier result was not trusted.",
}}

func findConfirmedRerun(h *history.History) (int, []finding.Finding) {
	considered := countUnattendedRuns(h)
	gateRuns := history.Unattended(h.GateRuns)
	reruns := list.Count(gateRuns, (*event.Event).Rerun)
	if reruns < minRepeats {
		return considered, nil
	}
	return considered, []finding.Finding{{
		Strength: float64(reruns),
		Summary:  "The gate keeps being told to run again on work it has seen.",
		Observed: fmt.Sprintf("%d of %d done runs asked for a rerun.", reruns, len(gateRuns)),
		Evidence: finding.Evidence{"reruns": float64(reruns), "done_runs": float64(len(gateRuns))},
	}}
}

var abandonedWorktrees = detector{find: findAbandonedWorktrees, commandVerb: "status", Rule: finding.Rule{
	ID: "abandoned-worktrees", Title: "Work left unfinished", Family: behavior,
	Threshold: 2, Unit: "task branches",
	Limits:   "It may have been dropped, or finished with plain git.",
	NextStep: "See what is still there, then finish it or drop it.",
	Command:  "git discern status --all",
}}

func findAbandonedWorktrees(h *history.History) (considered int, found []finding.Finding) {
	const minIdleDays = 7
	for branch, task := range openTasks(h) {
		if !task.unattended {
			continue
		}
		considered++
		newestRun := h.Runs[len(h.Runs)-1]
		idleDays := int(newestRun.At.Sub(task.lastAction) / (24 * time.Hour))
		if task.finished || idleDays < minIdleDays {
			continue
		}
		found = append(found, finding.Finding{
			Subject: branch,
			// The cap keeps age alone from ranking a forgotten branch above every other finding.
			Strength: float64(min(idleDays/minIdleDays, 10)),
			Summary:  fmt.Sprintf("Work on %s stopped %d days ago, short of a passing gate.", branch, idleDays),
			Observed: fmt.Sprintf("None of its %s passed done or landed. Days count to the newest run on record.",
				text.Count(task.actions, "run")),
			Evidence: finding.Evidence{"idle_days": float64(idleDays), "runs": float64(task.actions)},
		})
	}
	return considered, found
}

type taskActivity struct {
	actions    int
	lastAction time.Time
	// unattended says that some action was not typed by a person.
	unattended bool
	// finished says that the task passed the gate or landed since its latest start, by anyone's doing.
	finished bool
}

// openTasks returns, by branch, the tasks whose worktree is not known to have been removed.
func openTasks(h *history.History) map[string]taskActivity {
	tasks := map[string]taskActivity{}
	for _, run := range h.Actions {
		if branch := run.Task(); h.IsTask(branch) {
			before := tasks[branch]
			tasks[branch] = taskActivity{
				actions:    before.actions + 1,
				lastAction: run.At,
				unattended: before.unattended || !run.ByPerson,
				finished:   before.finished && !run.Started() || run.Green() || run.Landed(),
			}
		}
		for _, branch := range run.Closed {
			delete(tasks, branch)
		}
	}
	return tasks
}
