package detect

import (
	"cmp"
	"fmt"
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

var loopsToGreen = detector{find: findLoopsToGreen, Rule: finding.Rule{
	ID: "loops-to-green", Title: "A long way to the first pass", Family: funnel, Scope: "branch",
	Threshold: 2, Unit: "green branches",
	Limits:   "Writing tests first fails runs on purpose.",
	NextStep: "Look for a cause that the failures share.",
}}

func findLoopsToGreen(h *history.History) (int, []finding.Finding) {
	const minRed = 6
	byBranch := checksUntilGreen(h, h.Unattended)
	var found []finding.Finding
	for branch, checks := range byBranch {
		red := countRed(checks)
		if red < minRed {
			continue
		}
		f := finding.Finding{
			Subject: branch, Strength: float64(red),
			Summary:  fmt.Sprintf("Checks failed %d times on %s before the gate first passed.", red, branch),
			Observed: fmt.Sprintf("%d of %d runs of prepare, test and done.", red, len(checks)),
			Evidence: finding.Evidence{"red_runs": float64(red)},
		}
		if change := checks[len(checks)-1].Change; change != nil && change.Files > 0 {
			f.Observed += fmt.Sprintf(" The change has %s.", text.Count(change.Files, "file"))
			f.Evidence["files"] = float64(change.Files)
			f.Evidence["per_file"] = number.Tenths(float64(red) / float64(change.Files))
		}
		found = append(found, f)
	}
	return len(byBranch), found
}

// checksUntilGreen returns, for each task that passed the gate, its checks up to and including the first pass.
func checksUntilGreen(h *history.History, runs []*event.Event) map[string][]*event.Event {
	isTaskCheck := func(run *event.Event) bool { return run.IsCheck() && h.IsTask(run.Branch) }
	byBranch := history.ByBranch(list.Filter(runs, isTaskCheck))
	for branch, checks := range byBranch {
		if i := slices.IndexFunc(checks, (*event.Event).Green); i >= 0 {
			byBranch[branch] = checks[:i+1]
		} else {
			delete(byBranch, branch)
		}
	}
	return byBranch
}

func countRed(runs []*event.Event) int { return list.Count(runs, (*event.Event).Red) }

var cycleTime = detector{find: findCycleTime, Rule: finding.Rule{
	ID: "cycle-time", Title: "From start to landing", Family: funnel, Tone: finding.Neutral,
	Threshold: 3, Unit: "cycles",
	Limits:   "It is clock time, with pauses, and only of tasks that landed.",
	NextStep: "See what held up the longest.",
}}

func findCycleTime(h *history.History) (int, []finding.Finding) {
	starts, cycles := h.Cycles()
	if len(cycles) == 0 {
		return 0, nil
	}
	medianHours := logbook.Median(list.Map(cycles, func(cycle history.Cycle) float64 { return cycle.Hours }))
	longest := slices.MaxFunc(cycles, func(a, b history.Cycle) int { return cmp.Compare(a.Hours, b.Hours) })
	return len(cycles), []finding.Finding{{
		Strength: float64(len(cycles)),
		Summary:  fmt.Sprintf("A task typically lands %s after its start.", number.Duration(medianHours*3600)),
		Observed: fmt.Sprintf("The median of %d landed, out of %d started. The longest, %s, took %s.",
			len(cycles), starts, longest.Branch, number.Duration(longest.Hours*3600)),
		Evidence: finding.Evidence{
			"cycles": float64(len(cycles)), "starts": float64(starts),
			"median_hours": number.Tenths(medianHours), "longest_hours": number.Tenths(longest.Hours),
		},
	}}
}

var giantCommitLanding = detector{find: findGiantCommitLanding, Rule: finding.Rule{
	ID: "giant-commit-landing", Title: "One large commit", Family: funnel, Scope: "branch",
	Threshold: 3, Unit: "clean green done runs",
	Limits:   "Generated and moved lines count like any others.",
	NextStep: "Commit in steps that can be reviewed and reverted alone.",
}}

func findGiantCommitLanding(h *history.History) (int, []finding.Finding) {
	const minLines = 400
	greens := list.Filter(h.GateRuns, func(run *event.Event) bool { return run.CleanGreen() && !run.ByPerson })
	// A run that reuses a Proof does not record the size of the change.
	sized := list.Filter(greens, func(run *event.Event) bool { return run.Change != nil })
	var found []finding.Finding
	for branch, runs := range history.ByBranch(sized) {
		latest := runs[len(runs)-1]
		lines, files := latest.ChangedLines(), latest.Change.Files
		if latest.Change.Commits != 1 || lines < minLines {
			continue
		}
		found = append(found, finding.Finding{
			Subject: branch, Strength: number.Tenths(float64(lines) / 100),
			Summary: fmt.Sprintf("The work on %s is one commit of %d lines.", branch, lines),
			Observed: fmt.Sprintf("%s, at the latest of its %s.",
				text.Count(files, "file"), text.Count(len(runs), "clean passing run")),
			Evidence: finding.Evidence{"lines": float64(lines), "files": float64(files), "commits": 1},
		})
	}
	return len(greens), found
}
