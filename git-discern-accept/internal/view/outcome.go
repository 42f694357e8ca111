// Package view words the verb's answers and questions.
package view

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Outcome is the answer of a run that has tried to land something.
type Outcome struct {
	outcome.Outcome
	// Idle is the message if nothing has landed, and nothing went wrong.
	Idle string
	// Stranded is the advice for a user whose folder has gone.
	Stranded []result.Hint
}

func (o Outcome) data() outcome.Outcome {
	data := o.Outcome
	data.Landed = append([]outcome.Landed{}, data.Landed...)
	return data
}

func (o Outcome) landedNames() string {
	var names []string
	for _, landed := range o.Landed {
		names = append(names, landed.Effort)
	}
	return text.List(names, 6)
}

// afterwards is what the landings leave for the user to do.
func (o Outcome) afterwards() []result.Hint {
	hints := o.Stranded
	for _, landed := range o.Landed {
		hints = append(hints, landed.Hints...)
	}
	return hints
}

// Report lists every task, for a run in which nothing went wrong or to show above a failure.
func (o Outcome) Report() verb.Report {
	title := "Landed " + o.landedNames() + " on " + o.Trunk
	switch {
	case len(o.Landed) == 0:
		title = cmp.Or(o.Idle, "Nothing landed on "+o.Trunk)
	case len(o.Landed) > 3:
		title = "Landed " + text.Count(len(o.Landed), "task") + " on " + o.Trunk
	}
	if len(o.Landed) > 1 && o.GateRuns > 0 {
		title += ", with " + text.Count(o.GateRuns, "gate run")
	}
	hints := o.afterwards()
	return verb.Report{Data: o.data(), Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		o.render(p, title)
		p.Hints("Next action", hints)
	}}
}

// Summary is Report without the advice, which a failure then gives.
func (o Outcome) Summary() verb.Report {
	title := strings.TrimSuffix(o.Report().Message, ".")
	return verb.Report{Render: func(p *page.Page) { o.render(p, title) }}
}

func (o Outcome) render(p *page.Page, title string) {
	p.Title(title)
	var fields []page.Field
	for _, landed := range o.Landed {
		fields = append(fields, page.Field{Label: landed.Effort, Value: p.Join(landedFacts(landed)...)})
	}
	p.Fields(fields...)
	p.Section("Set back")
	for _, task := range o.SetBack {
		p.Item(page.Bad, task.Effort+": "+task.Reason, task.Remedy)
	}
	p.Section("Left in the queue")
	for _, task := range o.Left {
		p.Item(page.Normal, task.Effort+": "+task.Reason, task.Remedy)
	}
}

var participles = map[string]string{history.Merge: "merged", history.Squash: "squashed", history.Rebase: "rebased"}

func landedFacts(landed outcome.Landed) []string {
	how := participles[landed.Strategy]
	switch {
	case landed.Commit == landed.Head:
		how = history.FastForward
	case how != "" && landed.ProvenTip != "":
		how += " and proven"
	}
	facts := []string{git.ShortID(landed.Commit), how}
	if len(landed.Parents) > 0 {
		facts = append(facts, "with the work of "+text.List(landed.Parents, 3))
	}
	if landed.Consent.Source != landing.Conversation {
		facts = append(facts, landed.Consent.Source)
	}
	if landed.WorktreeRemoved {
		return append(facts, "worktree removed")
	}
	return append(facts, "worktree kept")
}

// Failure is the run's error, or nil if it has none. stop is what ended the run early, if anything did.
// With whole, the error has the outcome as its data even if nothing has landed.
func (o Outcome) Failure(stop error, whole bool) *result.Error {
	var causes []*result.Error
	if stop != nil {
		causes = append(causes, verb.Explain(stop))
	}
	for _, task := range o.Failed() {
		causes = append(causes, task.Failure)
	}
	if len(causes) == 0 {
		return nil
	}
	failure := *causes[0]
	for _, cause := range causes[1:] {
		failure.Message += "\n" + cause.Message
		failure.Hints = slices.Concat(failure.Hints, cause.Hints)
		failure.Diagnostics = slices.Concat(failure.Diagnostics, cause.Diagnostics)
	}
	if whole || len(o.Landed) > 0 || o.TrunkRed {
		failure.Data = o.data()
	}
	if len(o.Landed) == 0 {
		return &failure
	}
	link := ", but "
	if stop != nil {
		link = ", and then stopped: "
	}
	failure.Slug, failure.Message = result.PartialAcceptance, "landed "+o.landedNames()+link+failure.Message
	failure.Hints = slices.Concat(failure.Hints, o.afterwards())
	return &failure
}
