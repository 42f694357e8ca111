package detect

import (
	"fmt"
	"slices"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/finding"
	"git-discern/lib/text"
)

// Investigation is a cause that findings suggest together, and one experiment that would test it.
type Investigation struct {
	// ID is the kind, and for one that has a Subject "kind/subject".
	ID      string `json:"id"`
	Title   string `json:"title"`
	Subject string `json:"subject,omitempty"`
	// FindingIDs name the detectors behind the Observations.
	FindingIDs   []string      `json:"finding_ids"`
	Observations []Observation `json:"observations"`
	// EvidenceBoundary says what the logbook cannot show.
	EvidenceBoundary string `json:"evidence_boundary"`
	Summary          string `json:"summary"`
	Observed         string `json:"observed"`
	DiagnosticAction string `json:"diagnostic_action"`
	// Command begins the DiagnosticAction, where one command can.
	Command string `json:"command,omitempty"`
	// Falsifier is the result that would rule the cause out.
	Falsifier string `json:"falsifier"`
}

// Observation is a finding that an investigation rests on.
type Observation struct {
	Detector string           `json:"detector"`
	Subject  string           `json:"subject,omitempty"`
	Observed string           `json:"observed"`
	Evidence finding.Evidence `json:"evidence"`
}

// findings are those of each detector by its id, strongest first.
type findings map[string][]finding.Finding

// Investigate joins the detectors' results. It ranks nothing, and keeps three investigations of a kind at most.
func Investigate(h *history.History, results []Result) []Investigation {
	const mostOfAKind = 3
	found := findings{}
	for _, r := range results {
		found[r.State.ID] = list.Filter(r.Findings, func(f finding.Finding) bool { return !isTooFewNote(f) })
	}
	all := []Investigation{}
	for _, investigate := range []func(*history.History, findings) []Investigation{
		validationInstability, feedbackLoop, validationScheduling, standardVariance,
	} {
		ofKind := investigate(h, found)
		all = append(all, ofKind[:min(len(ofKind), mostOfAKind)]...)
	}
	return all
}

// on completes an investigation with the findings that it rests on, which are each of another detector.
func (i Investigation) on(sources ...finding.Finding) Investigation {
	if i.Subject != "" {
		i.ID += "/" + i.Subject
	}
	for _, f := range sources {
		i.FindingIDs = append(i.FindingIDs, f.Detector)
		i.Observations = append(i.Observations, Observation{f.Detector, f.Subject, f.Observed, f.Evidence})
	}
	return i
}

// gateCommand is empty if the gate is not installed.
func gateCommand(h *history.History, words ...string) string {
	if !h.Installed("gate") {
		return ""
	}
	return text.Command(append([]string{"git", "discern"}, words...)...)
}

func validationInstability(_ *history.History, found findings) []Investigation {
	flakes, reruns := found[sameTreeFlake.ID], found[confirmedRerun.ID]
	if len(flakes) == 0 || len(reruns) == 0 {
		return nil
	}
	flake, rerun := flakes[0], reruns[0]
	return []Investigation{Investigation{
		ID: "validation-instability", Title: "Reruns and a flaky test",
		Summary: fmt.Sprintf("The gate may be run again so often because the job %s cannot be trusted.", flake.Subject),
		Observed: fmt.Sprintf("On the same files it has %.0f failed and %.0f passed runs, and %.0f done runs asked "+
			"for a rerun.", flake.Evidence["red"], flake.Evidence["green"], rerun.Evidence["reruns"]),
		EvidenceBoundary: "The reason for a rerun is not recorded. " + unrecordedInputs,
		DiagnosticAction: "Repeat the job on one commit until it fails. Then change one thing at a time, " +
			"such as the seed, the clock or a service.",
		Falsifier: "The cause is another if reruns go on after the job has been made steady.",
	}.on(flake, rerun)}
}

func feedbackLoop(h *history.History, found findings) (all []Investigation) {
	if len(found[finding.SkippedPrepare.ID]) == 0 {
		return nil
	}
	skippedOn := map[string]finding.Finding{}
	for _, f := range found[finding.SkippedPrepare.ID] {
		skippedOn[f.Subject] = f
	}
	gateRuns := history.ByBranch(history.Unattended(h.GateRuns))
	for _, thrash := range found[finding.DoneThrash.ID] {
		branch := thrash.Subject
		skipped, both := skippedOn[branch]
		if runs := gateRuns[branch]; !both || len(runs) == 0 || len(sameConditionsAsNewest(runs)) < len(runs) {
			continue
		}
		all = append(all, Investigation{
			ID: "feedback-loop", Title: "The whole gate as the first check", Subject: branch,
			Summary: fmt.Sprintf("On %s, done may be finding what prepare would find sooner.", branch),
			Observed: fmt.Sprintf("It failed %.0f times in a row, and its fixers edited %.0f commits, under one setup.",
				thrash.Evidence["consecutive_failures"], skipped.Evidence["heads"]),
			EvidenceBoundary: "The failures may be of tests, which prepare does not run.",
			DiagnosticAction: "For the next few commits, run prepare before each one.",
			Command:          gateCommand(h, "prepare"),
			Falsifier:        "The cause is another if the gate fails as often on commits that passed prepare.",
		}.on(thrash, skipped))
	}
	return all
}

func validationScheduling(h *history.History, found findings) []Investigation {
	masked := found[maskedFailures.ID]
	if len(masked) == 0 {
		return nil
	}
	// The other findings are about the present setup, so the masking must be too.
	timed := timedGateRuns(h)
	if len(timed) == 0 {
		return nil
	}
	present := conditionsOf(timed[len(timed)-1])
	isOther := func(run *event.Event) bool { return conditionsOf(run) != present }
	retries := slices.DeleteFunc(gateRetries(h), func(r retry) bool { return isOther(r.failed) || isOther(r.next) })
	cost := costOfMasking(retries)
	if cost.masked < minRepeats || cost.saved > 1.5*cost.lost {
		return nil
	}
	slow := slices.Concat(found[dominantStage.ID], found[generatorGateShare.ID])
	if !slices.ContainsFunc(recentCappedRuns(h), isOther) {
		slow = append(slow, found[slotContention.ID]...)
	}
	if len(slow) == 0 {
		return nil
	}
	const observed = "Under the present setup, %d retries met a failure that had been cut short. They took %s, " +
		"and stopping early saved at most %s. %s"
	return []Investigation{Investigation{
		ID: "validation-scheduling", Title: "Extra rounds of a slow gate",
		Summary: "Stopping at the first failure may cost more than it saves, since each further round is slow.",
		Observed: fmt.Sprintf(observed, cost.masked, number.Duration(cost.lost), number.Duration(cost.saved),
			slow[0].Summary),
		EvidenceBoundary: "The edit between two rounds may have caused the second failure.",
		DiagnosticAction: "Set [gate].fail_fast = false for the next few tasks, and change nothing else.",
		Falsifier:        "Stopping early is no fault if tasks take as long to pass without it.",
	}.on(masked[0], slow[0])}
}

func standardVariance(h *history.History, found findings) (all []Investigation) {
	if len(found[standardTrajectory.ID]) == 0 {
		return nil
	}
	measurements := h.Measurements()
	for _, trajectory := range found[standardTrajectory.ID] {
		name := trajectory.Subject
		recent := list.Last(measurements[name], minReadings)
		latest, setbacks := recent[len(recent)-1], countSetbacks(recent)
		if !latest.PinEligible || setbacks == 0 || !awaitsPin(h, name, latest) {
			continue
		}
		all = append(all, Investigation{
			ID: "standard-variance", Title: "A gain that may not hold", Subject: name,
			Summary: fmt.Sprintf("The standard %s could be pinned at %s, but has fallen back lately.",
				name, number.Decimal(latest.Value)),
			Observed: fmt.Sprintf("%d of its last %d readings broke the limit or were worse than the one before.",
				setbacks, len(recent)),
			EvidenceBoundary: "Readings come from all branches, so a difference may be a real change.",
			DiagnosticAction: "Do not pin it yet. Measure it a few times on one commit.",
			Command:          gateCommand(h, "standards", "--force", "--", name),
			Falsifier:        "The measure is steady if it gives one value each time on one commit.",
		}.on(trajectory))
	}
	return all
}
