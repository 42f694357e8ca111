package view

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

var columns = []page.Column{
	{Heading: "TASK", Elastic: true},
	{Heading: "BRANCH", Elastic: true, Optional: true},
	{Heading: "GIT", Elastic: true},
	{Heading: "DRIFT"},
	{Heading: "UNPUSHED", Optional: true},
	{Heading: "PROOF"},
	{Heading: "LANDING", Optional: true},
	{Heading: "ACTIVITY", Elastic: true},
}

func renderTable(p *page.Page, s *snapshot.Snapshot, a *assess.Assessment) {
	shown := a.Rows
	if p.Markdown {
		// Markdown is read by agents, and is bounded like the JSON.
		shown = a.Sample(s.Request.Limit(len(a.Tasks())))
	}
	var rows []page.Row
	for _, row := range shown {
		c := row.Checkout
		name := page.Cell{Text: cmp.Or(c.Records.Metadata.Title, c.Name())}
		if c.Current {
			name.Tone = page.Strong
		}
		rows = append(rows, page.Row{
			Mark: mark(p, row),
			Cells: []page.Cell{
				name, branchCell(c), gitCell(c), driftCell(p, c), unpushedCell(s, c),
				proofCell(c), landingCell(row), activityCell(p, s, row),
			},
			Notes: slices.Concat(detailNotes(p, s, c), problemNotes(c), landingNotes(s, row)),
		})
	}
	p.Table(columns, rows)
	if left := len(a.Rows) - len(shown); left > 0 {
		p.Item(page.Dim, "Not shown: "+text.Count(left, "more task")+".",
			s.Request.CommandWith("--verbose", "--markdown"))
	}
	if s.ShowsOthers() {
		p.Gap()
		p.Text(page.Dim, "Other rows are other people's work: a clean worktree is not a free one.")
	}
}

func mark(p *page.Page, row *assess.Row) page.Cell {
	switch state := row.State; {
	case row.Current:
		return page.Cell{Text: p.Glyph("▸", ">"), Tone: page.Accent}
	case state.Is(assess.Stopped, assess.Conflicting, assess.Refused, assess.Stale, assess.StaleProven):
		return page.Cell{Text: "!", Tone: page.Warn}
	case state.Group() == assess.NeedsAttention:
		return page.Cell{Text: p.Glyph("✗", "x"), Tone: page.Bad}
	case state.CanLand():
		return page.Cell{Text: p.Glyph("✓", "+"), Tone: page.Good}
	case state == assess.Editing:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Warn}
	case state.Group() == assess.Working:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Accent}
	case row.History.HasWork():
		return page.Cell{Text: p.Glyph("○", "o")}
	}
	return page.Cell{}
}

// branchCell is empty where the task's name already says it.
func branchCell(c *snapshot.Checkout) page.Cell {
	switch branch := cmp.Or(c.Branch, c.Stopped.Branch); {
	case branch == "":
		return page.Cell{Text: "detached at " + git.ShortID(c.Head), Tone: page.Warn}
	case branch == c.Name() || branch == c.Settings.Identity.Branch && !c.Main:
		return page.Cell{}
	default:
		return page.Cell{Text: branch}
	}
}

func gitCell(c *snapshot.Checkout) page.Cell {
	switch missing := c.Folder.State == snapshot.Missing; {
	case c.Records.BusyWith != "":
		return page.Cell{Text: "being set up", Tone: page.Accent}
	case c.Records.HalfRemoved:
		return page.Cell{Text: "half removed", Tone: page.Bad}
	case missing && !c.Folder.Gone():
		return page.Cell{Text: "moved", Tone: page.Bad}
	case missing && c.Locked:
		return page.Cell{Text: "locked, missing", Tone: page.Bad}
	case missing:
		return page.Cell{Text: "missing", Tone: page.Bad}
	case !c.Readable():
		return page.Cell{Text: "unreadable", Tone: page.Bad}
	case c.Unmerged() > 0 && c.Stopped.Kind != "":
		return page.Cell{Text: c.Stopped.Kind + ", " + text.Count(c.Unmerged(), "conflict"), Tone: page.Bad}
	case c.Unmerged() > 0:
		return page.Cell{Text: text.Count(c.Unmerged(), "conflict"), Tone: page.Bad}
	case c.Stopped.Kind != "":
		return page.Cell{Text: c.Stopped.Kind + " under way", Tone: page.Warn}
	case c.Dirty():
		return page.Cell{Text: text.Count(len(c.Changes.Files), "file") + " changed", Tone: page.Warn}
	}
	return page.Cell{Text: "clean", Tone: page.Good}
}

func driftCell(p *page.Page, c *snapshot.Checkout) page.Cell {
	h := &c.History
	switch {
	case !h.Counted && (c.Head != "" || h.Err != nil):
		return page.Cell{Text: "unknown", Tone: page.Warn}
	case h.Behind > 0:
		return page.Cell{Text: drift(p, h), Tone: page.Warn}
	}
	return page.Cell{Text: drift(p, h)}
}

// unpushedCell is empty for a branch that nobody means to push.
func unpushedCell(s *snapshot.Snapshot, c *snapshot.Checkout) page.Cell {
	unpushed := c.History.Unpushed
	if unpushed == nil || *unpushed == 0 || c.Published.ID == "" && !s.LandsByPullRequest() {
		return page.Cell{}
	}
	return page.Cell{Text: strconv.Itoa(*unpushed)}
}

// proofCell is empty where there is nothing to prove.
func proofCell(c *snapshot.Checkout) page.Cell {
	switch status := c.Proof.Status; {
	case status == proof.Honored:
		return page.Cell{Text: "passed", Tone: page.Good}
	case status == proof.ReadFailed:
		return page.Cell{Text: "unreadable", Tone: page.Bad}
	case c.GateFailure != nil:
		return page.Cell{Text: "failed", Tone: page.Bad}
	case c.Main && (status == proof.Missing || status == proof.Stale):
		return page.Cell{}
	case status != proof.Missing:
		return page.Cell{Text: strings.ReplaceAll(string(status), "_", "-"), Tone: page.Warn}
	case c.HasGate() && (c.Dirty() || c.History.HasWork()):
		return page.Cell{Text: "not run", Tone: page.Dim}
	}
	return page.Cell{}
}

func landingCell(row *assess.Row) page.Cell {
	switch consent := row.Consent(); {
	case row.State == assess.Conflicting:
		return page.Cell{Text: "conflict", Tone: page.Bad}
	case consent == assess.Granted:
		return page.Cell{Text: "granted", Tone: page.Good}
	case consent == assess.ScopeLimited:
		return page.Cell{Text: "scope-limited", Tone: page.Warn}
	case consent == assess.NeedsApproval:
		return page.Cell{Text: "needs approval"}
	}
	return page.Cell{}
}

func activityCell(p *page.Page, s *snapshot.Snapshot, row *assess.Row) page.Cell {
	cell := func(what string, at time.Time, tone page.Tone) page.Cell {
		return page.Cell{Text: p.Join(what, text.Ago(at, s.Now)), Tone: tone}
	}
	active, logged, setback := row.LastActive(), row.Activity.Logged, assess.Setback(row.Checkout)
	last := logged.LastAction
	isLatest := last != nil && !last.At.Before(active)
	switch {
	case row.Activity.Running != nil:
		return runningCell(p, row.Activity.Running, s.Now)
	case logged.Interrupted != nil:
		return cell(logged.Interrupted.Verb+" interrupted", logged.Interrupted.At, page.Warn)
	case isLatest && last.Error == string(result.Interrupted):
		return cell(last.Verb+" interrupted", last.At, page.Warn)
	case row.State.Is(assess.Stale, assess.StaleProven):
		return cell("stale", active, page.Warn)
	case setback != nil && setback.FailedStage != "":
		stage := strings.ReplaceAll(setback.FailedStage, "_", " ")
		return cell(setback.Verb+" "+setback.Outcome+" at "+stage, setback.At, page.Bad)
	case setback != nil && (row.Landing.Queued == nil || setback.Outcome != logbook.Refused):
		// An accept that was refused for want of consent has still put the task in the queue.
		return cell(setback.Verb+" "+setback.Outcome, setback.At, page.Warn)
	case isLatest && last.Outcome == logbook.OK && assess.IsVerdictVerb(last.Verb):
		return cell(last.Verb, last.At, page.Dim)
	case !s.Fleet:
		return page.Cell{}
	case active.IsZero():
		return page.Cell{Text: "unknown", Tone: page.Dim}
	}
	return cell("", active, page.Dim)
}

func runningCell(p *page.Page, run *snapshot.Run, now time.Time) page.Cell {
	what := run.Verb
	if what == "done" {
		what = "Gate"
	}
	elapsed := text.Duration(now.Sub(run.Started))
	if run.Typical != nil && *run.Typical >= time.Second {
		elapsed += " (usually " + text.Duration(*run.Typical) + ")"
	}
	return page.Cell{Text: p.Join(what+" running", elapsed), Tone: page.Accent}
}

func detailNotes(p *page.Page, s *snapshot.Snapshot, c *snapshot.Checkout) (notes []string) {
	if s.Request.Verbose && s.Fleet {
		identity := ""
		if c.Settings.Err == nil {
			identity = p.Join("id "+c.ID(), "port "+strconv.Itoa(c.Port()))
		}
		notes = append(notes, c.Path, p.Join(c.Branch, git.ShortID(c.Head), identity))
		if handles := c.ResourceHandles(); len(handles) > 0 {
			notes = append(notes, "resources: "+strings.Join(slices.Sorted(maps.Values(handles)), ", "))
		}
	}
	if brief := c.Records.Metadata.Brief; brief != "" && (s.Request.Verbose || !s.Fleet) {
		notes = append(notes, brief)
	}
	if c.Records.Metadata.Untrusted {
		notes = append(notes, "someone else's branch, set up by the trunk's settings")
	}
	switch {
	case c.Records.HalfRemoved:
		// The lock is the removal's own.
	case c.LockReason != "":
		notes = append(notes, "locked: "+c.LockReason)
	case c.Locked && c.Folder.State != snapshot.Missing:
		notes = append(notes, "locked")
	}
	return notes
}

func problemNotes(c *snapshot.Checkout) (notes []string) {
	add := func(err error) {
		if err != nil {
			notes = append(notes, strings.Split(err.Error(), "\n")...)
		}
	}
	if c.Folder.State != snapshot.Missing {
		add(c.Changes.Err)
	}
	if !c.Current && !c.Main {
		add(c.Settings.Err)
	}
	add(c.Records.MetadataErr)
	add(c.History.Err)
	if c.Proof.Status == proof.ReadFailed {
		notes = append(notes, "its Proof cannot be read: "+c.Proof.Reason)
	}
	if c.NeedsSetup() {
		notes = append(notes, "setup incomplete")
	}
	return notes
}

func landingNotes(s *snapshot.Snapshot, row *assess.Row) (notes []string) {
	base := s.Trunk.BaseName()
	switch trial := row.TrialMerge; {
	case trial == nil:
	case trial.Err != nil:
		reason, _, _ := strings.Cut(trial.Err.Error(), "\n")
		notes = append(notes, "whether it merges with "+base+" is unknown: "+reason)
	case !trial.Clean:
		notes = append(notes, "would conflict with "+base+" in "+s.Request.List(trial.Conflicts))
	case s.Request.Verbose:
		notes = append(notes, "merges cleanly with "+base)
	}
	switch authority := row.Landing.Authority; {
	case row.Consent() == assess.ScopeLimited:
		outside := authority.Uncovered[0].Path
		if more := authority.UncoveredTotal - 1; more > 0 {
			outside += " and " + strconv.Itoa(more) + " more"
		}
		notes = append(notes, "outside the granted scopes: "+outside)
	case row.Consent() != "" || row.Landing.Queued != nil:
	case authority != nil && authority.Source == landing.EffortGrant:
		notes = append(notes, "has a grant to land")
	}
	if container := row.History.ContainedIn; container != "" {
		notes = append(notes, "its commits are part of "+container)
	}
	return notes
}
