package stats

import (
	"git-discern/git-discern-patterns/internal/agent"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// Agents counts the runs of each coding agent.
type Agents struct {
	Detected     int          `json:"detected"`
	PerDay       []int        `json:"per_day,omitempty"`
	Identities   []agentUsage `json:"identities"`
	BelowMinimum *rareAgents  `json:"below_minimum,omitempty"`
	Unattributed int          `json:"unattributed_runs"`
	// Runs counts all runs that no other verb started, with or without an agent.
	Runs int `json:"-"`
}

type agentUsage struct {
	AgentRuns
	DoneRuns int   `json:"done_runs"`
	Greens   int   `json:"greens"`
	PerDay   []int `json:"per_day,omitempty"`
}

type rareAgents struct {
	Agents int `json:"agents"`
	Runs   int `json:"runs"`
}

// AgentRuns is the number of runs of one agent.
type AgentRuns struct {
	Agent string `json:"agent"`
	Label string `json:"label"`
	Runs  int    `json:"runs"`
}

func countAgents(h *history.History, span calendar) Agents {
	s := Agents{PerDay: span.series(nil), Identities: []agentUsage{}}
	usages := map[string]*agentUsage{}
	for _, run := range h.Runs {
		if run.Automated {
			continue
		}
		s.Runs++
		if run.Agent == "" {
			s.Unattributed++
			continue
		}
		usage := usages[run.Agent]
		if usage == nil {
			name := AgentRuns{Agent: run.Agent, Label: agent.Label(run.Agent)}
			usage = &agentUsage{AgentRuns: name, PerDay: span.series(nil)}
			usages[run.Agent] = usage
		}
		usage.Runs++
		span.add(usage.PerDay, run)
		span.add(s.PerDay, run)
		if run.IsGate() {
			usage.DoneRuns++
		}
		if run.Green() {
			usage.Greens++
		}
	}
	s.Detected = len(usages)

	runsByAgent := map[string]int{}
	for id, usage := range usages {
		runsByAgent[id] = usage.Runs
	}
	rare := rareAgents{Agents: s.Detected, Runs: s.Runs - s.Unattributed}
	// The list needs no limit: a cohort has a tenth of the runs, so there are ten at most.
	for _, id := range agent.Cohorts(runsByAgent) {
		s.Identities = append(s.Identities, *usages[id])
		rare.Agents--
		rare.Runs -= runsByAgent[id]
	}
	if rare.Agents > 0 {
		s.BelowMinimum = &rare
	}
	return s
}

// Population says who made the runs. Every report has it, with or without stats.
type Population struct {
	Analyzed   int         `json:"analyzed"`
	Agent      int         `json:"agent"`
	Human      int         `json:"human"`
	Automation int         `json:"automation"`
	Unknown    int         `json:"unknown"`
	Identities []AgentRuns `json:"identities"`
}

// CountPopulation sorts the runs by the kind of their driver, and by agent.
func CountPopulation(h *history.History) Population {
	byKind, byAgent := map[string]int{}, map[string]int{}
	for _, run := range h.Runs {
		byKind[run.By()]++
		if run.Agent != "" {
			byAgent[run.Agent]++
		}
	}
	return Population{
		Analyzed:   len(h.Runs),
		Agent:      byKind[logbook.ByAgent],
		Human:      byKind[logbook.ByHuman],
		Automation: byKind[logbook.ByAutomation],
		Unknown:    byKind[logbook.ByUnknown],
		Identities: list.Map(list.ByCount(byAgent), func(id string) AgentRuns {
			return AgentRuns{id, agent.Label(id), byAgent[id]}
		}),
	}
}
