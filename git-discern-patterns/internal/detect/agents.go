package detect

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/agent"
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	supported "git-discern/lib/agent"
	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

const noRanking = "Agents get different tasks, so this ranks nobody."

var identityGap = detector{find: findIdentityGap, Rule: finding.Rule{
	ID: "identity-gap", Title: "Agents without a name", Family: behavior, Tone: finding.Neutral,
	Threshold: 5, Unit: "runs with an identity",
	Limits:   "A client names itself, and may be a proxy for another.",
	NextStep: "Compare the name with the known agents in docs/patterns.md.",
}}

func findIdentityGap(h *history.History) (considered int, found []finding.Finding) {
	unknown := map[string]int{}
	for _, run := range h.Runs {
		client := run.Driver.Client
		if run.Agent != "" || client != nil {
			considered++
		}
		if client != nil && run.Agent == "" && agent.OfClient(client) == "" {
			unknown[client.Name]++
		} else if run.Agent == agent.Custom {
			unknown[agent.Custom]++
		}
	}
	for name, runs := range unknown {
		if runs < minRepeats {
			continue
		}
		summary := fmt.Sprintf("The MCP client %q is not a known agent.", name)
		if name == agent.Custom {
			summary = "AI_AGENT names an agent that is not a known one."
		}
		found = append(found, finding.Finding{
			Subject: name, Strength: float64(runs), Summary: summary,
			Observed: fmt.Sprintf("%d of %d runs with an identity.", runs, considered),
			Evidence: finding.Evidence{"runs": float64(runs), "identified_runs": float64(considered)},
		})
	}
	return considered, found
}

var providerFit = detector{find: findProviderFit, commandVerb: "setup", Rule: finding.Rule{
	ID: "provider-fit", Title: "Agents that are not set up", Family: behavior,
	Threshold: 5, Unit: "runs by an agent",
	Limits: "It may have been set up by hand, or have left the project since.",
}}

func findProviderFit(h *history.History) (considered int, found []finding.Finding) {
	runsByAgent := map[string]int{}
	for _, run := range h.Runs {
		if run.Agent != "" {
			considered++
			runsByAgent[run.Agent]++
		}
	}
	// Without a discern.toml, setup keeps the list of agents elsewhere.
	if h.Config.Path == "" {
		return considered, nil
	}
	listed := list.Map(h.Config.AgentNames, supported.Canonical)
	for _, id := range supported.Names {
		runs := runsByAgent[id]
		if runs < minRepeats || slices.Contains(listed, id) {
			continue
		}
		found = append(found, finding.Finding{
			// The cap keeps a busy agent from ranking above every other finding.
			Subject: id, Strength: float64(min(runs, 10)),
			Summary:  agent.Label(id) + " works here, but [project].agents does not list it.",
			Observed: fmt.Sprintf("%d of %d runs by an agent.", runs, considered),
			Evidence: finding.Evidence{"runs": float64(runs), "attributed_runs": float64(considered)},
			NextStep: "Give it the project's instructions, tools and hooks.",
			Command:  "git discern setup agents " + id,
		})
	}
	return considered, found
}

var cohortDoneThrash = detector{find: findCohortDoneThrash, Rule: finding.Rule{
	ID: "cohort-done-thrash", Title: "Repeated failures by agent", Family: behavior, Tone: finding.Neutral,
	Threshold: agent.MinCohorts, Unit: "cohorts",
	Limits:   noRanking,
	NextStep: "Read the failures on those branches.",
}}

func findCohortDoneThrash(h *history.History) (int, []finding.Finding) {
	gateRuns := possiblyByAgents(h.GateRuns)
	cohorts, others := branchCohorts(history.ByBranch(gateRuns))
	_, streaks := finding.DoneThrash.Detect(entries(gateRuns))
	hasStreak := map[string]bool{}
	for _, streak := range streaks {
		hasStreak[streak.Subject] = true
	}
	var shares []string
	total := 0
	evidence := finding.Evidence{"other_branches": float64(others)}
	for _, c := range cohorts {
		n := list.Count(c.branches, func(branch string) bool { return hasStreak[branch] })
		total += n
		shares = append(shares, fmt.Sprintf("%s %d of %d", agent.Label(c.agent), n, len(c.branches)))
		evidence[c.agent+"_thrashing"] = float64(n)
		evidence[c.agent+"_branches"] = float64(len(c.branches))
	}
	if total == 0 {
		return len(cohorts), nil
	}
	return len(cohorts), []finding.Finding{{
		Strength: 1, Evidence: evidence,
		Summary: fmt.Sprintf("The gate failed three times in a row on %s that one agent drove.",
			text.Count(total, "branch")),
		Observed: "Branches: " + listWithOthers(shares, others),
	}}
}

var cohortLoopsToGreen = detector{find: findCohortLoopsToGreen, Rule: finding.Rule{
	ID: "cohort-loops-to-green", Title: "Failures before a pass, by agent", Family: funnel, Tone: finding.Neutral,
	Threshold: agent.MinCohorts, Unit: "cohorts",
	Limits:   noRanking,
	NextStep: "Nothing to do, unless like tasks go differently.",
}}

func findCohortLoopsToGreen(h *history.History) (int, []finding.Finding) {
	checks := checksUntilGreen(h, possiblyByAgents(h.Actions))
	cohorts, others := branchCohorts(checks)
	redRuns := func(branch string) float64 { return float64(countRed(checks[branch])) }
	var medians, sizes []string
	evidence := finding.Evidence{}
	for _, c := range cohorts {
		if len(c.branches) < 2 {
			others += len(c.branches)
			continue
		}
		median := logbook.Median(list.Map(c.branches, redRuns))
		medians = append(medians, agent.Label(c.agent)+" "+number.Decimal(median))
		sizes = append(sizes, fmt.Sprintf("%s %d", agent.Label(c.agent), len(c.branches)))
		evidence[c.agent+"_median_red_runs"] = median
		evidence[c.agent+"_branches"] = float64(len(c.branches))
	}
	if len(medians) < agent.MinCohorts {
		return len(cohorts), nil
	}
	evidence["other_branches"] = float64(others)
	return len(cohorts), []finding.Finding{{
		Strength: 1, Evidence: evidence,
		Summary:  "Failed runs before a branch first passes, at the median: " + strings.Join(medians, ", ") + ".",
		Observed: "Green branches: " + listWithOthers(sizes, others),
	}}
}

// possiblyByAgents drops the runs that a person typed, and those that another verb started.
func possiblyByAgents(runs []*event.Event) []*event.Event {
	return list.Filter(runs, func(run *event.Event) bool { return !run.ByPerson && !run.Automated })
}

// cohort is an agent, and the branches on which no other agent worked.
type cohort struct {
	agent    string
	branches []string
}

// branchCohorts returns the agents that have enough runs, in alphabetical order so that it
// reads as no ranking. It also counts the branches that belong to none of them.
func branchCohorts(runsByBranch map[string][]*event.Event) (cohorts []cohort, others int) {
	runsByAgent, branchesByAgent := map[string]int{}, map[string][]string{}
	for branch, runs := range runsByBranch {
		if id := history.SoleAgent(runs); id != "" {
			runsByAgent[id] += len(runs)
			branchesByAgent[id] = append(branchesByAgent[id], branch)
		}
	}
	ids := agent.Cohorts(runsByAgent)
	slices.Sort(ids)
	others = len(runsByBranch)
	for _, id := range ids {
		cohorts = append(cohorts, cohort{id, branchesByAgent[id]})
		others -= len(branchesByAgent[id])
	}
	return cohorts, others
}

func listWithOthers(cohorts []string, others int) string {
	listed := strings.Join(cohorts, ", ")
	if others == 0 {
		return listed + "."
	}
	return fmt.Sprintf("%s; %d more with no agent or a rare one.", listed, others)
}
