package finding

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/logbook"
)

// Inline is a detector that status or done can run too, because it needs only the newest lines of the logbook.
type Inline struct {
	Rule
	// Detect is given the analyzed runs that no person typed, oldest first.
	Detect func(runs []*logbook.Entry) (considered int, found []Finding)
}

// The inline detectors.
var (
	DoneThrash = Inline{Rule{
		ID: "done-thrash", Title: "Failing again and again", Family: "behavior", Scope: "branch",
		Threshold: 4, Unit: "done runs",
		Limits:   "Each run may have failed for a new reason.",
		NextStep: "Reproduce the failing job alone, and find the cause before the next full run.",
	}, doneThrash}
	RefusalLoop = Inline{Rule{
		ID: "refusal-loop", Title: "The same refusal", Family: "behavior", Scope: "session",
		Threshold: 3, Unit: "refusals",
		Limits:   "Only the kind of refusal is recorded, and its cause may be mended by now.",
		NextStep: "Do what the refusal's hint says before trying again.",
	}, refusalLoop}
	SkippedPrepare = Inline{Rule{
		ID: "skipped-prepare", Title: "Fixers left to the gate", Family: "behavior", Scope: "branch",
		Threshold: 2, Unit: "done runs",
		Limits:   "A fixer that never settles looks the same.",
		NextStep: "Let the fixers run before you commit.",
		Command:  "git discern prepare",
	}, skippedPrepare}
	DirtyDoneChurn = Inline{Rule{
		ID: "dirty-done-churn", Title: "The gate on uncommitted work", Family: "behavior", Scope: "branch",
		Threshold: 5, Unit: "done runs",
		Limits:   "Runs that did not record the tree's state count as not dirty.",
		NextStep: "Commit first: only a clean commit earns Proof.",
	}, dirtyDoneChurn}
)

func donesByBranch(runs []*logbook.Entry) (total int, byBranch map[string][]*logbook.Entry) {
	byBranch = map[string][]*logbook.Entry{}
	for _, run := range runs {
		if run.Verb == "done" && run.Branch != "" {
			byBranch[run.Branch] = append(byBranch[run.Branch], run)
			total++
		}
	}
	return total, byBranch
}

func doneThrash(runs []*logbook.Entry) (considered int, found []Finding) {
	considered, byBranch := donesByBranch(runs)
	for branch, dones := range byBranch {
		if len(dones) < 3 {
			continue
		}
		longest, streaks := 0, map[string]int{}
		for _, run := range dones {
			if run.Outcome == logbook.OK {
				clear(streaks)
			} else if run.Red() {
				streaks[run.Driver.Session]++
				longest = max(longest, streaks[run.Driver.Session])
			}
		}
		if longest >= 3 {
			found = append(found, Finding{
				Subject: branch, Strength: float64(longest),
				Summary:  fmt.Sprintf("The gate failed %d times in a row on %s.", longest, branch),
				Observed: fmt.Sprintf("%d of the branch's %d done runs, in one session.", longest, len(dones)),
				Evidence: Evidence{"consecutive_failures": float64(longest), "runs": float64(len(dones))},
			})
		}
	}
	return considered, found
}

func refusalLoop(runs []*logbook.Entry) (considered int, found []Finding) {
	type refusal struct{ branch, verb, slug string }
	repeats, onBranch := map[refusal]int{}, map[string]int{}
	for _, run := range runs {
		// Waiting for a person's answer is not a mistake.
		waiting := strings.HasPrefix(run.Error, "awaiting_")
		if run.Outcome == logbook.Refused && run.Error != "" && run.Branch != "" && !waiting {
			repeats[refusal{run.Task(), run.Verb, run.Error}]++
			onBranch[run.Task()]++
			considered++
		}
	}
	for same, times := range repeats {
		if times >= 3 {
			found = append(found, Finding{
				Subject: same.branch, Strength: float64(times),
				Summary: fmt.Sprintf("On %s, %s was refused %d times with %s.", same.branch, same.verb, times,
					same.slug),
				Observed: fmt.Sprintf("%d of the branch's %d refusals.", times, onBranch[same.branch]),
				Evidence: Evidence{"refusals": float64(times), "branch_refusals": float64(onBranch[same.branch])},
			})
		}
	}
	return considered, found
}

func skippedPrepare(runs []*logbook.Entry) (considered int, found []Finding) {
	considered, byBranch := donesByBranch(runs)
	for branch, dones := range byBranch {
		most := mostEditedCommits(dones)
		if most >= 2 {
			found = append(found, Finding{
				Subject: branch, Strength: float64(most),
				Summary: fmt.Sprintf("On %s, the gate's fixers had to edit %d commits.", branch, most),
				Observed: fmt.Sprintf("%d commits in the branch's %d done runs, under the same settings.", most,
					len(dones)),
				Evidence: Evidence{"heads": float64(most), "done_runs": float64(len(dones))},
			})
		}
	}
	return considered, found
}

// mostEditedCommits counts the commits that the gate's fixers had to edit, under the settings that had most of them.
func mostEditedCommits(dones []*logbook.Entry) (most int) {
	type commit struct{ settings, head string }
	seen, bySettings := map[commit]bool{}, map[string]int{}
	for _, run := range dones {
		c := commit{run.Epoch, run.Head}
		if seen[c] || run.Clean != logbook.Yes || run.Head == "" || !preventableByPrepare(run) {
			continue
		}
		seen[c] = true
		bySettings[run.Epoch]++
		most = max(most, bySettings[run.Epoch])
	}
	return most
}

// preventableByPrepare reports a run that failed over an edit which prepare would have made.
func preventableByPrepare(run *logbook.Entry) bool {
	if !run.Drifted() {
		return false
	}
	laterJobRan := slices.ContainsFunc(run.Steps, func(step logbook.Step) bool {
		ranToEnd := step.Outcome == logbook.OK || step.Outcome == logbook.Failed
		return step.Kind == "job" && step.Group != "Fix" && ranToEnd
	})
	byGenerator := run.Error == "generated_drift" || run.FailedStage == "generated_drift"
	return byGenerator || run.FailedStage == "fix" || !laterJobRan
}

func dirtyDoneChurn(runs []*logbook.Entry) (considered int, found []Finding) {
	considered, byBranch := donesByBranch(runs)
	for branch, dones := range byBranch {
		dirty := 0
		for _, run := range dones {
			if run.Clean == logbook.No {
				dirty++
			}
		}
		if dirty >= 5 && 2*dirty > len(dones) {
			found = append(found, Finding{
				Subject: branch, Strength: float64(dirty),
				Summary:  fmt.Sprintf("On %s, the gate mostly runs on uncommitted work.", branch),
				Observed: fmt.Sprintf("%d of the branch's %d done runs began dirty.", dirty, len(dones)),
				Evidence: Evidence{"dirty_runs": float64(dirty), "done_runs": float64(len(dones))},
			})
		}
	}
	return considered, found
}
