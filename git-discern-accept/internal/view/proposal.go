package view

import (
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// How many commits and files are listed for a task that is asked about alone, and for one of many.
const (
	mostAlone   = 20
	mostInBatch = 4
)

// Proposed is a task as the owner is shown it.
type Proposed struct {
	consent.Request
	repository.Incoming
	Granted bool
	// Follows are the parents that land earlier in the same batch. Their commits and files are listed again.
	Follows []string
}

// Proposal is the ground for asking about one task.
func Proposal(task Proposed, authority landing.Authority) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		p.Section(task.EffortID)
		task.Proof.Render(p, time.Now())
		p.Section("Commits")
		renderCommits(p, task, mostAlone)
		p.Section("Files")
		renderFiles(p, task, mostAlone)
		p.Gap()
		if brings := task.Brings(); brings != "" {
			p.Text(page.Warn, brings)
		}
		for _, warning := range authority.Warnings {
			p.Text(page.Warn, warning)
		}
	}}
}

// BatchProposal is the ground for asking about several.
func BatchProposal(tasks []Proposed) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		for _, task := range tasks {
			heading := []string{task.EffortID}
			if len(task.Follows) > 0 {
				heading = append(heading, "built on "+text.List(task.Follows, 3))
			}
			if task.Granted {
				heading = append(heading, "granted")
			}
			p.Section(p.Join(heading...))
			renderCommits(p, task, mostInBatch)
			renderFiles(p, task, mostInBatch)
			if brings := task.Brings(); brings != "" {
				p.Item(page.Warn, brings, "")
			}
			if landing.ChangesRules(task.Paths) {
				p.Item(page.Warn, "It changes discern.toml, which can weaken the gate.", "")
			}
		}
	}}
}

func renderCommits(p *page.Page, task Proposed, most int) {
	for _, commit := range task.Commits[:min(most, len(task.Commits))] {
		p.Item(page.Normal, commit, "")
	}
	renderRest(p, len(task.Commits)-most, "more commit")
}

func renderFiles(p *page.Page, task Proposed, most int) {
	var fields []page.Field
	for _, file := range task.Files[:min(most, len(task.Files))] {
		size := "+" + strconv.Itoa(file.Insertions) + " -" + strconv.Itoa(file.Deletions)
		if file.Binary {
			size = "binary"
		}
		fields = append(fields, page.Field{Label: size, Value: file.Path})
	}
	p.Fields(fields...)
	renderRest(p, len(task.Files)-most, "more file")
}

func renderRest(p *page.Page, rest int, noun string) {
	if rest > 0 {
		p.Item(page.Dim, "and "+text.Count(rest, noun), "")
	}
}

// Offered is one line on a task, for a user who is to show it to the owner.
func Offered(request consent.Request) string {
	line := request.EffortID + " at " + git.ShortID(request.Head) + ": " + text.List(request.Paths, 4)
	return strings.TrimSpace(line + ". " + request.Brings())
}

// Emergency is the ground for asking about a repair.
func Emergency(repair emergency.Repair) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		p.Title("Emergency landing of " + repair.Effort)
		for _, line := range repair.Lines() {
			p.Item(page.Normal, line, "")
		}
	}}
}
