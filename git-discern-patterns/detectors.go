package main

import (
	"fmt"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

// detectFunc is pure. It says how much evidence it had, and what it found in it.
type detectFunc func(*history) (considered int, found []finding.Finding)

type detector struct {
	finding.Rule
	detect detectFunc
	// inline detectors are shown by status or done too.
	inline bool
}

// The thresholds of detectors that also apply them to a part of their evidence.
const (
	timedDonesNeeded  = 5
	creepRunsNeeded   = 8
	fixerRunsNeeded   = 10
	updatesNeeded     = 6
	readingsNeeded    = 5
	landingsNeeded    = 3
	likeAcceptsNeeded = 12
)

const (
	behavior   = "behavior"
	gateFit    = "gate-fit"
	funnel     = "funnel"
	trajectory = "trajectory"

	unlikeTasks   = "Agents get different tasks, so this ranks nobody."
	outsideInputs = "Ignored files, services, clocks, random seeds and other processes are not recorded."
	todaysConfig  = "Checkpoints are those of today's discern.toml."
)

var registry = []detector{
	inline(finding.DoneThrash),
	inline(finding.RefusalLoop),
	inline(finding.SkippedPrepare),
	inline(finding.DirtyDoneChurn),
	batch(trunkEdits, finding.Rule{
		ID: "trunk-edits", Title: "Edits on the trunk", Family: behavior, Threshold: 3, Unit: "runs on the trunk",
		Limits: "One edit left in place counts at every run, whoever made it.", NextStep: "Start each change in a worktree of its own.",
	}),
	batch(forceHabit, finding.Rule{
		ID: "force-habit", Title: "Forcing", Family: behavior, Threshold: 3, Unit: "runs",
		Limits: "The reasons are not recorded.", NextStep: "Mend what the refusals are about, so that --force is not needed.",
	}),
	batch(confirmedRerun, finding.Rule{
		ID: "confirmed-rerun", Title: "Reruns of the gate", Family: behavior, Threshold: 3, Unit: "runs", Tone: finding.Neutral,
		Limits: "The reasons are not recorded.", NextStep: "Find out why an earlier result was not trusted.",
	}),
	batch(preAuthorizedLandings, finding.Rule{
		ID: "pre-authorized-landings", Title: "Landings by grant", Family: behavior, Threshold: 8, Unit: "landings with consent", Tone: finding.Neutral,
		Limits: "It says nothing of what was in them.", NextStep: "Check that the grants still cover only what you would land unseen.",
	}),
	batch(grantSuggestion, finding.Rule{
		ID: "grant-suggestion", Title: "Consent that is always given", Family: behavior, Threshold: likeAcceptsNeeded, Unit: "accept runs", Tone: finding.Neutral,
		Limits: "Changes that you turned down before an accept ran are not recorded.",
	}),
	batch(abandonedWorktrees, finding.Rule{
		ID: "abandoned-worktrees", Title: "Work left unfinished", Family: behavior, Threshold: 2, Unit: "task branches",
		Limits: "It may have been dropped, or finished with plain git.", NextStep: "See what is still there, then finish it or drop it.", Command: "git discern status --all",
	}),
	batch(identityGap, finding.Rule{
		ID: "identity-gap", Title: "Agents without a name", Family: behavior, Threshold: 5, Unit: "runs with an identity", Tone: finding.Neutral,
		Limits: "A client names itself, and may be a proxy for another.", NextStep: "Compare the name with the known agents in docs/patterns.md.",
	}),
	batch(cohortDoneThrash, finding.Rule{
		ID: "cohort-done-thrash", Title: "Repeated failures by agent", Family: behavior, Threshold: cohortsToCompare, Unit: "cohorts", Tone: finding.Neutral,
		Limits: unlikeTasks, NextStep: "Read the failures on those branches.",
	}),

	batch(sequenceAnomaly, finding.Rule{
		ID: "sequence-anomaly", Title: "Passing tests run again", Family: gateFit, Scope: "branch", Threshold: 2, Unit: "test job runs", Tone: finding.Neutral,
		Limits: outsideInputs, NextStep: "Rely on a pass until something changes.",
	}),
	batch(dominantStage, finding.Rule{
		ID: "dominant-stage", Title: "One job takes most of the time", Family: gateFit, Threshold: timedDonesNeeded, Unit: "timed done runs",
		Limits: "Jobs overlap, so job time is more than wall time.", NextStep: "Remove those needless runs or waits before tuning the job itself.",
	}),
	batch(slotContention, finding.Rule{
		ID: "slot-contention", Title: "Waiting for a test slot", Family: gateFit, Threshold: 6, Unit: "capped runs",
		Limits: "More runs at once may slow each of them.", NextStep: "Raise [gate].concurrent_test_runs if the machine has room.",
	}),
	batch(maskedFailures, finding.Rule{
		ID: "masked-failures", Title: "Failures hidden by stopping early", Family: gateFit, Threshold: 6, Unit: "retries of a failed done",
		Limits: "The edit between two runs may have caused the second failure.", NextStep: "Try [gate].fail_fast = false for a while.",
	}),
	batch(durationCreep, finding.Rule{
		ID: "duration-creep", Title: "A gate that slows", Family: gateFit, Threshold: creepRunsNeeded, Unit: "measured green done runs",
		Limits: "The machine's load is not recorded.", NextStep: "Compare the jobs' times, and find the one that grew.",
	}),
	batch(fixStageIdle, finding.Rule{
		ID: "fix-stage-idle", Title: "Fixers with nothing to fix", Family: gateFit, Threshold: fixerRunsNeeded, Unit: "runs with a fixer",
		Limits: "Edits that a fixer makes to uncommitted work leave no record.", NextStep: "Narrow the fixers to changed files, or make them checks, which run side by side.",
	}),
	batch(recurringDiagnostic, finding.Rule{
		ID: "recurring-diagnostic", Title: "The same complaint on many branches", Family: gateFit, Threshold: 5, Unit: "failures with diagnostics",
		Limits: "One fault on the trunk shows on every branch made from it.", NextStep: "Put the rule in the project's instructions, or let a fixer apply it.",
	}),
	batch(sameTreeFlake, finding.Rule{
		ID: "same-tree-flake", Title: "Flaky tests", Family: gateFit, Threshold: 2, Unit: "test job runs",
		Limits: outsideInputs, NextStep: "Run the job in a loop on one commit until it fails.",
	}),
	batch(executionContextDivergence, finding.Rule{
		ID: "execution-context-divergence", Title: "Tests that depend on how they are run", Family: gateFit, Threshold: 2, Unit: "test job runs",
		Limits: outsideInputs, NextStep: "Look for a file, port or order that the job shares with what runs before or beside it.",
	}),
	batch(checkpointDead, finding.Rule{
		ID: "checkpoint-dead", Title: "Checkpoints that never fire", Family: gateFit, Threshold: 8, Unit: "gated branches",
		Limits: todaysConfig + " One that guards a rare change is meant to be quiet.", NextStep: "Check that its paths still exist, then widen it or remove it.",
	}),
	batch(checkpointNoisy, finding.Rule{
		ID: "checkpoint-noisy", Title: "Checkpoints that always fire", Family: gateFit, Threshold: 8, Unit: "gated branches",
		Limits: todaysConfig, NextStep: "Narrow its paths to the changes that the question is about.",
	}),
	batch(checkpointVaried, finding.Rule{
		ID: "checkpoint-varied", Title: "Checkpoints that are waived", Family: gateFit, Threshold: landingsNeeded, Unit: "landings where one fired",
		Limits: "The reasons are not recorded.", NextStep: "Reword its question to ask for what you do require.",
	}),

	batch(loopsToGreen, finding.Rule{
		ID: "loops-to-green", Title: "A long way to the first pass", Family: funnel, Scope: "branch", Threshold: 2, Unit: "green branches",
		Limits: "Writing tests first fails runs on purpose.", NextStep: "Look for a cause that the failures share.",
	}),
	batch(cohortLoopsToGreen, finding.Rule{
		ID: "cohort-loops-to-green", Title: "Failures before a pass, by agent", Family: funnel, Threshold: cohortsToCompare, Unit: "cohorts", Tone: finding.Neutral,
		Limits: unlikeTasks, NextStep: "Nothing to do, unless like tasks go differently.",
	}),
	batch(cycleTime, finding.Rule{
		ID: "cycle-time", Title: "From start to landing", Family: funnel, Threshold: 3, Unit: "cycles", Tone: finding.Neutral,
		Limits: "It is clock time, with pauses, and only of tasks that landed.", NextStep: "See what held up the longest.",
	}),
	batch(giantCommitLanding, finding.Rule{
		ID: "giant-commit-landing", Title: "One large commit", Family: funnel, Scope: "branch", Threshold: 3, Unit: "clean green done runs",
		Limits: "Generated and moved lines count like any others.", NextStep: "Commit in steps that can be reviewed and reverted alone.",
	}),
	batch(updateFriction, finding.Rule{
		ID: "update-friction", Title: "Updates that grow", Family: funnel, Threshold: updatesNeeded, Unit: "updates",
		Limits: "A busier trunk looks the same as later updates.", NextStep: "Update sooner, or land smaller changes.",
	}),
	batch(recurringMergeConflicts, finding.Rule{
		ID: "recurring-merge-conflicts", Title: "Files that keep conflicting", Family: funnel, Threshold: 3, Unit: "merges",
		Limits: "Merges made with plain git are not recorded.", NextStep: "Split the file, or generate it from parts that tasks do not share.",
	}),

	batch(standardTrajectory, finding.Rule{
		ID: "standard-trajectory", Title: "Where a standard is heading", Family: trajectory, Threshold: readingsNeeded, Unit: "readings of one standard",
		Limits: "Readings come from all branches, landed or not.",
	}),
	batch(redRateHistory, finding.Rule{
		ID: "red-rate-history", Title: "Failures by month", Family: trajectory, Threshold: 3, Unit: "months", Tone: finding.Neutral,
		Limits: "All verbs count, so more looking lowers the rate.", NextStep: "Watch the trend, more than any one month.",
	}),
}

func batch(detect detectFunc, rule finding.Rule) detector {
	if rule.Scope == "" {
		rule.Scope = "project"
	}
	return detector{Rule: rule, detect: detect}
}

func inline(shared finding.Inline) detector {
	return detector{Rule: shared.Rule, inline: true, detect: func(h *history) (int, []finding.Finding) {
		return shared.Detect(entries(h.driven))
	}}
}

func entries(runs []*event) []*logbook.Entry {
	return collect(runs, func(run *event) *logbook.Entry { return run.Entry })
}

// underOneSetup runs a detector that compares times or sizes. Those are comparable
// only under the newest run's settings, release and client; too few such gives a note.
func underOneSetup(runs []*event, needed int, detect func(runs []*event) []finding.Finding) (int, []finding.Finding) {
	if len(runs) < needed {
		return len(runs), nil
	}
	setupOf := func(run *event) [3]string {
		setup := [3]string{run.Epoch, run.Writer}
		if run.Driver.Client != nil {
			setup[2] = run.Driver.Client.Version
		}
		return setup
	}
	current := setupOf(runs[len(runs)-1])
	alike := where(runs, func(run *event) bool { return setupOf(run) == current })
	if len(alike) >= needed {
		return len(runs), detect(alike)
	}
	return len(runs), []finding.Finding{{
		Tone: finding.Neutral, Summary: "Too few runs share the present setup to compare them.",
		Observed: fmt.Sprintf("%d of %d runs have the newest one's settings, release and client; %d are needed.", len(alike), len(runs), needed),
		Limits:   "Runs under another setup are left out.", NextStep: "Check back after more runs.",
		Evidence: finding.Evidence{"comparable_runs": float64(len(alike)), "runs": float64(len(runs))},
	}}
}

// halves gives the median of a measure over the earlier runs and over the later ones.
func halves(runs []*event, measure func(*event) float64) (earlier, later float64) {
	values := collect(runs, measure)
	return logbook.Median(values[:len(values)/2]), logbook.Median(values[len(values)/2:])
}
