package view

import (
	"fmt"
	"strings"

	"git-discern/git-discern-setup/internal/improvement"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

var ruleTones = map[string]page.Tone{
	improvement.Fail: page.Bad, improvement.Partial: page.Warn, improvement.NotApplicable: page.Dim,
}

// Improvement shows the score, each rule, the logbook's findings and the next step.
func Improvement(card improvement.Card) verb.Report {
	title := fmt.Sprintf("The setup scores %d of 100", card.Score)
	var hints []result.Hint
	if next := card.Next; next != nil {
		hints = []result.Hint{{ID: "improve-" + next.ID, Text: next.Why + " " + next.Action, Command: next.Command}}
	}
	return verb.Report{Data: card, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		var fields []page.Field
		for _, category := range card.Categories {
			for _, rule := range category.Rules {
				status := strings.Replace(rule.Status, improvement.NotApplicable, "n/a", 1)
				label := fmt.Sprintf("%-7s %s", status, rule.Title)
				fields = append(fields, page.Field{Label: label, Value: rule.Detail, Tone: ruleTones[rule.Status]})
			}
		}
		p.Fields(fields...)
		p.Section("From the logbook")
		for _, found := range card.History.Findings {
			p.Item(page.Normal, found.Hint().Text, found.Command)
		}
		if why := card.History.Unavailable; why != "" {
			p.Item(page.Warn, "Unknown: "+why+".", "")
		}
		p.Hints("Next action", hints)
	}}
}
