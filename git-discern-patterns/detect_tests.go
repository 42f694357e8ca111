package main

import (
	"cmp"
	"fmt"
	"slices"

	"git-discern/lib/finding"
	"git-discern/lib/text"
)

// jobRun is one run of a test job whose inputs are fully known.
type jobRun struct {
	testJob
	run *event
}

func (j jobRun) passed() bool { return j.outcome.Value() == "passed" }

func (j jobRun) red() bool { return j.outcome.Value() == "failed" }

// testEvidence holds the runs of test jobs, grouped by their inputs.
type testEvidence struct {
	groups [][]jobRun
	// verdicts counts the job runs that passed or failed, and all those with any evidence.
	verdicts, all int
	// excluded counts the runs whose evidence is missing or incomplete.
	excluded int
}

func gatherTestEvidence(h *history) (e testEvidence) {
	var runs []jobRun
	for _, run := range h.actions {
		v := run.validation
		if v != nil {
			e.all += len(v.testJobs)
		}
		if v != nil && v.comparable {
			for _, job := range v.testJobs {
				runs = append(runs, jobRun{job, run})
			}
		} else if run.Verb == "done" || run.Verb == "test" {
			e.excluded++
		}
	}
	e.verdicts = count(runs, jobRun.passed) + count(runs, jobRun.red)
	e.groups = repeatsBy(runs, func(j jobRun) uint64 { return j.inputs })
	return e
}

// repeatsBy groups job runs in order of first appearance, and drops groups of one.
func repeatsBy[K comparable](runs []jobRun, key func(jobRun) K) [][]jobRun {
	return where(groupsBy(runs, key), func(group []jobRun) bool { return len(group) > 1 })
}

func groupsBy[K comparable](runs []jobRun, key func(jobRun) K) (groups [][]jobRun) {
	place := map[K]int{}
	for _, run := range runs {
		i, known := place[key(run)]
		if !known {
			i, groups = len(groups), append(groups, nil)
			place[key(run)] = i
		}
		groups[i] = append(groups[i], run)
	}
	return groups
}

func contextOf(j jobRun) jobContext { return j.context.Value() }

func (e testEvidence) basis(kind string, figures finding.Evidence, alsoMatched, differing []string) *finding.Basis {
	basis := &finding.Basis{
		Kind: kind, Excluded: e.excluded, Differing: append([]string{}, differing...),
		Matched:     append([]string{"state", "config", "setup", "writer", "job definition"}, alsoMatched...),
		Limitations: []string{outsideInputs}, Values: figures,
	}
	basis.State.Version, basis.State.Complete = 1, true
	basis.Coverage.Comparable, basis.Coverage.Denominator, basis.Coverage.Unit = e.verdicts, e.all, "test job runs"
	return basis
}

func verdictFigures(group []jobRun) (red, green int, figures finding.Evidence) {
	red, green = count(group, jobRun.red), count(group, jobRun.passed)
	return red, green, finding.Evidence{
		"runs": float64(red + green), "denominator": float64(len(group)),
		"red": float64(red), "green": float64(green), "excluded_outcomes": float64(len(group) - red - green),
	}
}

// place says where a job ran, for someone who wants to go there.
func (j jobRun) place() string {
	return cmp.Or(j.run.Branch, "an unknown branch") + " at " + cmp.Or(j.run.Head, "an unknown commit")
}

func sameTreeFlake(h *history) (int, []finding.Finding) {
	evidence := gatherTestEvidence(h)
	var found []finding.Finding
	for _, sameInputs := range evidence.groups {
		for _, group := range repeatsBy(sameInputs, contextOf) {
			if red, green, figures := verdictFigures(group); red > 0 && green > 0 {
				job := group[0].id.Value()
				found = append(found, finding.Finding{
					Subject: job, Strength: float64(10 * (red + green)), Evidence: figures,
					Summary:  fmt.Sprintf("The job %s both passed and failed on the same files.", job),
					Observed: fmt.Sprintf("%d failed and %d passed of %d runs made the same way, first on %s.", red, green, len(group), group[0].place()),
					Basis:    evidence.basis("same-state", figures, []string{"mode", "capture", "siblings"}, nil),
				})
			}
		}
	}
	return evidence.verdicts, found
}

func executionContextDivergence(h *history) (int, []finding.Finding) {
	evidence := gatherTestEvidence(h)
	var found []finding.Finding
	for _, group := range evidence.groups {
		flaky := slices.ContainsFunc(groupsBy(group, contextOf), func(runs []jobRun) bool {
			return slices.ContainsFunc(runs, jobRun.red) && slices.ContainsFunc(runs, jobRun.passed)
		})
		red, green, figures := verdictFigures(group)
		if flaky || red == 0 || green == 0 {
			continue
		}
		failing, passing := group[slices.IndexFunc(group, jobRun.red)], group[slices.IndexFunc(group, jobRun.passed)]
		differing := contextOf(failing).differences(contextOf(passing))
		found = append(found, finding.Finding{
			Subject: failing.id.Value(), Strength: float64(8 * (red + green)), Evidence: figures,
			Summary: fmt.Sprintf("On the same files, the job %s passes or fails by how it is run.", failing.id.Value()),
			Observed: fmt.Sprintf("Of %d runs, %d failed (under %s) and %d passed (under %s), first on %s. They differ in %s.",
				len(group), red, failing.run.Verb, green, passing.run.Verb, group[0].place(), text.List(differing, 3)),
			Basis: evidence.basis("cross-context", figures, nil, differing),
		})
	}
	return evidence.verdicts, found
}

func (c jobContext) differences(other jobContext) (names []string) {
	if c.mode != other.mode {
		names = append(names, "mode")
	}
	if c.capture != other.capture {
		names = append(names, "capture")
	}
	if c.siblings != other.siblings {
		names = append(names, "siblings")
	}
	return names
}

func sequenceAnomaly(h *history) (int, []finding.Finding) {
	evidence := gatherTestEvidence(h)
	var found []finding.Finding
	for _, sameInputs := range evidence.groups {
		for _, group := range repeatsBy(sameInputs, func(j jobRun) [2]string { return [2]string{j.run.Branch, j.run.Head} }) {
			repeats := 0
			for i, again := range group[1:] {
				if group[i].passed() && again.passed() && !again.run.rerun() {
					repeats++
				}
			}
			// One repeat is the usual test before done.
			if repeats >= 2 {
				figures := finding.Evidence{"repeats": float64(repeats), "runs": float64(len(group))}
				found = append(found, finding.Finding{
					Subject: group[0].run.Branch, Strength: float64(repeats),
					Summary:  fmt.Sprintf("The job %s was run %d more times on files that it had passed.", group[0].id.Value(), repeats),
					Observed: fmt.Sprintf("%d of %d runs on %s, without --rerun.", repeats, len(group), group[0].place()),
					Evidence: figures,
					Basis:    evidence.basis("same-state", figures, []string{"branch", "head"}, nil),
				})
			}
		}
	}
	return evidence.verdicts, found
}
