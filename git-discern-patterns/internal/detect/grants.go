package detect

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
	"git-discern/lib/text"
)

var preAuthorizedLandings = detector{find: findPreAuthorizedLandings, Rule: finding.Rule{
	ID: "pre-authorized-landings", Title: "Landings by grant", Family: behavior, Tone: finding.Neutral,
	Threshold: 8, Unit: "landings with consent",
	Limits:   "It says nothing of what was in them.",
	NextStep: "Check that the grants still cover only what you would land unseen.",
}}

func findPreAuthorizedLandings(h *history.History) (int, []finding.Finding) {
	landings := list.Filter(h.Actions, func(run *event.Event) bool { return run.Landed() && run.Consent != nil })
	granted := list.Filter(landings, func(run *event.Event) bool {
		return strings.HasSuffix(run.Consent.Source, "-grant")
	})
	if len(granted) < minRepeats {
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
	byScope := map[string]int{}
	for _, run := range granted {
		for _, scope := range run.Consent.Scopes {
			byScope[scope]++
		}
	}
	for scope, n := range byScope {
		summary := fmt.Sprintf("The grant for scope %s has landed %s.", scope, text.Count(n, "change"))
		found = append(found, share(scope, summary, n))
	}
	return len(landings), found
}

// approvalsInARow is how many approvals in one scope it takes to suggest a grant for it.
const approvalsInARow = 12

var grantSuggestion = detector{find: findGrantSuggestion, Rule: finding.Rule{
	ID: "grant-suggestion", Title: "Consent that is always given", Family: behavior, Tone: finding.Neutral,
	Threshold: approvalsInARow, Unit: "accept runs",
	Limits: "Changes that you turned down before an accept ran are not recorded.",
}}

func findGrantSuggestion(h *history.History) (int, []finding.Finding) {
	// An accept that stops to ask for consent comes before each approval, and must not break the row.
	accepts := list.Filter(h.Actions, func(run *event.Event) bool {
		return run.IsAccept() && !strings.HasPrefix(run.Error, "awaiting_")
	})
	approvals := map[string]int{}
	for _, run := range list.Last(accepts, approvalsInARow) {
		if run.OK() && run.Consent != nil && run.Consent.Source == "conversation" {
			for _, scope := range run.ConfinedTo() {
				approvals[scope]++
			}
		}
	}
	alwaysApproved := func(scope string) bool { return approvals[scope] == approvalsInARow }
	granted := func(scope string) bool { return slices.Contains(h.Config.Acceptance.PreAuthorized, scope) }
	scopes := list.Filter(list.SortedKeys(approvals), alwaysApproved)
	if len(scopes) == 0 || slices.ContainsFunc(scopes, granted) {
		return len(accepts), nil
	}
	return len(accepts), []finding.Finding{{
		Subject: scopes[0], Strength: approvalsInARow,
		Summary:  fmt.Sprintf("You keep approving changes that touch only scope %s.", scopes[0]),
		Observed: fmt.Sprintf("All of the last %d accept runs, out of %d.", approvalsInARow, len(accepts)),
		NextStep: fmt.Sprintf("If you would land them unseen, add %q to [acceptance].pre_authorized.", scopes[0]),
		Evidence: finding.Evidence{"landings": approvalsInARow, "accepts": float64(len(accepts))},
	}}
}
