package view

import (
	"strings"

	"git-discern/git-discern-setup/internal/coverage"
	"git-discern/git-discern-setup/internal/layout"
	"git-discern/git-discern-setup/internal/proposal"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/page"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// BeginData is the result of `setup begin`.
type BeginData struct {
	Branch string   `json:"branch,omitempty"`
	Stacks []string `json:"stacks"`
	// Config is the content of the file, if this call writes it.
	Config        string            `json:"config,omitempty"`
	SuggestedKeys []string          `json:"suggested_inherit_env,omitempty"`
	PassedOver    []layout.Manifest `json:"passed_over,omitempty"`
}

// Proposed describes a proposal. content is that of the file to write, or empty if there is one already.
func Proposed(p proposal.Proposal, content string) BeginData {
	return BeginData{Stacks: p.StackNames(), Config: content, SuggestedKeys: p.Env.Keys, PassedOver: p.PassedOver}
}

const switchNotice = "The main checkout will be on " + adoption.Branch + " until setup accept switches it back."

func (d BeginData) lines() []string { return strings.Split(strings.TrimSuffix(d.Config, "\n"), "\n") }

func (d BeginData) found() string {
	if len(d.Stacks) == 0 {
		return "none of Go, Node, Rust, Python, Make and Just, so name the jobs yourself"
	}
	return strings.Join(d.Stacks, ", ")
}

func (d BeginData) showFile(p *page.Page) {
	if d.Config != "" {
		p.Section(config.FileName)
		p.Output(d.lines())
	}
}

// ConfigOnly prints the file and nothing else, so that the output can be saved as one.
func ConfigOnly(d BeginData) verb.Report {
	return verb.Report{Data: d, Render: func(p *page.Page) {
		if p.Markdown {
			p.Output(d.lines())
			return
		}
		for _, line := range d.lines() {
			p.Verbatim(line)
		}
	}}
}

// BeginPreview is the report of a dry run: the steps, and then the file.
func BeginPreview(d BeginData, actions []verb.Action) verb.Report {
	steps := verb.Preview("Begin setup", actions, switchNotice, "Found: "+d.found()+".")
	return verb.Report{Data: d, Plan: steps.Plan, Render: func(p *page.Page) {
		steps.Render(p)
		d.showFile(p)
	}}
}

// BeginQuestion is what the user sees before being asked whether to begin.
func BeginQuestion(d BeginData) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		d.showFile(p)
		p.Gap()
		p.Text(page.Normal, switchNotice)
	}}
}

// Begun reports a setup that has just begun.
func Begun(d BeginData, s state.State) verb.Report {
	fields := []page.Field{{Label: "Config", Value: s.Project.Config.Path}, {Label: "Found", Value: d.found()}}
	if len(d.PassedOver) > 0 {
		var paths []string
		for _, manifest := range d.PassedOver {
			paths = append(paths, manifest.Path)
		}
		fields = append(fields, page.Field{Label: "Passed over", Value: text.List(paths, 6)})
	}
	fields = append(fields, page.Field{Label: "Coverage", Value: coverage.Of(s.Project.Config).String()})
	return Titled("Switched the main checkout to "+adoption.Branch, d, s.Next(), fields...)
}
