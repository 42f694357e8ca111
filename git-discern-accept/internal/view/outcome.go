// Package view words the verb's answers and questions.
package view

import (
	"slices"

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
	// Stop is what ended the run early, if anything did.
	Stop error
	// WholeQueue is true for --all, and Recovered if the run has settled a landing that was killed.
	WholeQueue, Recovered bool
	// Stranded is the advice for a user whose folder has gone, and Next that for the rest of the queue.
	Stranded, Next []result.Hint
}

// IsOfSeveral reports whether the outcome has more than one task.
func (o Outcome) IsOfSeveral() bool { return len(o.Landed)+len(o.SetBack)+len(o.Left) > 1 }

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

// nextSteps is what the landings leave for the user to do.
func (o Outcome) nextSteps() []result.Hint {
	hints := o.Stranded
	for _, landed := range o.Landed {
		hints = append(hints, landed.Hints...)
	}
	return hints
}

func (o Outcome) title() string {
	title := "Landed " + o.landedNames() + " on " + o.Trunk
	switch {
	case len(o.Landed) > 3:
		title = "Landed " + text.Count(len(o.Landed), "task") + " on " + o.Trunk
	case len(o.Landed) > 0:
	case o.Stop != nil || len(o.Failed()) > 0:
		return "Nothing landed on " + o.Trunk
	case o.Recovered:
		return "Cleared an interrupted landing, which had not moved " + o.Trunk
	default:
		return "Nothing is ready to land on " + o.Trunk
	}
	if len(o.Landed) > 1 && o.GateRuns > 0 {
		title += ", with " + text.Count(o.GateRuns, "gate run")
	}
	return title
}

// Report is for a run in which nothing went wrong.
func (o Outcome) Report() verb.Report {
	hints := append(o.nextSteps(), o.Next...)
	return verb.Report{Data: o.data(), Message: o.title() + ".", Hints: hints, Render: func(p *page.Page) {
		o.render(p)
		p.Hints("Next action", hints)
	}}
}

// Summary lists every task, above a failure that gives the advice.
func (o Outcome) Summary() verb.Report { return verb.Report{Render: o.render} }

func (o Outcome) render(p *page.Page) {
	p.Title(o.title())
	var fields []page.Field
	for _, landed := range o.Landed {
		fields = append(fields, page.Field{Label: landed.Effort, Value: p.Join(landedFacts(landed)...)})
	}
	p.Fields(fields...)
	p.Section("Set back")
	for _, task := range o.SetBack {
		p.Item(page.Bad, task.Effort+": "+task.Reason, "")
	}
	p.Section("Left in the queue")
	for _, task := range o.Left {
		remedy := task.Remedy
		if task.Failure != nil || o.Stop != nil {
			// The failure says what to do, and that comes first.
			remedy = ""
		}
		p.Item(page.Normal, task.Effort+": "+task.Reason, remedy)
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

// Failure is the run's error, or nil if it has none.
func (o Outcome) Failure() *result.Error {
	var causes []*result.Error
	if o.Stop != nil {
		causes = append(causes, verb.Explain(o.Stop))
	}
	for _, task := range o.Failed() {
		causes = append(causes, o.failureOf(task))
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
	if o.WholeQueue || len(o.Landed) > 0 || o.TrunkRed {
		failure.Data = o.data()
	}
	if o.Stop == nil {
		failure.Hints = slices.Concat(failure.Hints, o.Next)
	}
	if len(o.Landed) == 0 {
		return &failure
	}
	link := ", but "
	if o.Stop != nil {
		link = ", and then stopped: "
	}
	failure.Slug, failure.Message = result.PartialAcceptance, "landed "+o.landedNames()+link+failure.Message
	failure.Hints = slices.Concat(failure.Hints, o.nextSteps())
	return &failure
}

// failureOf names the task in each piece of advice, if that could be taken for another's.
func (o Outcome) failureOf(task outcome.Unlanded) *result.Error {
	if !o.IsOfSeveral() {
		return task.Failure
	}
	failure := *task.Failure
	failure.Hints = slices.Clone(failure.Hints)
	for i := range failure.Hints {
		failure.Hints[i].Text = task.Effort + ": " + failure.Hints[i].Text
	}
	return &failure
}
