package detect

import (
	"cmp"
	"fmt"
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
	"git-discern/lib/text"
)

const unrecordedInputs = "Ignored files, services, clocks, random seeds and other processes are not recorded."

var sameTreeFlake = detector{find: findSameTreeFlake, Rule: finding.Rule{
	ID: "same-tree-flake", Title: "Flaky tests", Family: gateFit,
	Threshold: 2, Unit: "test job runs",
	Limits:   unrecordedInputs,
	NextStep: "Run the job in a loop on one commit until it fails.",
}}

func findSameTreeFlake(h *history.History) (int, []finding.Finding) {
	tests := gatherTestRuns(h)
	var found []finding.Finding
	for _, sameInputs := range tests.repeats {
		for _, runs := range list.Filter(repeatsBy(sameInputs, jobRun.Context), passedAndFailed) {
			failed, passed, evidence := countVerdicts(runs)
			found = append(found, finding.Finding{
				Subject: runs[0].ID(), Strength: float64(10 * (failed + passed)), Evidence: evidence,
				Summary: fmt.Sprintf("The job %s both passed and failed on the same files.", runs[0].ID()),
				Observed: fmt.Sprintf("%d failed and %d passed of %d runs made the same way, first on %s.",
					failed, passed, len(runs), runs[0].branchAndCommit()),
				Basis: tests.basis("same-state", evidence, []string{"mode", "capture", "siblings"}, nil),
			})
		}
	}
	return tests.verdicts, found
}

var executionContextDivergence = detector{find: findExecutionContextDivergence, Rule: finding.Rule{
	ID: "execution-context-divergence", Title: "Tests that depend on how they are run", Family: gateFit,
	Threshold: 2, Unit: "test job runs",
	Limits:   unrecordedInputs,
	NextStep: "Look for a file, port or order that the job shares with what runs before or beside it.",
}}

func findExecutionContextDivergence(h *history.History) (int, []finding.Finding) {
	const observed = "Of %d runs, %d failed (under %s) and %d passed (under %s), first on %s. They differ in %s."
	tests := gatherTestRuns(h)
	var found []finding.Finding
	for _, runs := range tests.repeats {
		// A job that varies within one context is flaky, and the context explains nothing.
		if !passedAndFailed(runs) || slices.ContainsFunc(repeatsBy(runs, jobRun.Context), passedAndFailed) {
			continue
		}
		failed, passed, evidence := countVerdicts(runs)
		failing := runs[slices.IndexFunc(runs, jobRun.Failed)]
		passing := runs[slices.IndexFunc(runs, jobRun.Passed)]
		differing := differences(failing.Context(), passing.Context())
		found = append(found, finding.Finding{
			Subject: failing.ID(), Strength: float64(8 * (failed + passed)), Evidence: evidence,
			Summary: fmt.Sprintf("On the same files, the job %s passes or fails by how it is run.", failing.ID()),
			Observed: fmt.Sprintf(observed, len(runs), failed, failing.run.Verb, passed, passing.run.Verb,
				runs[0].branchAndCommit(), text.List(differing, 3)),
			Basis: tests.basis("cross-context", evidence, nil, differing),
		})
	}
	return tests.verdicts, found
}

func differences(a, b event.JobContext) (names []string) {
	if a.Mode != b.Mode {
		names = append(names, "mode")
	}
	if a.Capture != b.Capture {
		names = append(names, "capture")
	}
	if a.Siblings != b.Siblings {
		names = append(names, "siblings")
	}
	return names
}

var sequenceAnomaly = detector{find: findSequenceAnomaly, Rule: finding.Rule{
	ID: "sequence-anomaly", Title: "Passing tests run again", Family: gateFit, Scope: "branch", Tone: finding.Neutral,
	Threshold: 2, Unit: "test job runs",
	Limits:   unrecordedInputs,
	NextStep: "Rely on a pass until something changes.",
}}

func findSequenceAnomaly(h *history.History) (int, []finding.Finding) {
	tests := gatherTestRuns(h)
	commitOf := func(j jobRun) [2]string { return [2]string{j.run.Branch, j.run.Head} }
	var found []finding.Finding
	for _, sameInputs := range tests.repeats {
		for _, runs := range repeatsBy(sameInputs, commitOf) {
			repeats := countNeedlessRepeats(runs)
			// One repeat is normal: people run test, and then done.
			if repeats < 2 {
				continue
			}
			evidence := finding.Evidence{"repeats": float64(repeats), "runs": float64(len(runs))}
			found = append(found, finding.Finding{
				Subject: runs[0].run.Branch, Strength: float64(repeats), Evidence: evidence,
				Summary: fmt.Sprintf("The job %s was run %d more times on files that it had passed.",
					runs[0].ID(), repeats),
				Observed: fmt.Sprintf("%d of %d runs on %s, without --rerun.",
					repeats, len(runs), runs[0].branchAndCommit()),
				Basis: tests.basis("same-state", evidence, []string{"branch", "head"}, nil),
			})
		}
	}
	return tests.verdicts, found
}

// countNeedlessRepeats counts the passes that follow a pass, and that nobody asked for with --rerun.
func countNeedlessRepeats(runs []jobRun) (repeats int) {
	for i := 1; i < len(runs); i++ {
		if runs[i-1].Passed() && runs[i].Passed() && !runs[i].run.Rerun() {
			repeats++
		}
	}
	return repeats
}

// jobRun is one run of a test job whose inputs are fully known.
type jobRun struct {
	event.TestJob
	run *event.Event
}

func (j jobRun) branchAndCommit() string {
	return cmp.Or(j.run.Branch, "an unknown branch") + " at " + cmp.Or(j.run.Head, "an unknown commit")
}

// testRuns is what the logbook knows about the runs of test jobs.
type testRuns struct {
	// repeats has a group for each job that ran more than once on the same inputs.
	repeats [][]jobRun
	// recorded counts all job runs, and verdicts those with known inputs that passed or failed.
	recorded, verdicts int
	// excluded counts the runs of done and test whose inputs are not fully known.
	excluded int
}

func gatherTestRuns(h *history.History) (tests testRuns) {
	var runs []jobRun
	for _, run := range h.Actions {
		v := run.Validation
		if v != nil {
			tests.recorded += len(v.TestJobs)
		}
		if v != nil && v.Complete {
			for _, job := range v.TestJobs {
				runs = append(runs, jobRun{job, run})
			}
		} else if run.IsGate() || run.Verb == "test" {
			tests.excluded++
		}
	}
	tests.verdicts = list.Count(runs, jobRun.Passed) + list.Count(runs, jobRun.Failed)
	tests.repeats = repeatsBy(runs, func(j jobRun) uint64 { return j.Inputs })
	return tests
}

// basis tells a finding's reader which conditions its runs had in common, and in which they differed.
func (tests testRuns) basis(kind string, evidence finding.Evidence, alsoMatched, differing []string) *finding.Basis {
	basis := &finding.Basis{
		Kind:        kind,
		Matched:     append([]string{"state", "config", "setup", "writer", "job definition"}, alsoMatched...),
		Differing:   append([]string{}, differing...),
		Excluded:    tests.excluded,
		Limitations: []string{unrecordedInputs},
		Values:      evidence,
	}
	basis.State.Version = 1
	basis.State.Complete = true
	basis.Coverage.Comparable = tests.verdicts
	basis.Coverage.Denominator = tests.recorded
	basis.Coverage.Unit = "test job runs"
	return basis
}

// repeatsBy groups job runs by a key, in order of first appearance, and drops the groups of one.
func repeatsBy[K comparable](runs []jobRun, keyOf func(jobRun) K) [][]jobRun {
	var groups [][]jobRun
	index := map[K]int{}
	for _, run := range runs {
		key := keyOf(run)
		i, known := index[key]
		if !known {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], run)
	}
	return list.Filter(groups, func(group []jobRun) bool { return len(group) > 1 })
}

func passedAndFailed(runs []jobRun) bool {
	return slices.ContainsFunc(runs, jobRun.Failed) && slices.ContainsFunc(runs, jobRun.Passed)
}

func countVerdicts(runs []jobRun) (failed, passed int, evidence finding.Evidence) {
	failed, passed = list.Count(runs, jobRun.Failed), list.Count(runs, jobRun.Passed)
	return failed, passed, finding.Evidence{
		"runs": float64(failed + passed), "denominator": float64(len(runs)),
		"red": float64(failed), "green": float64(passed), "excluded_outcomes": float64(len(runs) - failed - passed),
	}
}
