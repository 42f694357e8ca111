package stats

import (
	"slices"

	"git-discern/git-discern-patterns/internal/agent"
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// Workflows counts the runs of prepare, test and done, and the changes that they checked.
type Workflows struct {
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
	Cohorts *WorkflowCohorts `json:"cohorts,omitempty"`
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

// WorkflowCohorts counts each agent's workflows, if there are enough agents to compare.
type WorkflowCohorts struct {
	Cycles       int            `json:"denominator_cycles"`
	Runs         int            `json:"denominator_runs"`
	Identities   []cohortCycles `json:"identities"`
	BelowMinimum struct {
		Cohorts int `json:"cohorts"`
		Remainder
	} `json:"below_minimum"`
	Unattributed Remainder `json:"unattributed"`
}

// Remainder counts the workflows that belong to no listed agent.
type Remainder struct {
	Cycles int `json:"cycles"`
	Runs   int `json:"runs"`
}

type cohortCycles struct {
	AgentRuns
	Cycles      int `json:"cycles"`
	TestFirst   int `json:"test_first_cycles"`
	CommitFirst int `json:"commit_first_cycles"`
	cycleOutcomes
}

// The routes of a workflow say whether its first check ran on uncommitted work.
const (
	TestFirst    = "test-first"
	CommitFirst  = "commit-first"
	UnknownRoute = "unattributed"
)

// workflow is the checks that one change went through, on one branch with one discern.toml. JSON calls it a cycle.
type workflow struct {
	runs []*event.Event
	// lastCleanPass is nil until the gate passes with nothing uncommitted.
	lastCleanPass *event.Event
}

func (w *workflow) route() string {
	switch w.runs[0].Clean {
	case logbook.No:
		return TestFirst
	case logbook.Yes:
		return CommitFirst
	}
	return UnknownRoute
}

// isOverAt reports a run that belongs to the next change: it follows a clean pass, and finds an edit or another commit.
func (w *workflow) isOverAt(run *event.Event) bool {
	pass := w.lastCleanPass
	return pass != nil && (run.Clean == logbook.No || run.Head != "" && pass.Head != "" && run.Head != pass.Head)
}

// checkedBeforeCommit reports a run on uncommitted work, and a clean pass on a later commit.
func (w *workflow) checkedBeforeCommit() bool {
	pass := w.lastCleanPass
	return pass != nil && pass.Head != "" && slices.ContainsFunc(w.runs, func(run *event.Event) bool {
		return run.Clean == logbook.No && run.Head != "" && run.Head != pass.Head
	})
}

func (w *workflow) hadFailure() bool { return slices.ContainsFunc(w.runs, (*event.Event).Failed) }

func workflowsOf(h *history.History) (all []*workflow) {
	open := map[string]*workflow{}
	for _, run := range h.Runs {
		if run.Started() || run.Landed() {
			delete(open, run.Task())
			continue
		}
		w := open[run.Branch]
		// Any run under other settings ends the workflow, even one that only looked.
		if w != nil && (run.Epoch != "" || run.IsCheck()) && run.Epoch != w.runs[0].Epoch {
			delete(open, run.Branch)
			w = nil
		}
		if !run.IsCheck() {
			continue
		}
		if w == nil || w.isOverAt(run) {
			w = new(workflow)
			all = append(all, w)
			// A run without a branch or settings on record cannot be joined to a later one.
			if run.Epoch != "" && run.Branch != "" {
				open[run.Branch] = w
			}
		}
		w.runs = append(w.runs, run)
		if run.CleanGreen() {
			w.lastCleanPass = run
		}
	}
	return all
}

func runsIn(workflows []*workflow) []*event.Event {
	return slices.Concat(list.Map(workflows, func(w *workflow) []*event.Event { return w.runs })...)
}

func totalsOf(workflows []*workflow) cycleTotals {
	runs := runsIn(workflows)
	return cycleTotals{len(workflows), history.CountBranches(runs), len(runs), len(runs) - len(workflows)}
}

func outcomesOf(workflows []*workflow) cycleOutcomes {
	return cycleOutcomes{
		Successful: list.Count(workflows, func(w *workflow) bool { return w.lastCleanPass != nil }),
		Failed:     list.Count(workflows, (*workflow).hadFailure),
		Retried:    list.Count(workflows, func(w *workflow) bool { return len(w.runs) > 1 }),
	}
}

func onRoute(workflows []*workflow, route string) []*workflow {
	return list.Filter(workflows, func(w *workflow) bool { return w.route() == route })
}

func countWorkflows(h *history.History) (s Workflows) {
	workflows := workflowsOf(h)
	runs, totals := runsIn(workflows), totalsOf(workflows)
	s.Runs.Total, s.Runs.Branches = totals.Runs, totals.Branches
	s.Cycles.Total, s.Cycles.Branches = totals.Cycles, totals.Branches
	for _, verb := range []string{"prepare", "test", "done"} {
		s.Runs.ByVerb = append(s.Runs.ByVerb, countVerb(verb, runs, workflows))
	}

	complete := list.Filter(runs, func(run *event.Event) bool {
		return run.Validation != nil && run.Validation.Complete
	})
	evidence := &s.Runs.Evidence
	evidence.Denominator, evidence.Complete = len(runs), len(complete)
	evidence.Unattributed = list.Count(runs, func(run *event.Event) bool { return run.Validation == nil })
	evidence.Incomplete = len(runs) - evidence.Complete - evidence.Unattributed
	dirty := list.Filter(complete, func(run *event.Event) bool { return run.Clean == logbook.No })
	s.Runs.DirtyState = countDirtyStates(dirty)

	for _, route := range []string{TestFirst, CommitFirst, UnknownRoute} {
		taken := onRoute(workflows, route)
		runs := runsIn(taken)
		s.Cycles.Routes = append(s.Cycles.Routes, routeCycles{
			Route:          route,
			cycleTotals:    totalsOf(taken),
			cycleOutcomes:  outcomesOf(taken),
			SuccessfulRuns: list.Count(runs, (*event.Event).OK),
			FailedRuns:     list.Count(runs, (*event.Event).Failed),
		})
	}
	s.Cycles.Precommit = totalsOf(list.Filter(workflows, (*workflow).checkedBeforeCommit))
	s.Cohorts = countWorkflowCohorts(workflows)
	return s
}

func countVerb(verb string, all []*event.Event, workflows []*workflow) verbRuns {
	runs := list.Filter(all, func(run *event.Event) bool { return run.Verb == verb })
	byClean := map[logbook.Answer]int{}
	for _, run := range runs {
		byClean[run.Clean]++
	}
	return verbRuns{
		Verb: verb, Runs: len(runs), Branches: history.CountBranches(runs),
		Clean: byClean[logbook.Yes], Dirty: byClean[logbook.No], Unknown: byClean[logbook.Unknown],
		Successes: list.Count(runs, (*event.Event).OK), Failures: list.Count(runs, (*event.Event).Failed),
		Retries: len(runs) - list.Count(workflows, func(w *workflow) bool { return w.runs[0].Verb == verb }),
	}
}

func countDirtyStates(runs []*event.Event) dirtyStates {
	s := dirtyStates{Denominator: len(runs)}
	for _, run := range runs {
		switch v := run.Validation; {
		case !v.Standalone || !v.HasEdits && !v.HasNewFiles:
			s.Unclassified++
		case v.HasEdits && v.HasNewFiles:
			s.Mixed++
		case v.HasEdits:
			s.TrackedOnly++
		default:
			s.UntrackedOnly++
		}
	}
	return s
}

func countWorkflowCohorts(workflows []*workflow) *WorkflowCohorts {
	s := &WorkflowCohorts{Cycles: len(workflows)}
	byAgent, runsByAgent := map[string][]*workflow{}, map[string]int{}
	for _, w := range workflows {
		id := history.SoleAgent(w.runs)
		byAgent[id] = append(byAgent[id], w)
		runsByAgent[id] += len(w.runs)
		s.Runs += len(w.runs)
	}
	s.Unattributed = Remainder{len(byAgent[""]), runsByAgent[""]}
	delete(runsByAgent, "")
	agents := agent.Cohorts(runsByAgent)
	if len(agents) < agent.MinCohorts {
		return nil
	}
	for _, id := range agents {
		own := byAgent[id]
		s.Identities = append(s.Identities, cohortCycles{
			AgentRuns:     AgentRuns{id, agent.Label(id), runsByAgent[id]},
			Cycles:        len(own),
			TestFirst:     len(onRoute(own, TestFirst)),
			CommitFirst:   len(onRoute(own, CommitFirst)),
			cycleOutcomes: outcomesOf(own),
		})
		delete(runsByAgent, id)
	}
	for id, runs := range runsByAgent {
		s.BelowMinimum.Cohorts++
		s.BelowMinimum.Cycles += len(byAgent[id])
		s.BelowMinimum.Runs += runs
	}
	return s
}
