package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

// pathsToGreen holds, for each task that passed the gate, its checks up to the first pass.
func pathsToGreen(h *history, runs []*event) map[string][]*event {
	paths := byBranch(where(runs, func(run *event) bool { return run.validates() && h.isTask(run.Branch) }))
	for branch, checks := range paths {
		if i := slices.IndexFunc(checks, (*event).green); i >= 0 {
			paths[branch] = checks[:i+1]
		} else {
			delete(paths, branch)
		}
	}
	return paths
}

func reds(runs []*event) int { return count(runs, func(run *event) bool { return run.Red() }) }

func loopsToGreen(h *history) (int, []finding.Finding) {
	paths := pathsToGreen(h, h.driven)
	var found []finding.Finding
	for branch, checks := range paths {
		red := reds(checks)
		if red < 6 {
			continue
		}
		f := finding.Finding{
			Subject: branch, Strength: float64(red),
			Summary:  fmt.Sprintf("Checks failed %d times on %s before the gate first passed.", red, branch),
			Observed: fmt.Sprintf("%d of %d runs of prepare, test and done.", red, len(checks)),
			Evidence: finding.Evidence{"red_runs": float64(red)},
		}
		if size := checks[len(checks)-1].change; size != nil && size.Files > 0 {
			f.Observed += fmt.Sprintf(" The change has %s.", text.Count(size.Files, "file"))
			f.Evidence["files"], f.Evidence["per_file"] = float64(size.Files), tenths(float64(red)/float64(size.Files))
		}
		found = append(found, f)
	}
	return len(paths), found
}

func cohortLoopsToGreen(h *history) (int, []finding.Finding) {
	paths := pathsToGreen(h, directRuns(h.actions))
	agents, branchesOf, others := branchCohorts(paths)
	var medians, sizes []string
	figures := finding.Evidence{}
	for _, agent := range agents {
		branches := branchesOf[agent]
		if len(branches) < 2 {
			others += len(branches)
			continue
		}
		median := logbook.Median(collect(branches, func(branch string) float64 { return float64(reds(paths[branch])) }))
		medians = append(medians, agentLabel(agent)+" "+figure(median))
		sizes = append(sizes, fmt.Sprintf("%s %d", agentLabel(agent), len(branches)))
		figures[agent+"_median_red_runs"], figures[agent+"_branches"] = median, float64(len(branches))
	}
	if len(medians) < cohortsToCompare {
		return len(agents), nil
	}
	figures["other_branches"] = float64(others)
	return len(agents), []finding.Finding{{
		Strength: 1, Evidence: figures,
		Summary:  fmt.Sprintf("Failed runs before a branch first passes, at the median: %s.", strings.Join(medians, ", ")),
		Observed: "Green branches: " + withOthers(sizes, others),
	}}
}

// taskCycle is a task from its start to its landing.
type taskCycle struct {
	branch string
	hours  float64
}

// taskCycles pairs each landing with its branch's latest start, so that a name
// that was dropped and used again does not count twice.
func taskCycles(h *history) (starts int, cycles []taskCycle) {
	open := map[string]*event{}
	parked := map[string]bool{}
	for _, run := range h.actions {
		for _, branch := range run.closed {
			parked[branch] = run.Verb == "worktree park"
		}
		if run.started() && parked[run.Target] {
			delete(parked, run.Target)
		} else if run.started() {
			starts++
			open[run.Target] = run
		} else if start := open[run.Task()]; run.landed() && start != nil {
			cycles = append(cycles, taskCycle{run.Task(), run.At.Sub(start.At).Hours()})
			delete(open, run.Task())
		}
	}
	return starts, cycles
}

func cycleHours(cycles []taskCycle) []float64 {
	return collect(cycles, func(cycle taskCycle) float64 { return cycle.hours })
}

func cycleTime(h *history) (int, []finding.Finding) {
	starts, cycles := taskCycles(h)
	if len(cycles) == 0 {
		return 0, nil
	}
	median := logbook.Median(cycleHours(cycles))
	longest := slices.MaxFunc(cycles, func(a, b taskCycle) int { return cmp.Compare(a.hours, b.hours) })
	return len(cycles), []finding.Finding{{
		Strength: float64(len(cycles)),
		Summary:  fmt.Sprintf("A task typically lands %s after its start.", lasting(median*3600)),
		Observed: fmt.Sprintf("The median of %d landed, out of %d started. The longest, %s, took %s.", len(cycles), starts, longest.branch, lasting(longest.hours*3600)),
		Evidence: finding.Evidence{"cycles": float64(len(cycles)), "starts": float64(starts), "median_hours": tenths(median), "longest_hours": tenths(longest.hours)},
	}}
}

func giantCommitLanding(h *history) (int, []finding.Finding) {
	greens := where(h.dones, func(run *event) bool { return run.cleanGreen() && !run.byPerson })
	var found []finding.Finding
	// A run that reuses a Proof measures nothing.
	for branch, runs := range byBranch(where(greens, func(run *event) bool { return run.change != nil })) {
		if size := runs[len(runs)-1].change; size.Commits == 1 && linesOf(size) >= 400 {
			found = append(found, finding.Finding{
				Subject: branch, Strength: tenths(float64(linesOf(size)) / 100),
				Summary:  fmt.Sprintf("The work on %s is one commit of %d lines.", branch, linesOf(size)),
				Observed: fmt.Sprintf("%s, at the latest of its %s.", text.Count(size.Files, "file"), text.Count(len(runs), "clean passing run")),
				Evidence: finding.Evidence{"lines": float64(linesOf(size)), "files": float64(size.Files), "commits": 1},
			})
		}
	}
	return len(greens), found
}

func updateFriction(h *history) (int, []finding.Finding) {
	updates := where(h.actions, func(run *event) bool { return run.Verb == "update" && run.ok() && run.update != nil })
	return underOneSetup(updates, updatesNeeded, func(runs []*event) []finding.Finding {
		behindBefore, behind := halves(runs, func(run *event) float64 { return float64(run.update.Behind) })
		overlapBefore, overlap := halves(runs, func(run *event) float64 { return float64(run.update.Overlap) })
		growth := max(behind/max(1, behindBefore), overlap/max(1, overlapBefore))
		if growth < 2 {
			return nil
		}
		return []finding.Finding{{
			Strength: tenths(growth),
			Summary:  "Each update has more to catch up on than it used to.",
			Observed: fmt.Sprintf("Between the halves of %d updates, median commits behind went from %s to %s, and files changed on both sides from %s to %s.",
				len(runs), figure(behindBefore), figure(behind), figure(overlapBefore), figure(overlap)),
			Evidence: finding.Evidence{
				"updates": float64(len(runs)), "earlier_behind": behindBefore, "later_behind": behind, "earlier_overlap": overlapBefore, "later_overlap": overlap,
			},
		}}
	})
}

func recurringMergeConflicts(h *history) (int, []finding.Finding) {
	// Trying the same merge again is no new evidence.
	merges, mergesOf, tasksOf := map[string]bool{}, setsOf[string]{}, setsOf[string]{}
	for _, run := range h.actions {
		for _, attempt := range run.merges {
			if attempt.Head == "" || attempt.Incoming == "" {
				continue
			}
			merge := attempt.Effort + " " + attempt.Head + " " + attempt.Incoming
			merges[merge] = true
			for _, conflict := range attempt.Conflicts {
				if !conflict.Generated {
					mergesOf.add(conflict.Path, merge)
					tasksOf.add(conflict.Path, attempt.Effort)
				}
			}
		}
	}
	var found []finding.Finding
	for path, conflicted := range mergesOf {
		if tasks := len(tasksOf[path]); len(conflicted) >= habitual && tasks >= 2 {
			found = append(found, finding.Finding{
				Subject: path, Strength: float64(5 * len(conflicted)),
				Summary:  fmt.Sprintf("Tasks keep conflicting in %s.", path),
				Observed: fmt.Sprintf("%d of %d distinct merges, in %d tasks.", len(conflicted), len(merges), tasks),
				Evidence: finding.Evidence{"conflicts": float64(len(conflicted)), "merges": float64(len(merges)), "efforts": float64(tasks)},
			})
		}
	}
	return len(merges), found
}
