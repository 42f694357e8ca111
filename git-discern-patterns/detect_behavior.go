package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

// habitual is how often something must happen to be a habit.
const habitual = 3

func trunkEdits(h *history) (int, []finding.Finding) {
	runs := where(h.runs, func(run *event) bool { return run.Branch == h.trunk && h.trunk != "" && !run.byPerson })
	dirty := count(runs, func(run *event) bool { return run.Clean == logbook.No })
	if dirty < habitual {
		return len(runs), nil
	}
	return len(runs), []finding.Finding{{
		Subject: h.trunk, Strength: float64(dirty),
		Summary:  fmt.Sprintf("The checkout of %s often has uncommitted edits.", h.trunk),
		Observed: fmt.Sprintf("%d of %d runs on the trunk found it dirty.", dirty, len(runs)),
		Evidence: finding.Evidence{"dirty_trunk_runs": float64(dirty), "trunk_runs": float64(len(runs))},
	}}
}

func countDriven(h *history) int {
	return count(h.runs, func(run *event) bool { return !run.byPerson })
}

func forceHabit(h *history) (int, []finding.Finding) {
	runs, forced := countDriven(h), where(h.driven, func(run *event) bool { return run.flagged("force") })
	if len(forced) < habitual {
		return runs, nil
	}
	verbs := map[string]int{}
	for _, run := range forced {
		verbs[run.Verb]++
	}
	return runs, []finding.Finding{{
		Strength: float64(len(forced)),
		Summary:  fmt.Sprintf("Agents or scripts keep using --force, with %s.", text.List(mostFirst(verbs), 3)),
		Observed: fmt.Sprintf("%d of %d runs that no person typed.", len(forced), runs),
		Evidence: finding.Evidence{"forced_runs": float64(len(forced)), "agent_driven_runs": float64(runs)},
	}}
}

func confirmedRerun(h *history) (int, []finding.Finding) {
	considered, dones := countDriven(h), withoutPeople(h.dones)
	reruns := count(dones, (*event).rerun)
	if reruns < habitual {
		return considered, nil
	}
	return considered, []finding.Finding{{
		Strength: float64(reruns),
		Summary:  "The gate keeps being told to run again on work it has seen.",
		Observed: fmt.Sprintf("%d of %d done runs asked for a rerun.", reruns, len(dones)),
		Evidence: finding.Evidence{"reruns": float64(reruns), "done_runs": float64(len(dones))},
	}}
}

func preAuthorizedLandings(h *history) (int, []finding.Finding) {
	landings := where(h.actions, func(run *event) bool { return run.landed() && run.consent != nil })
	granted := where(landings, func(run *event) bool { return strings.HasSuffix(run.consent.Source, "-grant") })
	if len(granted) < habitual {
		return len(landings), nil
	}
	share := func(scope, summary string, n int) finding.Finding {
		return finding.Finding{
			Subject: scope, Strength: float64(n), Summary: summary,
			Observed: fmt.Sprintf("%d of %d landings with consent on record.", n, len(landings)),
			Evidence: finding.Evidence{"granted_landings": float64(n), "landings": float64(len(landings))},
		}
	}
	found := []finding.Finding{share("", "Changes land by grant, without anyone being asked.", len(granted))}
	scopes := map[string]int{}
	for _, run := range granted {
		for _, scope := range run.consent.Scopes {
			scopes[scope]++
		}
	}
	for scope, n := range scopes {
		found = append(found, share(scope, fmt.Sprintf("The grant for scope %s has landed %s.", scope, text.Count(n, "change")), n))
	}
	return len(landings), found
}

func grantSuggestion(h *history) (int, []finding.Finding) {
	// Asking for consent is the step before getting it, and no answer of its own.
	accepts := where(h.actions, func(run *event) bool { return run.accepts() && !strings.HasPrefix(run.Error, "awaiting_") })
	latest := newest(accepts, likeAcceptsNeeded)
	approvedIn := map[string]int{}
	for _, run := range latest {
		if run.ok() && run.consent != nil && run.consent.Source == "conversation" {
			for _, scope := range run.confinedTo() {
				approvedIn[scope]++
			}
		}
	}
	const alike = likeAcceptsNeeded
	scopes := where(sortedKeys(approvedIn), func(scope string) bool { return approvedIn[scope] == alike })
	if len(scopes) == 0 || slices.ContainsFunc(scopes, func(scope string) bool { return slices.Contains(h.config.Acceptance.PreAuthorized, scope) }) {
		return len(accepts), nil
	}
	return len(accepts), []finding.Finding{{
		Subject: scopes[0], Strength: float64(alike),
		Summary:  fmt.Sprintf("You keep approving changes that touch only scope %s.", scopes[0]),
		Observed: fmt.Sprintf("All of the last %d accept runs, out of %d.", alike, len(accepts)),
		NextStep: fmt.Sprintf("If you would land them unseen, add %q to [acceptance].pre_authorized.", scopes[0]),
		Evidence: finding.Evidence{"landings": float64(alike), "accepts": float64(len(accepts))},
	}}
}

func abandonedWorktrees(h *history) (considered int, found []finding.Finding) {
	const idleDays = 7
	type task struct {
		runs             int
		last             time.Time
		driven, finished bool
	}
	tasks := map[string]task{}
	for _, run := range h.actions {
		if branch := run.Task(); h.isTask(branch) {
			before := tasks[branch]
			// A person may finish what an agent began.
			finished := before.finished && !run.started() || run.green() || run.landed()
			tasks[branch] = task{before.runs + 1, run.At, before.driven || !run.byPerson, finished}
		}
		for _, branch := range run.closed {
			delete(tasks, branch)
		}
	}
	for branch, task := range tasks {
		if !task.driven {
			continue
		}
		considered++
		if idle := int(h.runs[len(h.runs)-1].At.Sub(task.last) / (24 * time.Hour)); !task.finished && idle >= idleDays {
			found = append(found, finding.Finding{
				// Age alone must not lift a forgotten branch over everything else.
				Subject: branch, Strength: float64(min(idle, 10*idleDays) / idleDays),
				Summary:  fmt.Sprintf("Work on %s stopped %d days ago, short of a passing gate.", branch, idle),
				Observed: fmt.Sprintf("None of its %s passed done or landed. Days count to the newest run on record.", text.Count(task.runs, "run")),
				Evidence: finding.Evidence{"idle_days": float64(idle), "runs": float64(task.runs)},
			})
		}
	}
	return considered, found
}

func identityGap(h *history) (considered int, found []finding.Finding) {
	unknown := map[string]int{}
	for _, run := range h.runs {
		agent, client := run.agent, run.Driver.Client
		if agent != "" || client != nil {
			considered++
		}
		if client != nil && agent == "" && clientAgent(client) == "" {
			unknown[client.Name]++
		} else if agent == customAgent {
			unknown[customAgent]++
		}
	}
	for name, runs := range unknown {
		summary := fmt.Sprintf("The MCP client %q is not a known agent.", name)
		if name == customAgent {
			summary = "AI_AGENT names an agent that is not a known one."
		}
		if runs >= habitual {
			found = append(found, finding.Finding{
				Subject: name, Strength: float64(runs), Summary: summary,
				Observed: fmt.Sprintf("%d of %d runs with an identity.", runs, considered),
				Evidence: finding.Evidence{"runs": float64(runs), "identified_runs": float64(considered)},
			})
		}
	}
	return considered, found
}

// branchCohorts sorts branches by the one agent that drove them. It returns the
// agents over the minimums, and how many branches belong to none of those.
func branchCohorts(branches map[string][]*event) (agents []string, branchesOf map[string][]string, others int) {
	runsOf, branchesOf := map[string]int{}, map[string][]string{}
	for branch, runs := range branches {
		if agent := soleAgent(runs); agent != "" {
			runsOf[agent] += len(runs)
			branchesOf[agent] = append(branchesOf[agent], branch)
		}
	}
	agents, others = cohorts(runsOf), len(branches)
	for _, agent := range agents {
		others -= len(branchesOf[agent])
	}
	// By name, so that the order is no ranking.
	slices.Sort(agents)
	return agents, branchesOf, others
}

func withOthers(cohorts []string, others int) string {
	return strings.Join(cohorts, ", ") + when(others > 0, fmt.Sprintf("; %d more with no agent or a rare one", others)) + "."
}

func directRuns(runs []*event) []*event {
	return where(runs, func(run *event) bool { return !run.byPerson && !run.automated })
}

func cohortDoneThrash(h *history) (int, []finding.Finding) {
	dones := directRuns(h.dones)
	agents, branchesOf, others := branchCohorts(byBranch(dones))
	_, thrashes := finding.DoneThrash.Detect(entries(dones))
	thrashing := map[string]bool{}
	for _, thrash := range thrashes {
		thrashing[thrash.Subject] = true
	}
	var shares []string
	total, figures := 0, finding.Evidence{"other_branches": float64(others)}
	for _, agent := range agents {
		n := count(branchesOf[agent], func(branch string) bool { return thrashing[branch] })
		total += n
		shares = append(shares, fmt.Sprintf("%s %d of %d", agentLabel(agent), n, len(branchesOf[agent])))
		figures[agent+"_thrashing"], figures[agent+"_branches"] = float64(n), float64(len(branchesOf[agent]))
	}
	if total == 0 {
		return len(agents), nil
	}
	return len(agents), []finding.Finding{{
		Strength: 1, Evidence: figures,
		Summary:  fmt.Sprintf("The gate failed three times in a row on %s that one agent drove.", text.Count(total, "branch")),
		Observed: "Branches: " + withOthers(shares, others),
	}}
}
