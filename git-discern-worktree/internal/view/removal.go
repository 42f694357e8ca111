package view

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/prune"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/restore"
	"git-discern/lib/config"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Removed reports a drop or a park, given the steps that ran.
func Removed(p *project.Project, target *removal.Target, steps []result.Step) verb.Report {
	if target.Saved == nil {
		data := recovery.Summary{ID: target.ID, Path: target.Checkout.Path}
		return Sentence(data, "Dropped "+target.ID+".", p.Stranded()...)
	}
	data := target.Result(p)
	sentence := "Dropped " + data.ID
	wayBack := result.Hint{ID: "restore", Text: "For 30 days it can be brought back.",
		Command: cmdline.Worktree("restore", data.ID)}
	if target.Saved.RemovedBy == recovery.ByPark {
		sentence = "Parked " + data.ID
		if target.Saved.HoldsUnfinishedWork() {
			sentence += " with its uncommitted work"
		}
		wayBack = result.Hint{ID: "resume", Text: "Resume it at any time.", Command: cmdline.Resume(data.ID)}
	}
	hints := append(p.Stranded(), wayBack)
	if failures := exceptFailures(steps); failures != "" {
		sentence += failures
		hints = append(hints, result.Hint{ID: "prune",
			Text:    "The ledger keeps what was not destroyed, and prune tries again.",
			Command: cmdline.Worktree("prune")})
	}
	return verb.Report{Data: data, Message: sentence + ".", Hints: hints, Render: func(p *page.Page) {
		branch := data.Branch
		if data.BranchDeleted {
			branch = p.Join(branch, "deleted")
		} else if branch != "" {
			branch = p.Join(branch, "kept")
		}
		p.Title(sentence)
		p.Fields(
			page.Field{Label: "Branch", Value: branch},
			page.Field{Label: "Commits", Value: data.RecoveryRef},
			page.Field{Label: "Files", Value: data.RecoveryPath},
		)
		p.Gap()
		for _, hint := range hints {
			p.Item(page.Normal, hint.Text, hint.Command)
		}
	}}
}

// PrunePreview is the dry run of a prune.
func PrunePreview(found *prune.Plan) verb.Report {
	return withKept(Preview("Prune", found.Steps()), found.Result)
}

// PruneProposal is the plan that a person is asked about.
func PruneProposal(found *prune.Plan) verb.Report {
	return withKept(verb.Proposal("Prune", plan.Listed(found.Steps())), found.Result)
}

// withKept adds to a plan what prune leaves alone.
func withKept(preview verb.Report, data prune.Result) verb.Report {
	return verb.Report{Data: data, Plan: preview.Plan, Hints: data.Offer, Render: func(p *page.Page) {
		preview.Render(p)
		renderKept(p, data)
	}}
}

// Pruned reports a prune under a title.
func Pruned(title string, data prune.Result, hints []result.Hint) verb.Report {
	all := slices.Concat(hints, data.Offer)
	return verb.Report{Data: data, Message: title + ".", Hints: all, Render: func(p *page.Page) {
		p.Title(title)
		renderKept(p, data)
		p.Hints("Next action", hints)
	}}
}

func renderKept(p *page.Page, data prune.Result) {
	p.Section("Part of another branch")
	for _, contained := range data.Contained {
		p.Item(page.Normal, contained.Sentence()+".", "")
	}
	for _, hint := range data.Offer {
		p.Item(page.Normal, hint.Text, hint.Command)
	}
	p.Section("Kept")
	for _, kept := range data.Kept {
		p.Item(page.Normal, kept.ID+": "+kept.Reason, kept.Command)
	}
	p.Section("Saved for recovery")
	if data.Recoveries > 0 {
		p.Item(page.Normal, text.Size(data.RecoveryBytes)+" from "+text.Count(data.Recoveries, "removal")+
			", each kept for 30 days.", cmdline.Worktree("restore"))
	}
	p.Section("Installs")
	if data.InstallStore != nil {
		p.Item(page.Normal, data.InstallStore.String(), "")
	}
}

// Restorable lists what removals saved.
func Restorable(entries []restore.Entry) verb.Report {
	data := struct {
		Recoveries []restore.Entry `json:"recoveries"`
	}{entries}
	if len(entries) == 0 {
		return Sentence(data, "Nothing is saved.")
	}
	var rows []page.Row
	listed := map[string]bool{}
	for _, entry := range entries {
		// An id means its newest removal, so an older one goes by its own name.
		name := entry.ID
		if listed[entry.ID] {
			name = entry.Name
		}
		listed[entry.ID] = true
		rows = append(rows, page.Row{Cells: []page.Cell{
			{Text: name}, {Text: entry.Record.Fate(), Tone: page.Dim},
			{Text: cmp.Or(strings.Join(entry.Record.Holds(entry.Bytes), ", "), "commits")}, {Text: entry.Title},
		}})
	}
	return verb.Report{Data: data, Render: func(p *page.Page) {
		p.Table([]page.Column{{Heading: "TASK"}, {Heading: "REMOVED"}, {Heading: "SAVED", Optional: true},
			{Heading: "TITLE", Optional: true}}, rows)
		p.Gap()
		p.Item(page.Normal, "Bring one back by its name in the first column, as in:",
			cmdline.Worktree("restore", entries[0].ID))
	}}
}

// Restored reports a restore, given the steps that ran.
func Restored(r restore.Result, steps []result.Step) verb.Report {
	data := taskData{r.ID, r.Path}
	if r.Worktree == nil {
		return Sentence(data, "Restored the files of "+r.ID+" to "+r.Path+", which is not a worktree.")
	}
	settings := r.Worktree.Settings
	enter := result.Hint{ID: "enter-worktree", Text: "Work in it again.", Command: text.Command("cd", r.Path)}
	if slices.ContainsFunc(settings.Config.Worktree.Resources, config.Resource.Managed) {
		enter.Text = "Its resources are new: what the old ones held was not saved."
	}
	hints := append([]result.Hint{enter}, settings.Summary.Hints(r.ID)...)
	return Sentence(data, "Restored "+r.ID+exceptFailures(steps)+".", hints...)
}
