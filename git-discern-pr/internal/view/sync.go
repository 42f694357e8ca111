// Package view turns what the commands did into reports.
package view

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/syncing"
	"git-discern/lib/page"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// SyncData is the result of a sync.
type SyncData struct {
	Trunk        syncing.TrunkResult `json:"trunk"`
	ForgeFailure *forge.Failure      `json:"forge_failure,omitempty"`
	Pruned       []string            `json:"pruned"`
	// Prunable is true if there is something to prune, and no consent.
	Prunable bool          `json:"prunable"`
	Tasks    []syncing.Row `json:"tasks"`
}

// Synced reports to a user who stands in dir. The first hints are given.
func Synced(data SyncData, dir string, hints []result.Hint) verb.Report {
	hints = slices.Concat(hints, syncHints(data, dir))
	title := "Synced"
	var behind []string
	for _, row := range data.Tasks {
		if row.NeedsUpdate {
			behind = append(behind, row.ID)
		}
	}
	return verb.Report{Data: data, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		p.Fields(
			page.Field{Label: "Trunk", Value: trunkSentence(data.Trunk)},
			page.Field{Label: "Pruned", Value: strings.Join(data.Pruned, ", ")},
			page.Field{Label: "To update", Value: strings.Join(behind, ", ")},
		)
		p.Section("Tasks")
		columns := []page.Column{{Heading: "TASK", Elastic: true}, {Heading: "STATE"}, {Heading: "PR", Optional: true}}
		var rows []page.Row
		for _, row := range data.Tasks {
			cells := []page.Cell{{Text: row.ID}, {Text: row.State}, {Text: summary(row.PullRequest)}}
			rows = append(rows, page.Row{Cells: cells})
		}
		p.Table(columns, rows)
		p.Hints("Next action", hints)
	}}
}

// ownWork are the ids of status's advice that a sync has no bearing on, or that would send the user back to it.
var ownWork = []string{"done", "commit", "uncommitted", "no-work", "review", "accept", "sync", "pull-request"}

func syncHints(data SyncData, dir string) (hints []result.Hint) {
	if data.ForgeFailure != nil && data.ForgeFailure.Advice.Text != "" {
		hints = append(hints, data.ForgeFailure.Advice)
	}
	hints = append(hints, data.Trunk.Hints...)
	if data.Prunable {
		hints = append(hints, result.Hint{
			ID: "prune", Text: "Clear what has landed.", Command: "git discern worktree prune --yes",
		})
	}
	for _, row := range data.Tasks {
		switch action := row.Action; {
		case action == nil || len(action.Argv) == 0 || slices.Contains(ownWork, action.ID):
		case row.State == "landed" && data.Prunable:
		default:
			hints = append(hints, action.Hint(dir))
		}
	}
	return hints
}

func trunkSentence(t syncing.TrunkResult) string {
	commits := text.Count(t.Commits, "commit")
	switch t.Outcome {
	case "current":
		return t.Name + " is up to date"
	case "advanced":
		return t.Name + " moved forward by " + commits
	case "ahead":
		return t.Name + " is ahead of the remote's"
	case "diverged":
		return t.Name + " has diverged from the remote's, and lacks " + commits
	case "left":
		return t.Name + " stays " + commits + " behind: " + t.Reason
	}
	return ""
}

// summary is such as "#12 open, approved, checks passed".
func summary(record *pullrequest.Record) string {
	if record == nil {
		return ""
	}
	state := string(record.State)
	if record.Draft && record.State == pullrequest.Open {
		state = "draft"
	}
	facts := []string{strings.TrimSpace("#" + strconv.Itoa(record.Number) + " " + state)}
	if record.State == pullrequest.Open && record.Review != "" {
		facts = append(facts, strings.ReplaceAll(string(record.Review), "_", " "))
	}
	if record.State == pullrequest.Open && record.Checks != "" {
		facts = append(facts, "checks "+string(record.Checks))
	}
	return strings.Join(facts, ", ")
}
