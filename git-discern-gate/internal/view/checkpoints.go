package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/checkpoints"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type checkpointsData struct {
	Checkpoints []checkpointData `json:"checkpoints"`
}

type checkpointData struct {
	ID       string `json:"id"`
	Mode     string `json:"mode"`
	State    string `json:"state"`
	Question string `json:"question"`
	Why      string `json:"why,omitempty"`
	// Teach and Reference are the checkpoint's own. Doubt is why it is asked without the word of its `when`.
	Teach     string `json:"teach,omitempty"`
	Reference string `json:"reference,omitempty"`
	Doubt     string `json:"doubt,omitempty"`
	// Files are the first few of FilesTotal.
	Files      []string `json:"files,omitempty"`
	FilesTotal int      `json:"files_total,omitempty"`
	// Economics covers all branches. Only `checkpoints` gives it.
	Economics logbook.CheckpointCost `json:"economics,omitzero"`
}

func questionData(q checkpoints.Question) checkpointData {
	return checkpointData{
		ID: q.ID, Mode: q.Mode, State: q.State(), Question: q.Question, Why: q.Why,
		Teach: q.Teach, Reference: q.Reference, Doubt: q.Doubt,
		Files: q.Files[:min(len(q.Files), 20)], FilesTotal: len(q.Files),
	}
}

func questionsData(questions []checkpoints.Question) (all []checkpointData) {
	for _, q := range questions {
		all = append(all, questionData(q))
	}
	return all
}

// Checkpoints is the report of `checkpoints`.
func (v View) Checkpoints(s *checkout.State, f *forecast.Forecast) verb.Report {
	all := allCheckpoints(s, f)
	hints := v.locate(f.Review.AnswerHints(false)...)
	return verb.Report{Data: checkpointsData{all}, Hints: hints, Render: func(p *page.Page) {
		if len(all) == 0 {
			p.Text(page.Normal,
				"No checkpoint is configured. Add [checkpoints.ID] to discern.toml, with paths and question.")
			return
		}
		p.Title("Checkpoints for " + s.Name())
		for _, checkpoint := range all {
			checkpoint.render(p)
		}
		p.Hints("Next action", hints)
	}}
}

// allCheckpoints lists those that the change sets off first.
func allCheckpoints(s *checkout.State, f *forecast.Forecast) []checkpointData {
	all := append([]checkpointData{}, questionsData(f.Review.Questions)...)
	for _, declared := range slices.Concat(f.Rules.Checkpoints, s.Config.Checkpoints) {
		if slices.ContainsFunc(all, func(c checkpointData) bool { return c.ID == declared.Name }) {
			continue
		}
		state := checkpoints.NotFired
		if slices.Contains(f.Rules.NotOnTrunk, declared.Name) {
			state = checkpoints.NotOnTrunk
		}
		all = append(all, checkpointData{
			ID: declared.Name, Mode: declared.Mode, State: state,
			Question: cmp.Or(strings.TrimSpace(declared.Question), declared.QuestionFile),
		})
	}
	for i := range all {
		all[i].Economics = logbook.CostOf(all[i].ID, s.Recent.Entries)
	}
	return all
}

var checkpointStateWords = map[string]string{
	checkpoints.Advisory:      "advice, needs no answer",
	checkpoints.Awaiting:      "needs an answer",
	checkpoints.Reopened:      "changed since it was answered, and needs a new answer",
	checkpoints.DeclaredMet:   "met",
	checkpoints.DeclaredUnmet: "unmet, so landing needs a variance",
	checkpoints.Undecided:     "its when command decides, once done runs",
	checkpoints.NotFired:      "not set off by this change",
	checkpoints.NotOnTrunk:    "not in force until it is on the trunk",
}

func (c checkpointData) render(p *page.Page) {
	p.Section(c.ID + ": " + checkpointStateWords[c.State])
	files := strings.Join(c.Files[:min(len(c.Files), 5)], ", ")
	if c.FilesTotal > 5 {
		files += " and " + text.Count(c.FilesTotal-5, "other")
	}
	p.Fields(
		page.Field{Label: "Question", Value: strings.Join(strings.Fields(c.Question), " ")},
		page.Field{Label: "Guidance", Value: strings.Join(strings.Fields(c.Teach), " ")},
		page.Field{Label: "See", Value: c.Reference},
		page.Field{Label: "Files", Value: files},
		page.Field{Label: "Note", Value: c.Doubt, Tone: page.Warn},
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
