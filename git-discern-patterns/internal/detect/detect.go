// Package detect holds the detectors: pure functions that look through a history for something that keeps
// happening. To add one, write its rule and function in the file of its subject, list it in registry,
// and give it a test case and a row in docs/reference/patterns.md.
package detect

import (
	"cmp"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
)

// The families into which detectors are sorted.
const (
	behavior   = "behavior"
	gateFit    = "gate-fit"
	funnel     = "funnel"
	trajectory = "trajectory"
)

// minRepeats is how often something must happen to count as a habit.
const minRepeats = 3

type detector struct {
	finding.Rule
	// find says how many of the rule's Unit it considered, and what it found among them.
	find func(*history.History) (considered int, found []finding.Finding)
	// inline marks a detector whose findings status or done show too.
	inline bool
	// commandVerb is the verb that runs the command which its findings advise, and so must be installed.
	commandVerb string
}

// registry lists the detectors in the order in which reports show their states.
var registry = []detector{
	inline(finding.DoneThrash, ""),
	inline(finding.RefusalLoop, ""),
	hintFollowThrough,
	tipAdoption,
	inline(finding.SkippedPrepare, "gate"),
	inline(finding.DirtyDoneChurn, ""),
	trunkEdits,
	forceHabit,
	confirmedRerun,
	dormantVerbs,
	preAuthorizedLandings,
	grantSuggestion,
	abandonedWorktrees,
	identityGap,
	providerFit,
	cohortDoneThrash,

	sequenceAnomaly,
	dominantStage,
	generatorGateShare,
	slotContention,
	maskedFailures,
	durationCreep,
	fixStageIdle,
	recurringDiagnostic,
	sameTreeFlake,
	executionContextDivergence,
	checkpointDead,
	checkpointNoisy,
	checkpointVaried,

	loopsToGreen,
	cohortLoopsToGreen,
	cycleTime,
	giantCommitLanding,
	updateFriction,
	recurringMergeConflicts,

	standardTrajectory,
	redRateHistory,
}

// inline adapts a detector of lib/finding to a whole history.
func inline(shared finding.Inline, commandVerb string) detector {
	find := func(h *history.History) (int, []finding.Finding) { return shared.Detect(entries(h.Unattended)) }
	return detector{Rule: shared.Rule, find: find, inline: true, commandVerb: commandVerb}
}

func entries(runs []*event.Event) []*logbook.Entry {
	return list.Map(runs, func(run *event.Event) *logbook.Entry { return run.Entry })
}

// The values of State.Status.
const (
	Fired        = "fired"
	Quiet        = "quiet"
	Insufficient = "insufficient-evidence"
)

// State says how much evidence a detector had, and whether it found anything.
type State struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Family     string `json:"family"`
	Scope      string `json:"scope"`
	Tier       string `json:"tier"`
	Status     string `json:"status"`
	Considered int    `json:"considered"`
	Threshold  int    `json:"threshold"`
	Findings   int    `json:"findings"`
	// Unit is what Considered and Threshold count.
	Unit string `json:"-"`
}

// Result is the outcome of one detector.
type Result struct {
	State State
	// Findings are strongest first.
	Findings []finding.Finding
}

// All runs every detector.
func All(h *history.History) []Result {
	return list.MapParallel(registry, func(d detector) Result { return d.run(h) })
}

func (d detector) run(h *history.History) Result {
	rule := d.Rule
	rule.Scope = cmp.Or(rule.Scope, "project")
	considered, found := d.find(h)
	found = rule.Judge(considered, found)
	if d.commandVerb != "" && len(found) > 0 && !h.Installed(d.commandVerb) {
		for i := range found {
			found[i].Command = ""
		}
	}
	state := State{
		ID: rule.ID, Title: rule.Title, Family: rule.Family, Scope: rule.Scope, Tier: "batch", Status: Quiet,
		Considered: considered, Threshold: rule.Threshold, Findings: len(found), Unit: rule.Unit,
	}
	if d.inline {
		state.Tier = "inline"
	}
	if considered < rule.Threshold {
		state.Status = Insufficient
	} else if len(found) > 0 {
		state.Status = Fired
	}
	return Result{State: state, Findings: found}
}
