package view

import (
	"cmp"
	"strings"

	"git-discern/git-discern-worktree/internal/diff"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/parent"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Diff reports what a task would bring, with the patch quoted as text.
func Diff(d diff.Result) verb.Report {
	return verb.Report{Data: d, Message: diffSummary(d), Render: func(p *page.Page) {
		diffHeader(p, d)
		if d.Patch != "" {
			p.Output(strings.Split(strings.ReplaceAll(strings.TrimSuffix(d.Patch, "\n"), "\t", "    "), "\n"))
			return
		}
		p.Section("Files")
		for _, file := range d.Files {
			p.Item(page.Normal, file.Path+": "+file.Status, "")
		}
	}}
}

// DiffText is for a pager or a pipe. The patch is byte for byte git's, so that `git apply` can take it.
func DiffText(d diff.Result, style page.Style) string {
	p := page.New(style)
	diffHeader(p, d)
	if d.Patch == "" {
		return strings.TrimRight(p.String(), "\n") + "\n"
	}
	return p.String() + d.Patch
}

func diffSummary(d diff.Result) string {
	if len(d.Commits)+len(d.Files) == 0 {
		return "nothing of its own since " + d.Base
	}
	return text.Count(len(d.Commits), "commit") + " and " + text.Count(len(d.Files), "changed file") +
		" since " + d.Base
}

func diffHeader(p *page.Page, d diff.Result) {
	p.Title(cmp.Or(d.Title, d.ID) + ": " + diffSummary(d))
	for _, commit := range d.Commits {
		p.Item(page.Normal, git.ShortID(commit.ID)+" "+commit.Subject, "")
	}
	var edited, untracked []string
	for _, file := range d.Files {
		switch {
		case file.Untracked:
			untracked = append(untracked, file.Path)
		case file.Uncommitted:
			edited = append(edited, file.Path)
		}
	}
	note := func(label string, items []string) {
		if len(items) > 0 {
			p.Item(page.Warn, label+": "+text.List(items, 10), "")
		}
	}
	note("Not committed", edited)
	note("Untracked", untracked)
	note("Not shown, since each is a repository of its own", d.Nested)
	if d.OmittedBytes > 0 {
		p.Item(page.Warn, "The patch is cut: "+text.Size(int64(d.OmittedBytes))+" more are not shown.", "")
	}
	for _, link := range d.Parents {
		if link.State == parent.Gone && len(link.Commits) > 0 {
			p.Item(page.Warn, "Its parent "+link.ID+" is gone and has not landed, so that work is shown too.", "")
		}
	}
	p.Gap()
}
