// Package view lays status out as a page, for a terminal or as Markdown. It decides nothing.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-status/internal/advice"
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Render writes the whole page. A section with nothing in it does not appear.
func Render(p *page.Page, s *snapshot.Snapshot, a *assess.Assessment, advised advice.Advice) {
	p.Title(headline(p, s))
	p.Gap()
	renderTable(p, s, a)
	renderFocus(p, s)
	if s.Request.Verbose {
		renderProofs(p, s, a)
	}
	if batch := advice.WatchBatch(s); batch.Text != "" && batch != advised.Next {
		p.Hints("Under way", []result.Hint{batch})
	}
	renderQueue(p, s)
	if s.Request.Verbose {
		renderLanded(p, s)
	}
	renderParked(p, s)
	p.Hints("Owner attention", advised.Attention)
	renderRisks(p, s, a)
	p.Hints("From the logbook", advised.Findings)
	if next := advised.Next; next.Text != "" {
		p.Section("Next action")
		p.Item(page.Normal, next.Text, next.Command)
	}
}

func headline(p *page.Page, s *snapshot.Snapshot) string {
	trunkName := "trunk " + s.Trunk.Name
	switch {
	case s.Trunk.Name == "":
		trunkName = "no trunk"
	case len(s.Refs) == 0:
		trunkName += " (no commits)"
	case len(s.Trunk.Tips()) == 0:
		trunkName += " (missing)"
	}
	name := cmp.Or(s.Config.Project.Name, s.Config.Project.Slug)
	return p.Join(name, trunkName, text.Count(len(s.Tasks()), "task"), remoteStanding(p, s))
}

// remoteStanding says how the local trunk stands against the remote one.
func remoteStanding(p *page.Page, s *snapshot.Snapshot) string {
	if s.Trunk.Remote.ID == "" {
		return ""
	}
	words := git.ShortName(s.Trunk.Remote.Name)
	switch m := s.Trunk.Drift; {
	case m == nil:
	case !m.Counted:
		words = "distance to " + words + " unknown"
	case m.Ahead+m.Behind == 0:
		words += " current"
	default:
		words = drift(p, m.Ahead, m.Behind) + " from " + words
		if standing := s.Standing(m); standing == trunk.Lagging || standing == trunk.Stale {
			words += " (" + string(standing) + ")"
		}
	}
	if !s.Trunk.FetchedAt.IsZero() {
		words += ", fetched " + text.Ago(s.Trunk.FetchedAt, s.Now)
	}
	return words
}

func drift(p *page.Page, ahead, behind int) string {
	var parts []string
	if ahead > 0 {
		parts = append(parts, p.Glyph("↑", "+")+strconv.Itoa(ahead))
	}
	if behind > 0 {
		parts = append(parts, p.Glyph("↓", "-")+strconv.Itoa(behind))
	}
	return strings.Join(parts, " ")
}

func renderProofs(p *page.Page, s *snapshot.Snapshot, a *assess.Assessment) {
	for _, row := range a.Rows {
		if row.Proof.Status == proof.Missing {
			continue
		}
		p.Section("Proof of " + row.Name())
		if !row.Proven() {
			p.Item(page.Warn, "It does not hold: "+row.Proof.Reason+".", "")
		}
		if row.Proof.Record != nil {
			row.Proof.Record.Render(p, s.Now)
		}
	}
}

func renderQueue(p *page.Page, s *snapshot.Snapshot) {
	queue := landing.Queue{Entries: slices.Clone(s.Landings.Queue)}
	checkouts := s.ByGitDir()
	for i, entry := range queue.Entries {
		if entry.Reason == "" && checkouts[entry.Checkout.GitDir].ConflictsWithTrunk() {
			queue.Entries[i].Reason = "It conflicts with " + s.Trunk.BaseName() + "."
		}
	}
	var focus project.Checkout
	if s.Focus != nil {
		focus.GitDir = s.Focus.GitDir
	}
	queue.Render(p, focus, s.Request.Limit(len(queue.Entries)))
}

func renderLanded(p *page.Page, s *snapshot.Snapshot) {
	p.Section("Landed")
	var fields []page.Field
	for _, landed := range s.Landings.Completed {
		grounds := cmp.Or(landed.ProofLine, git.ShortID(landed.Head)+" without Proof")
		fields = append(fields, page.Field{Label: text.Ago(landed.CompletedAt, s.Now), Value: grounds})
	}
	p.Fields(fields...)
}

func renderParked(p *page.Page, s *snapshot.Snapshot) {
	all := s.Leftovers.Parked
	if len(all) == 0 {
		return
	}
	p.Section("Parked")
	for _, parked := range all[:s.Request.Limit(len(all))] {
		holds := ""
		if parked.Uncommitted {
			holds = "with uncommitted work"
		}
		p.Item(page.Normal, p.Join(parked.ID, parked.Task.Title, holds, text.Ago(parked.ParkedAt, s.Now)), "")
	}
	resume := "Resume it:"
	if len(all) > 1 {
		resume = "Resume the newest of " + strconv.Itoa(len(all)) + ":"
	}
	p.Item(page.Dim, resume, advice.Resume(s, all[0]).Command)
}

func renderRisks(p *page.Page, s *snapshot.Snapshot, a *assess.Assessment) {
	asked := s.Request
	overlaps := a.Overlaps[:asked.Limit(len(a.Overlaps))]
	collisions := a.ADRCollisions[:asked.Limit(len(a.ADRCollisions))]
	var risks []page.Field
	for _, overlap := range overlaps {
		paths := overlap.Paths
		if !asked.Verbose {
			paths = []string{text.List(paths, 1)}
		}
		tasks := asked.List(assess.Names(overlap.Tasks))
		for _, path := range paths {
			risks = append(risks, page.Field{Label: path, Value: tasks})
		}
	}
	for _, collision := range collisions {
		claimants := asked.List(collision.Names)
		if asked.Verbose {
			claimants += " (" + asked.List(collision.Paths) + ")"
		}
		risks = append(risks, page.Field{Label: "ADR " + collision.Number, Value: claimants})
	}
	// During a merge, the trunk's own changes are among the task's uncommitted files.
	if s.Focus != nil && s.Focus.Stopped.Kind != "merge" {
		label := "Also changed on " + s.Trunk.BaseName()
		risks = append(risks, page.Field{Label: label, Value: asked.List(s.Focus.IncomingOverlap())})
	}
	p.Section("Landing risks")
	p.Fields(risks...)
	if left := len(a.Overlaps) + len(a.ADRCollisions) - len(overlaps) - len(collisions); left > 0 {
		p.Item(page.Dim, fmt.Sprintf("Not shown: %d more.", left), asked.CommandWith("--verbose"))
	}
}
