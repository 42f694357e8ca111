package view

import (
	"cmp"
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/lib/checks"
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
}

// Impact is the report of `impact`.
func Impact(s *checkout.State, f *forecast.Forecast) verb.Report {
	data := impactData{
		Scopes:         f.Impact.Names(),
		PreviewActions: f.Impact.PreviewActions(),
		Gate:           f.Selected.Summary(),
		Standards:      []string{},
		Checkpoints:    questionsData(f.Review.Questions),
	}
	for _, standard := range f.Selected.Standards {
		data.Standards = append(data.Standards, standard.Name)
	}
	if f.Change.Known {
		data.ChangedFiles = new(len(f.Change.Files))
	}
	return verb.Report{Data: data, Render: func(p *page.Page) { renderImpact(p, s, f) }}
}

func renderImpact(p *page.Page, s *checkout.State, f *forecast.Forecast) {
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
	p.Section("git discern done runs")
	var fields []page.Field
	for _, j := range f.Plan.Jobs {
		fields = append(fields, page.Field{Label: j.Label, Value: j.Description()})
	}
	p.Fields(fields...)
	if len(fields) == 0 {
		p.Item(page.Dim, "nothing", "")
	}
	p.Section("Checkpoints")
	for _, q := range f.Review.Questions {
		p.Item(page.Normal, q.String(), "")
	}
	p.Section("Previews, not run")
	for _, previewable := range f.Impact.Previewable {
		p.Item(page.Normal, previewable.Name, previewable.Preview)
	}
}
