package view

import (
	_ "embed"
	"strings"

	"git-discern/lib/page"
	"git-discern/lib/verb"
)

//go:embed brief.md
var brief string

type briefData struct {
	Markdown string `json:"markdown"`
}

// Brief is the page that an agent follows to adopt a project. It is Markdown already, and so is printed as it is.
func Brief() verb.Report {
	return verb.Report{Data: briefData{brief}, Render: func(p *page.Page) {
		p.Markdown = false
		for line := range strings.SplitSeq(brief, "\n") {
			p.Verbatim(line)
		}
	}}
}
