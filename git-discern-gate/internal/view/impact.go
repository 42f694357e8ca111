package view

import (
	"cmp"
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/reuse"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/scope"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type impactData struct {
	// ChangedFiles is nil if the task's own changes cannot be told.
	ChangedFiles   *int                  `json:"changed_files"`
	Scopes         []string              `json:"scopes"`
	PreviewActions []scope.PreviewAction `json:"preview_actions,omitempty"`
	Gate           checks.Summary        `json:"gate"`
	Standards      []string              `json:"standards"`
	Checkpoints    []checkpointData      `json:"checkpoints,omitempty"`
	Checks         []checkData           `json:"checks"`
}

// checkData has either the commit whose pass would be reused, or the reason why the check would run.
type checkData struct {
	Label                string `json:"label"`
	ReusedFrom           string `json:"reused_from,omitempty"`
	UnlessVersionChanged bool   `json:"unless_version_changed,omitempty"`
	Reason               string `json:"reason,omitempty"`
}

// Impact is the report of `impact`.
func Impact(s *checkout.State, f *forecast.Forecast, decided []*reuse.Check) verb.Report {
	data := impactData{
		Scopes:         f.Impact.Names(),
		PreviewActions: f.Impact.PreviewActions(),
		Gate:           f.Selected.Summary(),
		Standards:      []string{},
		Checks:         []checkData{},
		Checkpoints:    questionsData(f.Review.Questions),
	}
	for _, standard := range f.Selected.Standards {
		data.Standards = append(data.Standards, standard.Name)
	}
	for _, c := range decided {
		reusedFrom := c.Job.Step().ReusedFrom
		data.Checks = append(data.Checks, checkData{c.Job.Label, reusedFrom, c.UnlessVersionChanged, c.Why})
	}
	if f.Change.Known {
		data.ChangedFiles = new(len(f.Change.Files))
	}
	return verb.Report{Data: data, Render: func(p *page.Page) { renderImpact(p, s, f, decided) }}
}

func renderChecks(p *page.Page, decided []*reuse.Check, saysWhy bool) {
	var running, reused []page.Field
	for _, c := range decided {
		if c.Job.Reused == nil {
			running = append(running, page.Field{Label: c.Job.Label, Value: c.Job.Description()})
			continue
		}
		source := "passed on " + git.ShortID(c.Job.Reused.Commit)
		if c.UnlessVersionChanged {
			source += "; it runs if the output of version has changed"
		}
		reused = append(reused, page.Field{Label: c.Job.Label, Value: source})
	}
	p.Section("git discern done runs")
	p.Fields(running...)
	if len(running) == 0 {
		p.Item(page.Dim, "nothing", "")
	}
	if saysWhy {
		var reasons []page.Field
		for _, c := range decided {
			reasons = append(reasons, page.Field{Label: c.Job.Label, Value: c.Why})
		}
		p.Section("Why they run")
		p.Fields(reasons...)
	}
	p.Section("It reuses")
	p.Fields(reused...)
}

func renderImpact(p *page.Page, s *checkout.State, f *forecast.Forecast, decided []*reuse.Check) {
	paths := f.Change.Paths()
	if f.Change.Known {
		p.Title(s.Name() + " changes " + text.Count(len(paths), "file") + " against " + s.Trunk.Name)
	} else {
		p.Title("Where " + s.Name() + " left the trunk is unknown, so everything counts as changed")
	}
	p.Section("Changed scopes")
	for _, changed := range f.Impact.Changed {
		outside := func(path string) bool { return !scope.MatchAny(changed.Paths, path) }
		inside := slices.DeleteFunc(slices.Clone(paths), outside)
		p.Fields(page.Field{Label: changed.Name, Value: cmp.Or(text.List(inside, 3), "unknown")})
	}
	renderChecks(p, decided, checks.AnyHasInputs(s.Config))
	p.Section("Checkpoints")
	for _, q := range f.Review.Questions {
		p.Item(page.Normal, q.String(), "")
	}
	p.Section("Previews, not run")
	for _, previewable := range f.Impact.Previewable {
		p.Item(page.Normal, previewable.Name, previewable.Preview)
	}
}
