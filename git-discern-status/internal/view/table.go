package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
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
	{Heading: "PR"},
	{Heading: "LANDING", Optional: true},
	{Heading: "ACTIVITY", Elastic: true},
}

func renderTable(p *page.Page, s *snapshot.Snapshot, a *assess.Assessment) {
	shown := a.Rows
	if p.Markdown {
		// Markdown is read by agents, and is bounded like the JSON.
		shown = a.Sample(s.Request.Limit(len(a.Tasks())))
	}
	hasPullRequests := slices.ContainsFunc(shown, func(row *assess.Row) bool { return row.Records.PullRequest != nil })
	var rows []page.Row
	depths := map[*assess.Row]int{}
	for _, row := range shown {
		c := row.Checkout
		// A row whose parent is not shown stands at the margin.
		depths[row] = 0
		if depth, isShown := depths[row.Parent]; isShown {
			depths[row] = depth + 1
		}
		name := page.Cell{Text: nesting(p, depths[row]) + cmp.Or(c.Records.Metadata.Title, c.Name())}
		// The two columns would not fit side by side, and the second can say what the first does.
		unpushed, pullRequest := unpushedCell(s, c), page.Cell{}
		if hasPullRequests {
			unpushed, pullRequest = page.Cell{}, pullRequestCell(p, s, c, unpushed.Text)
		}
		if c.Current {
			name.Tone = page.Strong
		}
		rows = append(rows, page.Row{
			Mark: mark(p, row),
			Cells: []page.Cell{
				name, branchCell(c), gitCell(c), driftCell(p, c), unpushed,
				proofCell(c), pullRequest, landingCell(row), activityCell(p, s, row),
			},
			Notes: slices.Concat(
				detailNotes(p, s, c), problemNotes(c), parentNotes(p, c, depths[row]), remoteNotes(s, c),
				landingNotes(s, row), serverNotes(c),
			),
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

// deepestIndent leaves room for the names in a tall stack.
const deepestIndent = 4

// nesting stands before the name of a task that is built on so many shown ones.
func nesting(p *page.Page, depth int) string {
	if depth == 0 {
		return ""
	}
	return strings.Repeat(" ", min(depth, deepestIndent)-1) + p.Glyph("└ ", "`- ")
}

func mark(p *page.Page, row *assess.Row) page.Cell {
	switch state := row.State; {
	case row.Current:
		return page.Cell{Text: p.Glyph("▸", ">"), Tone: page.Accent}
	case state.Is(assess.Stopped, assess.Conflicting, assess.Refused, assess.Stale, assess.StaleProven),
		state.Is(assess.PRChanges, assess.PRClosed):
		return page.Cell{Text: "!", Tone: page.Warn}
	case state.Group() == assess.NeedsAttention:
		return page.Cell{Text: p.Glyph("✗", "x"), Tone: page.Bad}
	case state == assess.Landed:
		return page.Cell{Text: p.Glyph("✓", "+"), Tone: page.Dim}
	case state.CanLand():
		return page.Cell{Text: p.Glyph("✓", "+"), Tone: page.Good}
	case state == assess.Editing:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Warn}
	case state.Group() == assess.Working:
		return page.Cell{Text: p.Glyph("●", "*"), Tone: page.Accent}
	case row.HasOwnWork():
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
	ahead, behind := c.Drift()
	switch {
	case c.HasLanded():
		return page.Cell{Text: "landed", Tone: page.Good}
	case !h.Counted && (c.Head != "" || h.Err != nil):
		return page.Cell{Text: "unknown", Tone: page.Warn}
	case behind > 0:
		return page.Cell{Text: drift(p, ahead, behind), Tone: page.Warn}
	}
	return page.Cell{Text: drift(p, ahead, behind)}
}

// unpushedCell is empty for a branch that nobody means to push.
func unpushedCell(s *snapshot.Snapshot, c *snapshot.Checkout) page.Cell {
	unpushed := c.Unpushed()
	if unpushed == nil || *unpushed == 0 || c.Published.ID == "" && !s.LandsByPullRequest() {
		return page.Cell{}
	}
	return page.Cell{Text: strconv.Itoa(*unpushed)}
}

// proofCell is empty where there is nothing to prove.
func proofCell(c *snapshot.Checkout) page.Cell {
	switch status := c.Proof.Status; {
	case c.HasLanded() && !c.HasEdits():
		return page.Cell{}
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
	case c.HasGate() && (c.Dirty() || c.HasOwnWork()):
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
	if row.State == assess.Landed {
		setback = nil
	}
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
