package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

func (s *survey) render(p *page.Page, all []advice) {
	p.Title(s.headline(p))
	p.Gap()
	s.renderTable(p)
	s.renderDetails(p)

	s.renderProofs(p)
	s.renderLandings(p)
	s.renderParked(p)
	renderAdvice(p, "Owner attention", all, attention)
	s.renderRisks(p)
	renderAdvice(p, "From the logbook", all, fromLogbook)
	p.Section("Next action")
	for _, wanted := range []place{nextAction, fallbackAction} {
		if i := slices.IndexFunc(all, func(item advice) bool { return item.place == wanted }); i >= 0 {
			p.Item(page.Normal, all[i].Text, all[i].Command)
			break
		}
	}
	if i := slices.IndexFunc(all, func(item advice) bool { return item.ID == "fleet-ownership" }); i >= 0 && p.Markdown {
		p.Gap()
		p.Text(page.Normal, all[i].Text)
	}
}

func renderAdvice(p *page.Page, heading string, all []advice, wanted place) {
	p.Section(heading)
	for _, item := range all {
		if item.place == wanted {
			p.Item(page.Normal, item.Text, item.Command)
		}
	}
}

func (s *survey) headline(p *page.Page) string {
	c := s.project.Config.Project
	trunkName := "trunk " + s.trunk.Name
	switch {
	case s.trunk.Name == "":
		trunkName = "no trunk"
	case len(s.refs) == 0:
		trunkName += " (no commits)"
	case len(s.trunk.Tips()) == 0:
		trunkName += " (missing)"
	}
	return p.Join(cmp.Or(c.Name, c.Slug), trunkName, text.Count(len(s.linked()), "task"), s.remoteStanding(p))
}

// remoteStanding says how the local trunk stands against the remote one.
func (s *survey) remoteStanding(p *page.Page) string {
	if s.trunk.Remote.ID == "" {
		return ""
	}
	standing := git.ShortName(s.trunk.Remote.Name)
	switch l := s.localTrunk; {
	case l == nil:
	case !l.counted:
		standing = "distance to " + standing + " unknown"
	case l.ahead+l.behind == 0:
		standing += " current"
	default:
		standing = drift(p, l) + " from " + standing
		if judged := s.standing(l); judged == trunk.Lagging || judged == trunk.Stale {
			standing += " (" + string(judged) + ")"
		}
	}
	if !s.fetchedAt.IsZero() {
		standing += ", fetched " + text.Ago(s.fetchedAt, s.now)
	}
	return standing
}

func drift(p *page.Page, l *line) string {
	var parts []string
	if l.ahead > 0 {
		parts = append(parts, p.Glyph("↑", "+")+strconv.Itoa(l.ahead))
	}
	if l.behind > 0 {
		parts = append(parts, p.Glyph("↓", "-")+strconv.Itoa(l.behind))
	}
	return strings.Join(parts, " ")
}

func (s *survey) renderRisks(p *page.Page) {
	p.Section("Landing risks")
	var risks []page.Field
	for _, group := range s.overlaps[:s.limit(len(s.overlaps))] {
		paths := group.paths
		if !s.verbose && len(paths) > 1 {
			paths = []string{text.List(paths, 1)}
		}
		for _, path := range paths {
			risks = append(risks, page.Field{Label: path, Value: s.names(group.tasks)})
		}
	}
	for _, collision := range s.adrs[:s.limit(len(s.adrs))] {
		claimants := s.list(collision.names)
		if s.verbose {
			claimants += " (" + s.list(collision.paths) + ")"
		}
		risks = append(risks, page.Field{Label: "ADR " + collision.Number, Value: claimants})
	}
	if s.here != nil {
		risks = append(risks, page.Field{Label: "Also changed on " + s.baseName(), Value: s.list(s.here.incomingOverlap())})
	}
	p.Fields(risks...)
	if left := len(s.overlaps) + len(s.adrs) - s.limit(len(s.overlaps)) - s.limit(len(s.adrs)); left > 0 {
		p.Item(page.Dim, fmt.Sprintf("Not shown: %d more.", left), s.again("--verbose"))
	}
}
