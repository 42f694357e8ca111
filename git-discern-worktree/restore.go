package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func (c commands) declareRestore() {
	var name string
	command := verb.WithDryRun(c.Command("restore", "List what removals saved, or bring one task back whole."))
	command.Arg("task", "The task, or the name of one of its removals. Without it, a list.").StringVar(&name)
	c.query(command, func(call *verb.Call) (verb.Report, error) {
		if name == "" {
			call.OnlyLooks()
			p, err := call.Open("")
			if err != nil {
				return verb.Report{}, err
			}
			return listRecoveries(&run{Call: call, project: p}), nil
		}
		r, err := begin(call, "")
		if err != nil {
			return verb.Report{}, err
		}
		defer r.releaseLocks()
		if err := clearKilledStarts(r); err != nil {
			return verb.Report{}, err
		}
		return restore(r, name)
	})
}

type recoveryData struct {
	removedData
	Name        string    `json:"name"`
	Title       string    `json:"title,omitempty"`
	RemovedBy   string    `json:"removed_by"`
	RemovedAt   time.Time `json:"removed_at"`
	Uncommitted bool      `json:"uncommitted"`
	Bytes       int64     `json:"bytes"`
}

func listRecoveries(r *run) verb.Report {
	var data struct {
		Recoveries []recoveryData `json:"recoveries"`
	}
	data.Recoveries = []recoveryData{}
	var rows []page.Row
	listed := map[string]bool{}
	for _, saved := range r.restorable() {
		entry := recoveryData{
			removedData: r.describe(saved), Name: saved.Name, Title: saved.Task.Title, RemovedBy: saved.RemovedBy,
			RemovedAt: saved.RemovedAt, Uncommitted: saved.Uncommitted != "",
			Bytes: files.Size(saved.Folder(r.project)),
		}
		data.Recoveries = append(data.Recoveries, entry)
		// An id means its newest removal, so an older one goes by its own name.
		name := saved.ID
		if listed[saved.ID] {
			name = saved.Name
		}
		listed[saved.ID] = true
		rows = append(rows, page.Row{Cells: []page.Cell{
			{Text: name}, {Text: saved.Fate(), Tone: page.Dim},
			{Text: cmp.Or(strings.Join(saved.Holds(entry.Bytes), ", "), "commits")}, {Text: entry.Title},
		}})
	}
	if len(rows) == 0 {
		return say(data, "Nothing is saved.")
	}
	return verb.Report{Data: data, Render: func(p *page.Page) {
		p.Table([]page.Column{{Heading: "TASK"}, {Heading: "REMOVED"}, {Heading: "SAVED", Optional: true},
			{Heading: "TITLE", Optional: true}}, rows)
		p.Gap()
		p.Item(page.Normal, "Bring one back by its name in the first column, as in:",
			ours("restore", data.Recoveries[0].ID))
	}}
}

func restore(r *run, name string) (verb.Report, error) {
	saved, err := findRecovery(r.restorable(), name)
	if err != nil {
		return verb.Report{}, err
	}
	if exists(saved.Journal(r.project)) {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "the removal of %s has not finished", saved.ID).
			Hint("Finish it first.", removal.FinishCommand(saved))
	}
	if saved.Head == "" {
		return restoreFolder(r, saved)
	}
	w := &newWorktree{setup: setup{run: r, returning: saved}, metadata: saved.Task, from: saved.Ref()}
	registry, err := r.lockRegistry(r.ctx)
	if err != nil {
		return verb.Report{}, err
	}
	defer registry.Release()
	making, err := w.planReturn(saved, registry)
	if err != nil {
		return verb.Report{}, err
	}
	settingUp, err := w.actions()
	if err != nil {
		return verb.Report{}, err
	}
	if r.DryRun() {
		return verb.Preview("Restore "+saved.ID, slices.Concat(making, settingUp)), nil
	}
	if err := r.Execute(r.ctx, making); err != nil {
		registry.Release()
		return verb.Report{}, w.undo(context.WithoutCancel(r.ctx), err)
	}
	if err := w.setUpAgain(settingUp); err != nil {
		return verb.Report{}, err
	}
	enter := result.Hint{ID: "enter-worktree", Text: "Work in it again.", Command: text.Command("cd", w.checkout.Path)}
	if slices.ContainsFunc(w.config.Worktree.Resources, config.Resource.Managed) {
		enter.Text = "Its resources are new: what the old ones held was not saved."
	}
	hints := append([]result.Hint{enter}, w.untrusted.hints(saved.ID)...)
	return say(named{saved.ID, w.checkout.Path}, "Restored "+saved.ID+r.exceptFailures()+".", hints...), nil
}

// planReturn lists the steps that bring back the worktree.
// After a restore that was killed, it lists what is left of them.
func (w *newWorktree) planReturn(saved *recovery.Record, registry *lock.Lock) (actions []verb.Action, _ error) {
	_, refs, err := trunk.Read(w.project)
	if err != nil {
		return nil, err
	}
	checkouts, err := w.project.Checkouts()
	if err != nil {
		return nil, err
	}
	w.checkout.Branch, w.checkout.Head = saved.Branch, saved.Head
	// The folder gets git's old name for the worktree, which keeps its id.
	path := filepath.Join(filepath.Dir(saved.Path), saved.GitName)
	begun := slices.IndexFunc(checkouts, func(c project.Checkout) bool {
		metadata, _ := task.ReadMetadata(c)
		return c.Path == path && c.Linked() && (task.NeedsCheckout(c) || metadata.RestoredFrom == saved.Name)
	})
	switch tip := refs[git.Heads+saved.Branch].ID; {
	case begun >= 0:
		w.checkout = checkouts[begun]
	case !w.isFree(path):
		return nil, inTheWay(path, w.gitDirFor(path), checkouts).
			Hint("Or take what you need from "+saved.Ref()+" and "+saved.Folder(w.project)+".", "")
	case saved.Branch == "":
	case tip == "":
		w.makesBranch = true
	case project.Holder(checkouts, saved.Branch) == nil && (tip == saved.Head || saved.RemovedBy == recovery.ByPark):
		w.checkout.Head = tip
	default:
		w.Warn("the branch " + saved.Branch + " has moved or is in use, so the worktree comes back on a detached HEAD")
		w.checkout.Branch = ""
	}
	if err := w.readSettingsAtHead(); err != nil {
		return nil, err
	}
	w.place(path)
	w.metadata.RestoredFrom = saved.Name
	w.metadata.CreatedFrom = cmp.Or(w.metadata.CreatedFrom,
		&task.Origin{Ref: cmp.Or(saved.Branch, "HEAD"), Commit: saved.Head})
	if begun < 0 {
		return w.makingActions(registry)
	}
	registry.Release()
	if task.NeedsCheckout(w.checkout) {
		actions = []verb.Action{{Kind: "git", Label: "checkout", Note: "the files that are missing", Do: func() error {
			if err := w.metadata.Write(w.checkout); err != nil {
				return err
			}
			return w.finishCheckout()
		}}}
	}
	return actions, w.occupy(w.checkout.Name())
}

// inTheWay names what has taken the path of a task that comes back, or git's name for it.
func inTheWay(path, gitDir string, checkouts []project.Checkout) *result.Error {
	for _, other := range checkouts {
		if other.Path == path || other.GitDir == gitDir {
			return result.Errorf(result.PreconditionFailed, "the worktree %s is in the way: it has the same name",
				other.Path).
				Hint("Drop that one first, if it is done with.", ours("drop", other.Path))
		}
	}
	if exists(path) {
		return removal.InTheWay(path)
	}
	return result.Errorf(result.PreconditionFailed, "%s is in the way, and git lists no worktree for it", gitDir).
		Hint("Move it away.", text.Command("mv", gitDir, path+".entry"))
}

// restoreFolder brings back files that belong to no commit.
func restoreFolder(r *run, saved *recovery.Record) (verb.Report, error) {
	if exists(saved.Path) {
		return verb.Report{}, removal.InTheWay(saved.Path)
	}
	action := verb.Action{Kind: "env", Label: "files", Note: saved.Path, Do: func() error {
		if err := files.Move(saved.Folder(r.project, "files"), saved.Path); err != nil {
			return err
		}
		saved.Restored = true
		return saved.Write(r.project)
	}}
	return r.perform("Restore "+saved.ID, []verb.Action{action}, func() verb.Report {
		return say(named{saved.ID, saved.Path},
			"Restored the files of "+saved.ID+" to "+saved.Path+", which is not a worktree.")
	})
}
