package update

import (
	"cmp"
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/landed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Outcome is what became of one task in an update of all.
type Outcome string

// The outcomes. In a dry run, they are what would happen.
const (
	Updated    Outcome = "updated"
	Current    Outcome = "current"
	Skipped    Outcome = "skipped"
	Conflicted Outcome = "conflict"
	Failed     Outcome = "failed"
)

// Row is one task of an update of all.
type Row struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	// Reason says why it was skipped, or what failed.
	Reason string `json:"reason,omitempty"`
	// Update is nil for a task that was not measured.
	Update *Result       `json:"update,omitempty"`
	Hints  []result.Hint `json:"-"`
	// OldHead is where the task was.
	OldHead string `json:"-"`
}

// All updates every task that is clean, each after its parent. It does not touch one that would conflict.
// Of the request, only Fetch and Rebase count.
func (u Updater) All(ctx context.Context, request Request, held *locks.Set) ([]Row, error) {
	checkouts, err := parentsFirst(u.Project)
	if err != nil {
		return nil, err
	}
	var branches []string
	for _, checkout := range checkouts {
		branches = append(branches, checkout.Branch)
	}
	t, refs, err := trunk.Read(u.Project)
	if err == nil && request.Fetch {
		t, refs, err = u.Source.FetchFor(ctx, branches...)
	}
	if err != nil {
		return nil, err
	}
	if failure := t.Missing(u.Project, refs); failure != nil {
		return nil, failure
	}
	rows := []Row{}
	for _, checkout := range checkouts {
		row := Row{ID: task.ID(u.Project, checkout)}
		err := u.oneOfAll(ctx, Request{Checkout: checkout, Rebase: request.Rebase, inOrder: true}, t, held, &row)
		held.ReleaseWorktrees()
		if ctx.Err() != nil {
			return rows, context.Cause(ctx)
		}
		if err != nil {
			row.explain(verb.Explain(err))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (r *Row) explain(failure *result.Error) {
	r.Outcome, r.Reason = Failed, failure.Message
	switch failure.Slug {
	case result.DirtyWorktree:
		r.Outcome = Skipped
	case result.Conflict:
		r.Outcome, r.Hints = Conflicted, failure.Hints
	default:
		r.Hints = failure.Hints
	}
}

func (u Updater) oneOfAll(ctx context.Context, request Request, t trunk.Trunk, held *locks.Set, row *Row) (err error) {
	checkout := &request.Checkout
	row.Outcome = Skipped
	if row.Reason = u.reasonToSkip(*checkout, t); row.Reason != "" {
		return nil
	}
	if err := held.Worktree(ctx, checkout.Name()); err != nil {
		return err
	}
	undo, err := UndoSteps(*checkout)
	if err != nil {
		return err
	}
	if len(undo) > 0 && u.Runner.DryRun() {
		row.Reason = "an interrupted update would be taken back first"
		return nil
	}
	if err := plan.Run(ctx, u.Runner, undo...); err != nil {
		return err
	}
	// The tasks before it may have taken long.
	if checkout.Head, err = request.client().Head(); err != nil {
		return err
	}
	if row.Reason, err = u.reasonToLeave(ctx, *checkout, t); row.Reason != "" || err != nil {
		return err
	}
	p, err := u.Plan(ctx, request)
	if err != nil {
		return err
	}
	forecast := p.Forecast()
	row.Update, row.OldHead, row.Hints, row.Outcome = &forecast, checkout.Head, p.notes, Current
	if len(forecast.Conflicts) > 0 {
		row.Outcome = Conflicted
		row.Hints = append([]result.Hint{{ID: string(result.Conflict),
			Text:    "Update it by itself, which gives the command to resolve the conflicts with.",
			Command: text.Command(append([]string{"git", "discern", "update", row.ID}, request.flags()...)...),
		}}, row.Hints...)
		return nil
	}
	if forecast.Changes() || forecast.Remote != nil {
		row.Outcome = Updated
	}
	if u.Runner.DryRun() {
		return nil
	}
	if row.Outcome == Updated {
		u.Runner.Progress("updating " + row.ID)
	}
	row.Update = &p.Result
	row.Hints, err = u.Run(ctx, p)
	return err
}

// reasonToSkip is what can be told without the task's lock.
func (u Updater) reasonToSkip(checkout project.Checkout, t trunk.Trunk) string {
	metadata, _ := task.ReadMetadata(checkout)
	stopped := checkout.Stopped().Kind
	switch {
	case !checkout.Linked():
		return "its folder is missing"
	case task.IsBusy(u.Project, checkout.Name()):
		return "another command is at work in it"
	case stopped != "" && !task.UpdateInterrupted(u.Project, checkout):
		return "a git " + stopped + " is under way"
	case checkout.Branch == "" || checkout.Head == "":
		return "it is on no branch"
	case checkout.Branch == t.Name:
		return "it holds the trunk"
	case metadata.Quarantined:
		return "it is someone else's pull request"
	}
	return ""
}

func (u Updater) reasonToLeave(ctx context.Context, checkout project.Checkout, t trunk.Trunk) (string, error) {
	if kind := checkout.Stopped().Kind; kind != "" {
		return "a git " + kind + " is under way", nil
	}
	if missing, err := landed.Missing(ctx, u.Project, checkout.Head, t); missing > 0 || err != nil {
		return "", err
	}
	metadata, _ := task.ReadMetadata(checkout)
	if started, err := landed.HasStarted(checkout, metadata); !started {
		return "", err
	}
	return "it has landed", nil
}

// parentsFirst lists the tasks by how many live ones they are built on, and then by name.
func parentsFirst(p *project.Project) ([]project.Checkout, error) {
	checkouts, err := p.Checkouts()
	isNoTask := func(c project.Checkout) bool { return c.Main || task.IsTemporary(c) }
	tasks := slices.DeleteFunc(slices.Clone(checkouts), isNoTask)
	idOf, live := map[string]string{}, map[string]bool{}
	for _, checkout := range tasks {
		idOf[checkout.GitDir] = task.ID(p, checkout)
		live[idOf[checkout.GitDir]] = true
	}
	parentOf := map[string]string{}
	for _, checkout := range tasks {
		metadata, _ := task.ReadMetadata(checkout)
		link := metadata.Parent
		for link != nil && !live[link.ID] {
			link = link.Parent
		}
		if link != nil {
			parentOf[idOf[checkout.GitDir]] = link.ID
		}
	}
	depth := func(checkout project.Checkout) (n int) {
		// The bound is for records that name each other.
		for id := parentOf[idOf[checkout.GitDir]]; id != "" && n < len(tasks); id = parentOf[id] {
			n++
		}
		return n
	}
	slices.SortFunc(tasks, func(a, b project.Checkout) int {
		return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(idOf[a.GitDir], idOf[b.GitDir]))
	})
	return tasks, err
}
