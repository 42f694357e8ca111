package main

import (
	"slices"

	"git-discern/lib/logbook"
)

type workflowStats struct {
	Runs struct {
		Total    int        `json:"total"`
		Branches int        `json:"branches"`
		ByVerb   []verbRuns `json:"by_verb"`
		Evidence struct {
			Denominator  int `json:"denominator"`
			Complete     int `json:"complete"`
			Incomplete   int `json:"incomplete"`
			Unattributed int `json:"unattributed"`
		} `json:"evidence"`
		DirtyState dirtyStates `json:"dirty_state"`
	} `json:"runs"`
	Cycles struct {
		Total     int           `json:"total"`
		Branches  int           `json:"branches"`
		Routes    []routeCycles `json:"routes"`
		Precommit cycleTotals   `json:"precommit_to_clean_gate"`
	} `json:"cycles"`
	Cohorts *workflowCohorts `json:"cohorts,omitempty"`
}

type verbRuns struct {
	Verb      string `json:"verb"`
	Runs      int    `json:"runs"`
	Branches  int    `json:"branches"`
	Clean     int    `json:"clean"`
	Dirty     int    `json:"dirty"`
	Unknown   int    `json:"unknown"`
	Successes int    `json:"successes"`
	Failures  int    `json:"failures"`
	Retries   int    `json:"retries"`
}

type dirtyStates struct {
	Denominator   int `json:"denominator"`
	TrackedOnly   int `json:"tracked_only"`
	UntrackedOnly int `json:"untracked_only"`
	Mixed         int `json:"mixed"`
	Unclassified  int `json:"unclassified"`
}

type cycleTotals struct {
	Cycles    int `json:"cycles"`
	Branches  int `json:"branches"`
	Runs      int `json:"runs"`
	RetryRuns int `json:"retry_runs"`
}

type cycleOutcomes struct {
	Successful int `json:"successful_cycles"`
	Failed     int `json:"failed_cycles"`
	Retried    int `json:"retried_cycles"`
}

type routeCycles struct {
	Route string `json:"route"`
	cycleTotals
	cycleOutcomes
	SuccessfulRuns int `json:"successful_runs"`
	FailedRuns     int `json:"failed_runs"`
}

type workflowCohorts struct {
	Cycles       int            `json:"denominator_cycles"`
	Runs         int            `json:"denominator_runs"`
	Identities   []cohortCycles `json:"identities"`
	BelowMinimum struct {
		Cohorts int `json:"cohorts"`
		remainder
	} `json:"below_minimum"`
	Unattributed remainder `json:"unattributed"`
}

type remainder struct {
	Cycles int `json:"cycles"`
	Runs   int `json:"runs"`
}

type cohortCycles struct {
	agentRuns
	Cycles      int `json:"cycles"`
	TestFirst   int `json:"test_first_cycles"`
	CommitFirst int `json:"commit_first_cycles"`
	cycleOutcomes
}

const (
	testFirst   = "test-first"
	commitFirst = "commit-first"
	noRoute     = "unattributed"
)

// workflow is the checks that one change went through, on one branch under one epoch.
type workflow struct {
	runs []*event
	// proven is its latest pass of the gate on a clean tree.
	proven *event
}

func (w *workflow) route() string {
	switch w.runs[0].Clean {
	case logbook.No:
		return testFirst
	case logbook.Yes:
		return commitFirst
	}
	return noRoute
}

// movedOn reports whether a run is about new work, after a clean pass.
func (w *workflow) movedOn(run *event) bool {
	return w.proven != nil && (run.Clean == logbook.No || run.Head != "" && w.proven.Head != "" && run.Head != w.proven.Head)
}

// checkedBeforeCommit reports a run on uncommitted work, and a clean pass on a later commit.
func (w *workflow) checkedBeforeCommit() bool {
	return w.proven != nil && w.proven.Head != "" && slices.ContainsFunc(w.runs, func(run *event) bool {
		return run.Clean == logbook.No && run.Head != "" && run.Head != w.proven.Head
	})
}

func workflowsOf(h *history) (all []*workflow) {
	open := map[string]*workflow{}
	for _, run := range h.runs {
		if run.started() || run.landed() {
			delete(open, run.Task())
			continue
		}
		w := open[run.Branch]
		if w != nil && (run.Epoch != "" || run.validates()) && run.Epoch != w.runs[0].Epoch {
			delete(open, run.Branch)
			w = nil
		}
		if !run.validates() {
			continue
		}
		if w == nil || w.movedOn(run) {
			w = new(workflow)
			if all = append(all, w); run.Epoch != "" && run.Branch != "" {
				open[run.Branch] = w
			}
		}
		if w.runs = append(w.runs, run); run.cleanGreen() {
			w.proven = run
		}
	}
	return all
}

func runsIn(workflows []*workflow) []*event {
	return slices.Concat(collect(workflows, func(w *workflow) []*event { return w.runs })...)
}

func totalsOf(workflows []*workflow) cycleTotals {
	runs := runsIn(workflows)
	return cycleTotals{len(workflows), countBranches(runs), len(runs), len(runs) - len(workflows)}
}

func outcomesOf(workflows []*workflow) cycleOutcomes {
	return cycleOutcomes{
		Successful: count(workflows, func(w *workflow) bool { return w.proven != nil }),
		Failed:     count(workflows, func(w *workflow) bool { return slices.ContainsFunc(w.runs, (*event).failed) }),
		Retried:    count(workflows, func(w *workflow) bool { return len(w.runs) > 1 }),
	}
}

func onRoute(workflows []*workflow, route string) []*workflow {
	return where(workflows, func(w *workflow) bool { return w.route() == route })
}

func countWorkflows(h *history) (s workflowStats) {
	workflows := workflowsOf(h)
	runs, totals := runsIn(workflows), totalsOf(workflows)
	s.Runs.Total, s.Runs.Branches = totals.Runs, totals.Branches
	s.Cycles.Total, s.Cycles.Branches = totals.Cycles, totals.Branches
	for _, verb := range []string{"prepare", "test", "done"} {
		s.Runs.ByVerb = append(s.Runs.ByVerb, countVerb(verb, runs, workflows))
	}

	complete := where(runs, func(run *event) bool { return run.validation != nil && run.validation.comparable })
	evidence := &s.Runs.Evidence
	evidence.Denominator, evidence.Complete = len(runs), len(complete)
	evidence.Unattributed = count(runs, func(run *event) bool { return run.validation == nil })
	evidence.Incomplete = len(runs) - evidence.Complete - evidence.Unattributed
	s.Runs.DirtyState = countDirtyStates(where(complete, func(run *event) bool { return run.Clean == logbook.No }))

	for _, route := range []string{testFirst, commitFirst, noRoute} {
		taken := onRoute(workflows, route)
		runs := runsIn(taken)
		s.Cycles.Routes = append(s.Cycles.Routes, routeCycles{route, totalsOf(taken), outcomesOf(taken), count(runs, (*event).ok), count(runs, (*event).failed)})
	}
	s.Cycles.Precommit = totalsOf(where(workflows, (*workflow).checkedBeforeCommit))
	s.Cohorts = countWorkflowCohorts(workflows)
	return s
}

func countVerb(verb string, all []*event, workflows []*workflow) verbRuns {
	runs := where(all, func(run *event) bool { return run.Verb == verb })
	entered := map[logbook.Answer]int{}
	for _, run := range runs {
		entered[run.Clean]++
	}
	return verbRuns{
		Verb: verb, Runs: len(runs), Branches: countBranches(runs),
		Clean: entered[logbook.Yes], Dirty: entered[logbook.No], Unknown: entered[logbook.Unknown],
		Successes: count(runs, (*event).ok), Failures: count(runs, (*event).failed),
		Retries: len(runs) - count(workflows, func(w *workflow) bool { return w.runs[0].Verb == verb }),
	}
}

func countDirtyStates(runs []*event) dirtyStates {
	s := dirtyStates{Denominator: len(runs)}
	for _, run := range runs {
		switch v := run.validation; {
		case !v.standalone || !v.tracked && !v.untracked:
			s.Unclassified++
		case v.tracked && v.untracked:
			s.Mixed++
		case v.tracked:
			s.TrackedOnly++
		default:
			s.UntrackedOnly++
		}
	}
	return s
}

func countWorkflowCohorts(workflows []*workflow) *workflowCohorts {
	s := &workflowCohorts{Cycles: len(workflows)}
	workflowsBy, runsOf := map[string][]*workflow{}, map[string]int{}
	for _, w := range workflows {
		agent := soleAgent(w.runs)
		workflowsBy[agent] = append(workflowsBy[agent], w)
		runsOf[agent] += len(w.runs)
		s.Runs += len(w.runs)
	}
	s.Unattributed = remainder{len(workflowsBy[""]), runsOf[""]}
	delete(runsOf, "")
	agents := cohorts(runsOf)
	if len(agents) < cohortsToCompare {
		return nil
	}
	for _, agent := range agents {
		own := workflowsBy[agent]
		s.Identities = append(s.Identities, cohortCycles{
			agentRuns{agent, agentLabel(agent), runsOf[agent]}, len(own), len(onRoute(own, testFirst)), len(onRoute(own, commitFirst)), outcomesOf(own),
		})
		delete(runsOf, agent)
	}
	for agent, runs := range runsOf {
		s.BelowMinimum.Cohorts++
		s.BelowMinimum.Cycles += len(workflowsBy[agent])
		s.BelowMinimum.Runs += runs
	}
	return s
}
