package view

import (
	"strconv"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/page"
	"git-discern/lib/pullrequest"
	"git-discern/lib/text"
)

// pullRequestCell gives the number, the one thing to know, and how old that is. Commits that
// are unpushed take the place of the last two, since the forge has not seen them.
func pullRequestCell(p *page.Page, s *snapshot.Snapshot, c *snapshot.Checkout, unpushed string) page.Cell {
	pr := c.Records.PullRequest
	if unpushed != "" {
		unpushed += " unpushed"
	}
	if pr == nil {
		return page.Cell{Text: unpushed}
	}
	number := "#" + strconv.Itoa(pr.Number)
	if unpushed != "" {
		return page.Cell{Text: p.Join(number, unpushed)}
	}
	cell := standingOf(pr, c.CurrentPullRequest() != nil)
	if cell.Text == "" {
		return page.Cell{Text: number}
	}
	age := "now"
	if elapsed := s.Now.Sub(pr.CheckedAt); elapsed >= time.Minute {
		age = text.Duration(elapsed)
	}
	cell.Text = p.Join(number+" "+cell.Text, age)
	return cell
}

// standingOf has no text if no forge has said anything.
func standingOf(pr *pullrequest.Record, isCurrent bool) page.Cell {
	switch {
	case pr.State == pullrequest.Merged:
		return page.Cell{Text: "merged", Tone: page.Good}
	case pr.State == pullrequest.Closed:
		return page.Cell{Text: "closed", Tone: page.Warn}
	case pr.State != pullrequest.Open:
		return page.Cell{}
	case !isCurrent:
		return page.Cell{Text: "outdated", Tone: page.Dim}
	case pr.Checks == pullrequest.ChecksFailed:
		return page.Cell{Text: "failing", Tone: page.Bad}
	case pr.Review == pullrequest.ChangesRequested:
		return page.Cell{Text: "changes", Tone: page.Warn}
	case pr.Draft:
		return page.Cell{Text: "draft", Tone: page.Dim}
	case pr.Checks == pullrequest.ChecksRunning:
		return page.Cell{Text: "checking", Tone: page.Accent}
	case pr.Review == pullrequest.Approved:
		return page.Cell{Text: "approved", Tone: page.Good}
	}
	return page.Cell{Text: "open"}
}
