// Package removal takes a worktree away, and saves first what only it holds.
//
// A removal writes a journal and moves the folder aside in one rename. Only then does it take the inventory
// that counts, since nothing can reach the folder by its path any more. Until it has stored the recovery
// record it has deleted nothing, and can roll back. From then on it can only be finished.
package removal

import (
	"context"
	"errors"
	"os"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/processes"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/resources"
	"git-discern/lib/landed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Remover removes the worktrees of one project.
type Remover struct {
	Project   *project.Project
	Runner    plan.Runner
	Locks     *locks.Set
	Resources resources.Manager
	// Spawn runs another verb in dir, and returns its envelope.
	Spawn func(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error)
	// StopProcesses ends the processes in a worktree that we did not start, instead of only naming them.
	StopProcesses bool
	// OnRemoved is told of each task whose removal has finished.
	OnRemoved func(*recovery.Record)
	// Checkouts is git's list, as Relist last read it. One list serves many removals, since a long one is slow to read.
	Checkouts []project.Checkout

	processes processes.Table
}

// Target is a worktree to remove, as it was when the removal was judged.
type Target struct {
	Checkout project.Checkout
	ID       string
	Metadata task.Metadata
	// By is what the record will say of the removal, such as recovery.ByPark.
	By             string
	DeclaredCaches []string
	Inventory      *inventory.Inventory
	// Force saves uncommitted work instead of refusing it.
	Force       bool
	KeepsBranch bool
	// Landed is true if the trunk was seen to have its work.
	Landed bool
	// ContainedIn is the branch that holds its commits, if it is parked for that reason.
	ContainedIn string

	// Left are the processes that stand in it, and that the removal does not end.
	Left []processes.Process
	// Saved is the record of the removal, once that has finished.
	Saved *recovery.Record
}

// Result is a finished removal as results show it.
type Result struct {
	recovery.Summary
	ProcessesLeft []processes.Process `json:"processes_left,omitempty"`
}

// Result needs Saved.
func (t *Target) Result(p *project.Project) Result { return Result{t.Saved.Summarize(p), t.Left} }

// DeletesBranch is true only for a branch that start made for the task.
func (t *Target) DeletesBranch() bool {
	return t.By != recovery.ByPark && !t.KeepsBranch && t.Checkout.Head != "" &&
		t.Checkout.Branch != "" && t.Checkout.Branch == t.Metadata.MadeBranch
}

// LookAgain takes a new inventory in place, for a removal that was judged a while ago.
func (r *Remover) LookAgain(t *Target) error {
	now, err := readHead(t.Checkout)
	if err != nil {
		return err
	}
	t.Inventory = inventory.Take(now, t.DeclaredCaches)
	t.Checkout.Locked = files.Exists(lockFile(now.GitDir))
	if failure := r.Obstacle(t); failure != nil {
		return failure
	}
	return r.judge(t, now, t.Inventory)
}

// judge refuses what has happened in a worktree since its removal was decided on.
func (r *Remover) judge(t *Target, now project.Checkout, v *inventory.Inventory) error {
	if now.Head != t.Checkout.Head || now.Branch != t.Checkout.Branch {
		return refuse("%s has moved to another commit meanwhile, and stays", t.ID).
			Hint("See what is new, and then run the command again.", t.Checkout.GitCommand("log", "-1"))
	}
	t.Inventory = v
	for _, failure := range []*result.Error{
		r.holdsOthers(t, v.Nested), barriersError(t.ID, t.Checkout.Path, v.Barriers), r.Refusal(t),
	} {
		if failure != nil {
			return failure
		}
	}
	return nil
}

// remove takes away a worktree to which there is no Obstacle, and returns the record of what it saved.
func (r *Remover) remove(ctx context.Context, t *Target) (*recovery.Record, error) {
	saved := recovery.New(r.Project, t.ID, t.By, t.Checkout.Path)
	saved.GitName, saved.Branch, saved.Head = t.Checkout.Name(), t.Checkout.Branch, t.Checkout.Head
	saved.DeletesBranch, saved.Task, saved.DeclaredCaches = t.DeletesBranch(), t.Metadata, t.DeclaredCaches
	saved.Files, saved.Landed, saved.ContainedIn = t.Inventory.ToSave(), t.Landed, t.ContainedIn
	saved.Unfinished = t.UnsavedWork() != nil
	// The reflog that tells is about to go. In doubt, not started is the answer that prunes nothing.
	saved.Task.Started, _ = landed.HasStarted(t.Checkout, t.Metadata)
	saved.Task.StartedWith = t.Checkout.Head
	return saved, r.begin(ctx, saved, t)
}

func (r *Remover) begin(ctx context.Context, saved *recovery.Record, t *Target) error {
	// Once begun, this is quicker to finish than to explain.
	ctx = context.WithoutCancel(ctx)
	if err := recovery.Format.Write(saved.Journal(r.Project), *saved); err != nil {
		return err
	}
	if saved.HadFolder {
		if err := os.Rename(saved.Path, saved.Aside()); err != nil {
			return errors.Join(err, recovery.Format.Remove(saved.Journal(r.Project)))
		}
	}
	return r.saveAndFinish(ctx, saved, t)
}

// resume finishes a removal that was killed, or takes it back if it had not touched the worktree.
// It brings saved, which is the journal, up to date.
func (r *Remover) resume(ctx context.Context, saved *recovery.Record) error {
	ctx = context.WithoutCancel(ctx)
	if !saved.HasBegun(r.Project) {
		return r.abandon(ctx, saved)
	}
	if !files.Exists(saved.File(r.Project)) {
		return r.saveAndFinish(ctx, saved, nil)
	}
	// The record knows more than the journal. If it is damaged, the files still tell what to save.
	stored, _ := recovery.Format.Read(saved.File(r.Project))
	if stored != nil && stored.Name == saved.Name {
		stored.Path = saved.Path
		*saved = *stored
	}
	return halfwayError(saved, r.finish(ctx, saved, nil))
}

// saveAndFinish goes on from the rename. With no target to judge by, it saves whatever it finds.
func (r *Remover) saveAndFinish(ctx context.Context, saved *recovery.Record, t *Target) error {
	v, err := r.save(ctx, saved, t)
	if err != nil {
		if r.moveBack(saved) == nil {
			return errors.Join(rolledBack(saved, err), r.abandon(ctx, saved))
		}
		// Something has taken the old path, so the only way is forward.
		r.Runner.Warn(err.Error() + "; its folder cannot be put back, so all of that is saved")
		if v, err = r.save(ctx, saved, nil); err != nil {
			return halfwayError(saved, err)
		}
	}
	return halfwayError(saved, r.finish(ctx, saved, v))
}

// mostAttempts allows for a file that goes away while git is reading it.
const mostAttempts = 3

// save takes the inventory of the folder that was moved aside, and stores the record.
// There is no inventory if git has no entry for the folder.
func (r *Remover) save(ctx context.Context, saved *recovery.Record, t *Target) (*inventory.Inventory, error) {
	checkout, listed := r.entryOf(saved)
	if !listed {
		if err := saved.KeepHead(ctx, r.Project.Repo()); err != nil {
			return nil, err
		}
		return nil, saved.Write(r.Project)
	}
	if err := protect(checkout.GitDir); err != nil {
		return nil, err
	}
	if err := retargetSubmodules(checkout.GitDir, saved.Path, saved.Aside()); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		v := inventory.Take(checkout, saved.DeclaredCaches)
		// This comes second, since a commit made meanwhile would have left the files looking clean.
		now, err := readHead(checkout)
		if err == nil && t != nil {
			err = r.judge(t, now, v)
		}
		if err != nil {
			return nil, err
		}
		if now.Head != "" && hasMoved(saved, now) {
			r.noteLateCommit(saved)
			saved.Head, saved.Branch = now.Head, now.Branch
		}
		err = saved.Capture(ctx, r.Project.Repo(), now, v)
		if err == nil {
			return v, saved.Write(r.Project)
		}
		if attempt == mostAttempts {
			return nil, err
		}
	}
}

func hasMoved(saved *recovery.Record, now project.Checkout) bool {
	return now.Head != saved.Head || now.Branch != saved.Branch
}

// noteLateCommit keeps the branch, since nobody has judged what is on it now.
func (r *Remover) noteLateCommit(saved *recovery.Record) {
	r.Runner.Warn(saved.ID + " moved to another commit during its removal; " +
		"that commit is saved, and no branch is deleted")
	saved.DeletesBranch, saved.Landed, saved.Task.Started = false, false, true
}

// moveBack undoes the rename, and what was done to git's entry since.
func (r *Remover) moveBack(saved *recovery.Record) error {
	if checkout, listed := r.entryOf(saved); listed {
		if err := retargetSubmodules(checkout.GitDir, saved.Aside(), saved.Path); err != nil {
			return err
		}
		if err := unprotect(checkout.GitDir); err != nil {
			return err
		}
	}
	switch {
	case !saved.HadFolder:
		return nil
	case files.Exists(saved.Path):
		return os.ErrExist
	}
	return os.Rename(saved.Aside(), saved.Path)
}

func (r *Remover) abandon(ctx context.Context, saved *recovery.Record) error {
	if err := saved.Forget(ctx, r.Project); err != nil {
		return err
	}
	return recovery.Format.Remove(saved.Journal(r.Project))
}

func rolledBack(saved *recovery.Record, err error) error {
	if _, explained := errors.AsType[*result.Error](err); explained {
		return err
	}
	return result.Errorf(result.ApplyFailed, "%s could not be saved, and so stays as it was: %w", saved.ID, err).
		Hint("Mend that cause, and run the command again. See what is not committed:",
			text.Command("git", "-C", saved.Path, "status"))
}

func halfwayError(saved *recovery.Record, err error) error {
	if err == nil {
		return nil
	}
	failure := result.Errorf(result.ApplyFailed,
		"the removal of %s stopped halfway, with nothing lost: %w", saved.ID, err)
	if cause, explained := errors.AsType[*result.Error](err); explained {
		failure.Hints = cause.Hints
	}
	return failure.Hint("When the cause is mended, finish it.", FinishCommand(saved))
}

// FinishCommand finishes one removal that has begun.
func FinishCommand(saved *recovery.Record) string {
	if saved.RemovedBy == recovery.ByPark {
		return cmdline.Worktree("park", saved.ID)
	}
	return cmdline.Worktree("drop", saved.ID)
}
