package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-discern/lib/page"
	"git-discern/lib/scope"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// outlook is what `done` would find, uncommitted work included.
type outlook struct {
	*workspace
	change change
	rules  policy
	review review
}

func lookAhead(call *verb.Call) (*outlook, error) {
	w, err := observe(call)
	if err != nil {
		return nil, err
	}
	o := &outlook{workspace: w}
	var changeErr, policyErr error
	verb.Together(func() { o.change, changeErr = w.readChange() }, func() { o.rules, policyErr = w.readPolicy() })
	stored, err := w.readAnswers()
	if err := cmp.Or(changeErr, policyErr, err); err != nil {
		return nil, err
	}
	o.review = newReview(o.rules.checkpoints, o.change, stored, time.Now())
	return o, nil
}

type impactData struct {
	// ChangedFiles is nil if the task's own changes cannot be told.
	ChangedFiles   *int                  `json:"changed_files"`
	Scopes         []string              `json:"scopes"`
	PreviewActions []scope.PreviewAction `json:"preview_actions,omitempty"`
	Gate           plannedGate           `json:"gate"`
	Standards      []string              `json:"standards"`
	Checkpoints    []checkpointData      `json:"checkpoints,omitempty"`
}

type plannedGate struct {
	Jobs       []string `json:"jobs"`
	ScopeGates []string `json:"scope_gates"`
}

func impact(call *verb.Call) (verb.Report, error) {
	o, err := lookAhead(call)
	if err != nil {
		return verb.Report{}, err
	}
	changed := o.change.impact(o.Config.Scopes)
	jobs := wholeGate(o.Config, changed, o.rules.standards)
	names := func(kind string) []string {
		found := labels(where(jobs, func(j *job) bool { return j.kind == kind }))
		for i, label := range found {
			found[i] = label[strings.IndexByte(label, ':')+1:]
		}
		return found
	}
	data := impactData{
		Scopes: changed.Names(), Gate: plannedGate{names(plainJob), names(scopeGate)}, Standards: names(measurement), Checkpoints: o.review.data(), PreviewActions: changed.PreviewActions(),
	}
	if o.change.known {
		data.ChangedFiles = new(len(o.change.content))
	}
	return verb.Report{Data: data, Render: func(p *page.Page) { o.renderImpact(p, changed, jobs) }}, nil
}

func (o *outlook) renderImpact(p *page.Page, changed scope.Impact, jobs []*job) {
	paths := o.change.paths()
	if o.change.known {
		p.Title(o.name() + " changes " + text.Count(len(paths), "file") + " against " + o.trunk.Name)
	} else {
		p.Title("Where " + o.name() + " left the trunk is unknown, so everything counts as changed")
	}
	p.Section("Changed scopes")
	for _, s := range changed.Changed {
		own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !scope.MatchAny(s.Paths, path) })
		p.Fields(page.Field{Label: s.Name, Value: cmp.Or(text.List(own, 3), "unknown")})
	}
	p.Section("git discern done runs")
	var fields []page.Field
	for _, j := range jobs {
		fields = append(fields, page.Field{Label: j.Label, Value: j.command})
	}
	if p.Fields(fields...); len(jobs) == 0 {
		p.Item(page.Dim, "nothing", "")
	}
	p.Section("Checkpoints")
	for _, q := range o.review.questions {
		p.Item(page.Normal, q.String(), "")
	}
	p.Section("Previews, not run")
	for _, s := range changed.Previewable {
		p.Item(page.Normal, s.Name, s.Preview)
	}
}
