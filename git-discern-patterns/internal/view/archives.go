package view

import (
	"fmt"

	"git-discern/git-discern-patterns/internal/archive"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/number"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Archives is the answer of patterns archives. It shows the given hints, and adds its own.
func Archives(archives []archive.Info, hints []result.Hint) verb.Report {
	if len(archives) > 0 {
		hints = append(hints, readArchiveHint("Read the newest.", archives[len(archives)-1].Filename))
	}
	data := struct {
		Archives []archive.Info `json:"archives"`
	}{archives}
	columns := []page.Column{
		{Heading: "NAME"}, {Heading: "EVENTS"}, {Heading: "SIZE", Optional: true}, {Heading: "DATES", Optional: true},
	}
	return verb.Report{Data: data, Hints: hints, Render: func(p *page.Page) {
		p.Title(number.Count(len(archives), "sealed archive"))
		p.Table(columns, list.Map(archives, archiveRow))
		p.Hints("Next action", hints)
	}}
}

func archiveRow(a archive.Info) page.Row {
	name := page.Cell{Text: a.Filename}
	if a.ReadFailure != "" {
		unknown := page.Cell{Text: "unknown", Tone: page.Bad}
		return page.Row{Cells: []page.Cell{name, unknown, {}, {}}, Notes: []string{a.ReadFailure}}
	}
	return page.Row{Cells: []page.Cell{
		name, {Text: number.Commas(a.Events)}, {Text: text.Size(a.Bytes)}, {Text: dateRange(a.FirstAt, a.LastAt)},
	}}
}

func readArchiveHint(sentence, name string) result.Hint {
	command := text.Command("git", "discern", "patterns", "--logbook-file", name)
	return result.Hint{ID: "read-archive", Text: sentence, Command: command}
}

// Prompt is how a person is asked to confirm a seal or a reset.
type Prompt struct{ Title, Question, No, Yes string }

// PromptFor words the question for an operation.
func PromptFor(op archive.Operation) Prompt {
	if op == archive.Seal {
		return Prompt{"Seal the logbook", "Move this history into an archive?", "Keep", "Archive"}
	}
	return Prompt{"Reset the logbook", "Delete this history for good?", "Keep", "Delete"}
}

// Review shows what a seal or reset would take, before the question.
func Review(plan *archive.Plan) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		p.Title(PromptFor(plan.Operation).Title)
		p.Fields(planFields(plan)...)
	}}
}

// DryRun is the answer of a seal or reset with --dry-run.
func DryRun(plan *archive.Plan) verb.Report {
	title, fields := PromptFor(plan.Operation).Title, planFields(plan)
	details := list.Map(fields, func(field page.Field) string { return field.Label + ": " + field.Value })
	hints := []result.Hint{dryRunHint(plan)}
	return verb.Report{
		Data:  plan,
		Plan:  &result.Plan{Title: title, Details: details, Steps: plan.Steps()},
		Hints: hints,
		Render: func(p *page.Page) {
			p.Title(title + " (dry run)")
			p.Fields(fields...)
			p.Hints("Next action", hints)
		},
	}
}

func dryRunHint(plan *archive.Plan) result.Hint {
	if plan.NothingToDo() {
		return result.Hint{ID: "logbook-empty", Text: fmt.Sprintf("There is nothing to %s.", plan.Operation)}
	}
	advice := "To go ahead, run it at a terminal, where it asks first."
	if len(plan.InFlight) > 0 {
		advice = "It is refused while a run is in flight. Afterwards, run it at a terminal."
	}
	return result.Hint{ID: "confirm-at-terminal", Text: advice, Command: plan.Operation.Command()}
}

func planFields(plan *archive.Plan) []page.Field {
	events := number.Commas(plan.Events)
	if plan.Unparsed > 0 {
		events += ", and " + number.Count(plan.Unparsed, "unreadable line")
	}
	kept := textIf(plan.Operation == archive.Reset, "the sealed archives, and all else outside that folder")
	fields := []page.Field{
		{Label: "Events", Value: events},
		{Label: "Dates", Value: dateRange(plan.FirstAt, plan.LastAt)},
		{Label: "Files", Value: text.List(plan.Files, len(plan.Files))},
		{Label: "Size", Value: text.Size(plan.Bytes)},
		{Label: "From", Value: plan.Source},
		{Label: "To", Value: plan.Destination},
		{Label: "Kept", Value: kept},
		{Label: "Recovers", Value: text.List(plan.Recovers, len(plan.Recovers))},
		{Label: "In flight", Value: text.List(plan.InFlight, 3), Tone: page.Warn},
	}
	return list.Filter(fields, func(field page.Field) bool { return field.Value != "" })
}

// Applied is the answer of a seal or reset that went through.
func Applied(op archive.Operation, outcome archive.Outcome) verb.Report {
	names := outcome.Archives
	switch {
	case op == archive.Reset:
		return Message("Deleted " + number.Count(outcome.Events, "event") + ". The archives are kept.")
	case len(names) == 0:
		return Message("That history was in an archive already. Its leftovers are removed.")
	}
	hint := readArchiveHint("Read it at any time.", names[len(names)-1])
	return Message("Sealed as "+text.List(names, len(names))+".", hint)
}

// Message is an answer of one paragraph.
func Message(message string, hints ...result.Hint) verb.Report {
	return verb.Report{Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Normal, message)
		p.Hints("Next action", hints)
	}}
}
