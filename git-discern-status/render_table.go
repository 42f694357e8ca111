package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

func (s *survey) renderTable(p *page.Page) {
	tasks, left := s.shown(), 0
	if p.Markdown && s.fleet {
		// Markdown is read by agents, and is bounded like the JSON.
		left = len(s.linked()) - s.limit(len(s.linked()))
		kept := slices.Clone(tasks[:len(tasks)-left])
		if s.here != nil && !slices.Contains(kept, s.here) {
			kept[len(kept)-1] = s.here
		}
		tasks = kept
	}
	var rows []page.Row
	for _, t := range tasks {
		name := page.Cell{Text: t.label()}
		if t.current {
			name.Tone = page.Strong
		}
		rows = append(rows, page.Row{
			Mark:  s.mark(p, t),
			Cells: []page.Cell{name, s.branchCell(t), gitCell(t), s.driftCell(p, t), s.unpushedCell(t), proofCell(t), s.activityCell(p, t)},
			Notes: s.notes(p, t),
		})
	}
	p.Table([]page.Column{
		{Heading: "TASK", Elastic: true},
		{Heading: "BRANCH", Elastic: true, Optional: true},
		{Heading: "GIT", Elastic: true},
		{Heading: "DRIFT"},
		{Heading: "UNPUSHED", Optional: true},
		{Heading: "PROOF"},
		{Heading: "ACTIVITY", Elastic: true},
	}, rows)
	if left > 0 {
		p.Item(page.Dim, "Not shown: "+text.Count(left, "more task")+".", s.again("--verbose", "--markdown"))
	}
}

func (s *survey) mark(p *page.Page, t *row) page.Cell {
	if t.current {
		return page.Cell{Text: p.Glyph("▸", ">"), Tone: page.Accent}
	}
	switch s.rank(t) {
	case broken, failed:
		return page.Cell{Text: p.Glyph("✗", "x"), Tone: page.Bad}
	case blocked, refused, stale:
		return page.Cell{Text: "!", Tone: page.Warn}
	case ready:
		return page.Cell{Text: p.Glyph("✓", "+"), Tone: page.Good}
	case running:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Accent}
	case inProgress:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Warn}
	case behind, committed:
		return page.Cell{Text: p.Glyph("○", "o")}
	}
	return page.Cell{}
}

// branchCell is empty where the task's name already says it.
func (s *survey) branchCell(t *row) page.Cell {
	branch := cmp.Or(t.Branch, t.stopped.Branch)
	switch {
	case branch == "":
		return page.Cell{Text: "detached at " + git.ShortID(t.Head), Tone: page.Warn}
	case branch == t.name() || branch == t.identity.Branch && !t.Main:
		return page.Cell{}
	}
	return page.Cell{Text: branch}
}

func gitCell(t *row) page.Cell {
	switch gone := t.filesystem.State == isMissing; {
	case t.busyWith != "":
		return page.Cell{Text: "being set up", Tone: page.Accent}
	case gone && t.Locked:
		return page.Cell{Text: "locked, missing", Tone: page.Bad}
	case gone:
		return page.Cell{Text: "missing", Tone: page.Bad}
	case !t.readable():
		return page.Cell{Text: "unreadable", Tone: page.Bad}
	case t.conflicts() > 0:
		return page.Cell{Text: strings.TrimPrefix(t.stopped.Kind+", ", ", ") + text.Count(t.conflicts(), "conflict"), Tone: page.Bad}
	case t.stopped.Kind != "":
		return page.Cell{Text: t.stopped.Kind + " under way", Tone: page.Warn}
	case t.dirty():
		return page.Cell{Text: text.Count(len(t.changes), "file") + " changed", Tone: page.Warn}
	}
	return page.Cell{Text: "clean", Tone: page.Good}
}

func (s *survey) driftCell(p *page.Page, t *row) page.Cell {
	switch {
	case !t.counted && (t.Head != "" || t.historyErr != nil):
		return page.Cell{Text: "unknown", Tone: page.Warn}
	case t.behind > 0:
		return page.Cell{Text: drift(p, &t.line), Tone: page.Warn}
	}
	return page.Cell{Text: drift(p, &t.line)}
}

// unpushedCell is empty for a branch that nobody means to push.
func (s *survey) unpushedCell(t *row) page.Cell {
	if t.unpushed == nil || *t.unpushed == 0 || t.published.ID == "" && !s.byPullRequest() {
		return page.Cell{}
	}
	return page.Cell{Text: strconv.Itoa(*t.unpushed)}
}

func (s *survey) notes(p *page.Page, t *row) (notes []string) {
	if s.verbose && s.fleet {
		identity := ""
		if t.settingsErr == nil {
			identity = p.Join("id "+t.identity.ID, "port "+strconv.Itoa(t.port()))
		}
		notes = append(notes, t.Path, p.Join(t.Branch, git.ShortID(t.Head), identity))
		if handles := t.recordedResources(); len(handles) > 0 {
			notes = append(notes, "resources: "+strings.Join(slices.Sorted(maps.Values(handles)), ", "))
		}
	}
	if t.metadata.Brief != "" && (s.verbose || !s.fleet) {
		notes = append(notes, t.metadata.Brief)
	}
	if t.Locked && (t.LockReason != "" || t.filesystem.State != isMissing) {
		notes = append(notes, strings.TrimSuffix("locked: "+t.LockReason, ": "))
	}
	if t.statusErr != nil && t.filesystem.State != isMissing {
		notes = append(notes, strings.Split(t.statusErr.Error(), "\n")...)
	}
	if t.settingsErr != nil && !t.current && !t.Main {
		notes = append(notes, strings.Split(t.settingsErr.Error(), "\n")...)
	}
	if t.historyErr != nil {
		notes = append(notes, strings.Split(t.historyErr.Error(), "\n")...)
	}
	if t.needsSetup() {
		notes = append(notes, "setup incomplete")
	}
	switch {
	case t.trial == nil:
	case t.trial.Clean:
		notes = append(notes, "merges cleanly with "+s.baseName())
	default:
		notes = append(notes, "would conflict with "+s.baseName()+" in "+s.list(t.trial.Conflicts))
	}
	if t.authority != nil && t.authority.Source == landing.EffortGrant && t.queued == nil {
		notes = append(notes, "has a grant to land")
	}
	if t.containedIn != "" {
		notes = append(notes, "its commits are part of "+t.containedIn)
	}
	return notes
}
