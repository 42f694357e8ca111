package detail

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Mark stands before a task's title, as in the table of status.
func Mark(t *fleet.Task) screen.Cell {
	needsDecision := []string{
		"stopped", "conflicting", "refused", "stale", "stale-proven", "changes-requested", "pr-closed",
	}
	switch {
	case slices.Contains(needsDecision, t.State):
		return screen.Toned(page.Warn, "!")
	case t.Group == fleet.NeedsAttention:
		return screen.Toned(page.Bad, "✗")
	case t.State == fleet.Landed:
		return screen.Toned(page.Dim, "✓")
	case t.Consent != "":
		return screen.Toned(page.Good, "✓")
	case t.State == "editing":
		return screen.Toned(page.Warn, "●")
	case t.Group == fleet.Working:
		return screen.Toned(page.Accent, "●")
	case t.State == "empty" || t.Kind == fleet.Main || t.Group == fleet.Unread:
		return screen.Cell{Text: " "}
	}
	return screen.Cell{Text: "○"}
}

// Note is the little that a row says of its task.
func Note(t *fleet.Task, now time.Time) screen.Cell {
	note := screen.Toned(page.Dim, stateWords(t, now))
	if t.Group == fleet.NeedsAttention || t.Busy() {
		note.Tone = Mark(t).Tone
	}
	if t.PullRequest != nil {
		note.Text += "  #" + strconv.Itoa(t.PullRequest.Number)
	}
	return note
}

func stateWords(t *fleet.Task, now time.Time) string {
	switch {
	case t.Running != nil:
		verb := cmp.Or(map[string]string{"done": "checks", "accept": "landing"}[t.Running.Verb], t.Running.Verb)
		return screen.Join(verb, text.Duration(now.Sub(t.Running.Started)))
	case t.Kind == fleet.Parked || t.Kind == fleet.Completed:
		return text.Ago(t.LastActivity, now)
	case t.State == "checks-failed" && len(t.FailedChecks) == 1:
		return t.FailedChecks[0] + " failed"
	case t.State == "stopped" && t.Conflicts > 0:
		return text.Count(t.Conflicts, "conflict")
	case t.State == "editing":
		return text.Count(t.ChangedFiles, "file")
	case t.State == "queued":
		return "place " + strconv.Itoa(t.Queued.Position)
	case t.State == fleet.Landed:
		return "not yet pruned"
	case slices.Contains([]string{"ready", "awaiting-owner", "approved"}, t.State) && t.ProofSummary().Diffstat != nil:
		return size(t.ProofSummary().Insertions, t.ProofSummary().Deletions)
	case t.Kind == fleet.Main && t.Group == fleet.Idle:
		return ""
	}
	return strings.ReplaceAll(t.State, "-", " ")
}

// Headline says in one line how a task stands.
func Headline(t *fleet.Task, now time.Time) string {
	switch {
	case t.Running != nil && t.Running.TypicalMS >= 1000:
		typical := time.Duration(t.Running.TypicalMS) * time.Millisecond
		return stateWords(t, now) + " (usually " + text.Duration(typical) + ")"
	case t.Kind == fleet.Parked || t.Kind == fleet.Completed:
		return t.State + " " + stateWords(t, now)
	case t.Consent != "":
		consent := strings.ReplaceAll(t.Consent, "-", " ")
		return screen.Join(verdict(t.ProofSummary().Line), text.Ago(t.ProvenAt, now), consent)
	case t.State == "editing":
		return screen.Join(stateWords(t, now)+" changed", text.Ago(t.LastActivity, now))
	case t.LastActivity.IsZero():
		return stateWords(t, now)
	}
	return screen.Join(stateWords(t, now), text.Ago(t.LastActivity, now))
}

// verdict is the part of a Proof's line that counts the checks.
func verdict(line string) string {
	first, _, _ := strings.Cut(line, ";")
	return first[max(0, strings.LastIndex(first, "passed ")):]
}
