package view

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"git-discern/lib/adoption"
	"git-discern/lib/page"
	"git-discern/lib/verb"
)

func diffOf(edit adoption.Edit) string {
	return udiff.Unified("a/"+edit.Path, "b/"+edit.Path, edit.Old, edit.New)
}

// withDiff shows a diff below a dry run's steps.
func withDiff(preview verb.Report, diff string) verb.Report {
	renderSteps := preview.Render
	preview.Render = func(p *page.Page) {
		renderSteps(p)
		if diff != "" {
			p.Gap()
			p.Output(strings.Split(strings.TrimSuffix(strings.ReplaceAll(diff, "\r\n", "\n"), "\n"), "\n"))
		}
	}
	return preview
}
