package removal

import (
	"cmp"
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Relist reads git's list of worktrees again, and forgets which processes stood in them.
func (r *Remover) Relist() (err error) {
	r.processes = nil
	r.Checkouts, err = r.Project.Checkouts()
	return err
}

// Inspect takes the inventory by which a removal is judged and planned.
func (r *Remover) Inspect(checkout project.Checkout, by string) *Target {
	t := &Target{Checkout: checkout, ID: task.ID(r.Project, checkout), By: by}
	// Without readable metadata, nothing says that start made the branch, and so it stays.
	t.Metadata, _ = task.ReadMetadata(checkout)
	t.DeclaredCaches = r.declaredCaches(checkout, t.Metadata)
	t.Inventory = inventory.Take(checkout, t.DeclaredCaches)
	return t
}

func (r *Remover) declaredCaches(checkout project.Checkout, metadata task.Metadata) []string {
	if metadata.Untrusted {
		// Someone else's branch has no say in what is deleted.
		c, _, err := task.Config(r.Project, checkout)
		if err != nil {
			return nil
		}
		return install.Caches(c)
	}
	c, err := r.Project.ConfigOf(checkout)
	if err != nil {
		c = r.Project.Config
	}
	return install.Caches(c)
}

// Steps remove a worktree to which there is no Obstacle, and set t.Saved. The resources
// go before the folder, while the files that their commands need are still there.
func (r *Remover) Steps(t *Target) ([]plan.Step, error) {
	advisory := t.By != recovery.ByPark && t.By != recovery.ByPrune
	destroy, err := r.Resources.DestroySteps(t.Checkout, advisory)
	if err != nil {
		return nil, err
	}
	remove := plan.Step{
		Kind: "git", Label: "remove", Note: t.note(),
		Effect: removeWorktree{remover: r, target: t, hadResources: len(destroy) > 0},
	}
	return slices.Concat(r.stopSteps(t.Checkout), r.strangerSteps(t), destroy, []plan.Step{remove}), nil
}

type removeWorktree struct {
	remover      *Remover
	target       *Target
	hadResources bool
}

func (w removeWorktree) Apply(ctx context.Context) error {
	// With the resources gone it is too late to refuse, so what their commands wrote is saved.
	w.target.Force = w.target.Force || w.hadResources
	w.remover.lookAgainForStrangers(w.target)
	saved, err := w.remover.remove(ctx, w.target)
	if err != nil {
		return err
	}
	w.target.Saved = saved
	w.remover.warnOfStrangers(w.target)
	w.remover.OnRemoved(saved)
	return nil
}

// note says what the removal saves and deletes.
func (t *Target) note() string {
	v := t.Inventory
	var kept []string
	if len(v.Changes) > 0 {
		kept = append(kept, text.Count(len(v.Changes), "uncommitted file"))
	}
	edited := files.SetOf(v.Edited)
	kept = append(kept, slices.DeleteFunc(v.ToSave(), func(path string) bool { return edited[path] })...)
	note := t.Checkout.Path
	if len(kept) > 0 {
		note += "; saves " + text.List(kept, 6)
	}
	if len(v.Caches) > 0 {
		note += "; deletes " + text.List(v.Caches, 3)
	}
	if t.DeletesBranch() {
		note += "; deletes the branch " + t.Checkout.Branch
	}
	return note
}

// ResumeStep finishes a removal that was killed, or rolls it back if it had not touched the worktree.
func (r *Remover) ResumeStep(journal *recovery.Record) plan.Step {
	note := "the interrupted " + journal.RemovedBy + " of " + journal.ID
	return plan.Step{Kind: "git", Label: "resume", Note: note, Effect: resumeRemoval{r, journal}}
}

type resumeRemoval struct {
	remover *Remover
	journal *recovery.Record
}

func (e resumeRemoval) Apply(ctx context.Context) error {
	r, saved := e.remover, e.journal
	if err := r.Locks.Worktree(ctx, cmp.Or(saved.GitName, saved.ID)); err != nil {
		return err
	}
	if !files.Exists(saved.Journal(r.Project)) {
		// Another run has finished it.
		return nil
	}
	if err := r.Relist(); err != nil {
		return err
	}
	begun := saved.HasBegun(r.Project)
	if err := r.resume(ctx, saved); err != nil {
		return err
	}
	if begun {
		r.OnRemoved(saved)
	}
	return nil
}
