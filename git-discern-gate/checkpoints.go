package main

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// The states of a checkpoint that asks nothing.
const (
	notFired   = "not_fired"
	notOnTrunk = "not_on_trunk"
)

type checkpointsData struct {
	Checkpoints []checkpointData `json:"checkpoints"`
}

func checkpoints(call *verb.Call) (verb.Report, error) {
	o, err := lookAhead(call)
	if err != nil {
		return verb.Report{}, err
	}
	data := checkpointsData{Checkpoints: o.allCheckpoints()}
	hints := answerHints(o.review.open(), false)
	return verb.Report{Data: data, Hints: hints, Render: func(p *page.Page) {
		if len(data.Checkpoints) == 0 {
			p.Text(page.Normal, "No checkpoint is configured. Add [checkpoints.ID] to discern.toml, with paths and question.")
			return
		}
		p.Title("Checkpoints for " + o.name())
		for _, checkpoint := range data.Checkpoints {
			checkpoint.render(p)
		}
		p.Hints("Next action", hints)
	}}, nil
}

// allCheckpoints lists those that the change sets off first.
func (o *outlook) allCheckpoints() []checkpointData {
	all := append([]checkpointData{}, o.review.data()...)
	for _, checkpoint := range slices.Concat(o.rules.checkpoints, o.Config.Checkpoints) {
		state := notFired
		if slices.Contains(o.rules.unlanded, checkpoint.Name) {
			state = notOnTrunk
		}
		if !slices.ContainsFunc(all, func(c checkpointData) bool { return c.ID == checkpoint.Name }) {
			all = append(all, checkpointData{ID: checkpoint.Name, Mode: checkpoint.Mode, State: state, Question: strings.TrimSpace(checkpoint.Question)})
		}
	}
	for i := range all {
		all[i].Economics = logbook.CostOf(all[i].ID, o.recent.Entries)
	}
	return all
}

var stateWords = map[string]string{
	"advisory":                "advice, needs no answer",
	"awaiting_declaration":    "needs an answer",
	"reopened":                "changed since it was answered, and needs a new answer",
	"declared_" + proof.Met:   "met",
	"declared_" + proof.Unmet: "unmet, so landing needs a variance",
	notFired:                  "not set off by this change",
	notOnTrunk:                "not in force until it is on the trunk",
}

func (c checkpointData) render(p *page.Page) {
	p.Section(c.ID + ": " + stateWords[c.State])
	files := strings.Join(c.Files[:min(len(c.Files), 5)], ", ")
	if c.FilesTotal > 5 {
		files += " and " + text.Count(c.FilesTotal-5, "other")
	}
	p.Fields(
		page.Field{Label: "Question", Value: strings.Join(strings.Fields(c.Question), " ")},
		page.Field{Label: "Files", Value: files},
		page.Field{Label: "Why not", Value: c.Why, Tone: page.Warn},
		page.Field{Label: "Lately", Value: p.Join(costWords(c.Economics)...), Tone: page.Dim},
	)
}

func costWords(cost logbook.CheckpointCost) (facts []string) {
	add := func(n int, format string) {
		if n > 0 {
			facts = append(facts, fmt.Sprintf(format, n))
		}
	}
	if cost.Fires > 0 {
		facts = append(facts, "came up "+text.Count(cost.Fires, "time")+" in "+text.Count(cost.EffortsFired, "task"))
	}
	add(cost.Declared, "%d answered")
	add(cost.DeclaredUnchanged, "%d without an edit")
	add(cost.DeclaredUnmet, "%d unmet")
	add(cost.Reopened, "%d reopened")
	add(cost.Variances, "%d landed unmet")
	add(cost.Abandoned, "%d abandoned")
	if cost.MedianDeclareS != nil {
		facts = append(facts, "usually "+text.Seconds(*cost.MedianDeclareS)+" to answer")
	}
	return facts
}
