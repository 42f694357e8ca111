// Package restore lists what removals saved, and brings a removed task back whole.
package restore

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Restorer brings back the tasks of one project.
type Restorer struct {
	Project *project.Project
	Runner  plan.Runner
	Locks   *locks.Set
	Finder  lookup.Finder
	Creator create.Creator
}

// Entry is a removal that can be restored.
type Entry struct {
	recovery.Summary
	Name        string    `json:"name"`
	Title       string    `json:"title,omitempty"`
	RemovedBy   string    `json:"removed_by"`
	RemovedAt   time.Time `json:"removed_at"`
	Uncommitted bool      `json:"uncommitted"`
	Bytes       int64     `json:"bytes"`
	// Head is the task's last commit, and Started whether it had made any.
	Head    string `json:"head,omitempty"`
	Started bool   `json:"started"`

	Record *recovery.Record `json:"-"`
}

// List has the newest removal first.
func (r Restorer) List() []Entry {
	entries := []Entry{}
	for _, saved := range r.Finder.Restorable() {
		entries = append(entries, Entry{
			Summary: saved.Summarize(r.Project), Name: saved.Name, Title: saved.Task.Title, RemovedBy: saved.RemovedBy,
			RemovedAt: saved.RemovedAt, Uncommitted: saved.Uncommitted != "",
			Bytes: files.Size(saved.Folder(r.Project)), Head: saved.Head, Started: saved.Task.Started, Record: saved,
		})
	}
	return entries
}

// Result is what was restored, or in a dry run would be.
type Result struct {
	ID, Path string
	Steps    []plan.Step
	// Worktree is nil if only files came back, which belong to no commit.
	Worktree *provision.Worktree
}

// Restore brings back the removal that name means, or in a dry run only plans that.
func (r Restorer) Restore(ctx context.Context, name string) (Result, error) {
	saved, err := lookup.Removal(r.Finder.Restorable(), name)
	if err != nil {
		return Result{}, err
	}
	if files.Exists(saved.Journal(r.Project)) {
		return Result{}, result.Errorf(result.PreconditionFailed, "the removal of %s has not finished", saved.ID).
			Hint("Finish it first.", removal.FinishCommand(saved))
	}
	if saved.Head == "" {
		return r.restoreFolder(ctx, saved)
	}
	registry, err := r.Locks.Registry(ctx)
	if err != nil {
		return Result{}, err
	}
	defer registry.Release()
	// The folder gets git's old name for the worktree, which keeps its id.
	path := filepath.Join(filepath.Dir(saved.Path), saved.GitName)
	d, err := r.draft(saved, path)
	if err != nil {
		return Result{}, err
	}
	if err := r.Creator.Recreate(ctx, d, path, registry); err != nil {
		return Result{}, err
	}
	return Result{ID: saved.ID, Path: path, Steps: d.Steps, Worktree: &d.Setup.Worktree}, nil
}

// draft decides the branch and the commit that the task comes back on.
// After a restore that was killed, it takes the worktree that is there.
func (r Restorer) draft(saved *recovery.Record, path string) (*create.Draft, error) {
	_, refs, err := trunk.Read(r.Project)
	if err != nil {
		return nil, err
	}
	checkouts, err := r.Project.Checkouts()
	if err != nil {
		return nil, err
	}
	d := &create.Draft{Saved: saved, Metadata: saved.Task, From: saved.Ref(), UndoneAs: recovery.ByFailedRestore}
	d.Checkout.Branch, d.Checkout.Head = saved.Branch, saved.Head
	begun := slices.IndexFunc(checkouts, func(c project.Checkout) bool {
		metadata, _ := task.ReadMetadata(c)
		return c.Path == path && c.Linked() && (task.NeedsCheckout(c) || metadata.RestoredFrom == saved.Name)
	})
	switch tip := refs[git.Heads+saved.Branch].ID; {
	case begun >= 0:
		d.Checkout = checkouts[begun]
	case !r.Creator.Remover.CanReturnTo(path):
		return nil, inTheWay(path, naming.GitDir(r.Project, path), checkouts).
			Hint("Or take what you need from "+saved.Ref()+" and "+saved.Folder(r.Project)+".", "")
	case saved.Branch == "":
	case tip == "":
		d.MakesBranch = true
	case project.Holder(checkouts, saved.Branch) == nil && (tip == saved.Head || saved.RemovedBy == recovery.ByPark):
		d.Checkout.Head = tip
	default:
		r.Runner.Warn("the branch " + saved.Branch +
			" has moved or is in use, so the worktree comes back on a detached HEAD")
		d.Checkout.Branch = ""
	}
	return d, nil
}

// inTheWay names what has taken the path of a task that comes back, or git's name for it.
func inTheWay(path, gitDir string, checkouts []project.Checkout) *result.Error {
	for _, other := range checkouts {
		if other.Path == path || other.GitDir == gitDir {
			return result.Errorf(result.PreconditionFailed, "the worktree %s is in the way: it has the same name",
				other.Path).
				Hint("If that one is done with, drop it first. Its work is saved for 30 days.",
					cmdline.Worktree("drop", "--force", other.Path))
		}
	}
	if files.Exists(path) {
		return removal.InTheWay(path)
	}
	return result.Errorf(result.PreconditionFailed, "%s is in the way, and git lists no worktree for it", gitDir).
		Hint("Move it away.", text.Command("mv", gitDir, path+".entry"))
}

// restoreFolder brings back files that belong to no commit.
func (r Restorer) restoreFolder(ctx context.Context, saved *recovery.Record) (Result, error) {
	if files.Exists(saved.Path) {
		return Result{}, removal.InTheWay(saved.Path)
	}
	step := plan.Step{Kind: "env", Label: "files", Note: saved.Path, Effect: moveFolderBack{r.Project, saved}}
	restored := Result{ID: saved.ID, Path: saved.Path, Steps: []plan.Step{step}}
	if r.Runner.DryRun() {
		return restored, nil
	}
	return restored, plan.Run(ctx, r.Runner, step)
}

type moveFolderBack struct {
	project *project.Project
	saved   *recovery.Record
}

func (m moveFolderBack) Apply(context.Context) error {
	if err := files.Move(m.saved.Folder(m.project, "files"), m.saved.Path); err != nil {
		return err
	}
	m.saved.Restored = true
	return m.saved.Write(m.project)
}
