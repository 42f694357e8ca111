package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// removal takes one worktree away, and saves first what only it holds.
type removal struct {
	*run
	checkout       project.Checkout
	id             string
	metadata       task.Metadata
	declaredCaches []string
	inventory
	force, parks, keepsBranch bool

	saved *recovery
}

func (r *run) inspect(checkout project.Checkout) *removal {
	m := &removal{run: r, checkout: checkout, id: task.ID(r.project, checkout), declaredCaches: r.project.Config.Worktree.Caches}
	// Without readable metadata, the branch is not known to be ours, and stays.
	m.metadata, _ = task.ReadMetadata(checkout)
	if c, err := r.project.ConfigOf(checkout); err == nil {
		m.declaredCaches = c.Worktree.Caches
	}
	m.inventory = takeInventory(checkout, m.declaredCaches)
	return m
}

// obstacle is what forbids the removal even by force.
func (m *removal) obstacle() error {
	if m.checkout.Locked {
		return result.Errorf(result.PreconditionFailed, "%s", strings.TrimSuffix(m.id+" is locked: "+m.checkout.LockReason, ": ")).
			Hint("If the lock has served its purpose, lift it.", text.Command("git", "worktree", "unlock", m.checkout.Path))
	}
	if info, err := os.Lstat(m.checkout.Path); err == nil && !info.IsDir() {
		return result.Errorf(result.PreconditionFailed, "%s is not a folder", m.checkout.Path).Hint("Move it away.", "")
	}
	checkouts, err := m.project.Checkouts()
	nested := slices.Clone(m.nested)
	for _, other := range checkouts {
		if below, inside := strings.CutPrefix(other.Path, m.checkout.Path+"/"); inside && !slices.Contains(nested, below) {
			nested = append(nested, below)
		}
	}
	if len(nested) > 0 {
		return result.Errorf(result.PreconditionFailed, "%s holds another repository or worktree: %s", m.id, text.List(nested, 6)).
			Hint("Move that out of "+m.checkout.Path+", or delete it yourself.", "")
	}
	return err
}

// unsavedWork is what only --force will take.
func (m *removal) unsavedWork() *result.Error {
	switch kind := m.checkout.Stopped().Kind; {
	case m.unreadable != nil:
		return result.Errorf(result.PreconditionFailed, "cannot tell what %s holds: %v", m.id, m.unreadable)
	case len(m.changes) > 0:
		return result.Errorf(result.DirtyWorktree, "%s has uncommitted files: %s", m.id, text.List(git.Paths(m.changes), 6))
	case len(m.submodules) > 0:
		return result.Errorf(result.DirtyWorktree, "%s has work in a submodule that exists nowhere else: %s", m.id, text.List(m.submodules, 6)).
			Hint("Commit and push it there, with every commit of it that this task's commits point at.", "")
	case kind != "":
		return result.Errorf(result.DirtyWorktree, "%s is in the middle of a git %s", m.id, kind)
	}
	return nil
}

func (m *removal) deletesBranch() bool {
	return !m.parks && !m.keepsBranch && m.checkout.Head != "" && m.checkout.Branch != "" && m.checkout.Branch == m.metadata.MadeBranch
}

// plan lists the steps. The resources go while the files that their commands need are still there.
func (m *removal) plan() ([]verb.Action, error) {
	destroys, err := m.destroyActions(m.ctx, m.checkout)
	for i := range destroys {
		// The ledger keeps the entry, for prune.
		destroys[i].Advisory = !m.parks && m.Command != "prune"
	}
	var kept []string
	if len(m.changes) > 0 {
		kept = append(kept, text.Count(len(m.changes), "uncommitted file"))
	}
	note := m.checkout.Path
	edited := setOf(m.edited)
	if kept = append(kept, slices.DeleteFunc(m.toSave(), func(path string) bool { return edited[path] })...); len(kept) > 0 {
		note += "; saves " + text.List(kept, 6)
	}
	if len(m.caches) > 0 {
		note += "; deletes " + text.List(m.caches, 3)
	}
	if m.deletesBranch() {
		note += "; deletes the branch " + m.checkout.Branch
	}
	actions := append(slices.Clip(destroys), verb.Action{Kind: "git", Label: "remove", Note: note, Do: func() error {
		// With the resources gone it is too late to refuse, so what their commands wrote is saved.
		m.force = m.force || len(destroys) > 0
		return m.remove()
	}})
	first := actions[0].Do
	actions[0].Do = func() error {
		// A killed gate's jobs would keep a database busy, and write to the folder after it has gone.
		operation.EndLeftovers(m.project, m.checkout, m.Progress)
		return first()
	}
	return actions, err
}

// lookAgain catches what was written since the removal was judged.
func (m *removal) lookAgain() error {
	now, err := task.Find(m.project, m.checkout.Path)
	if err != nil {
		return err
	}
	if now.Head != m.checkout.Head || now.Branch != m.checkout.Branch {
		return result.Errorf(result.PreconditionFailed, "%s has moved to another commit meanwhile, and stays", m.id).Hint("Run the command again.", "")
	}
	m.checkout, m.inventory = now, takeInventory(now, m.declaredCaches)
	if work := m.unsavedWork(); work != nil && !m.force {
		return work
	}
	return m.obstacle()
}

func (m *removal) remove() error {
	if err := m.lookAgain(); err != nil {
		return err
	}
	saved := newRecovery(m.id, m.Command, m.checkout.Path)
	saved.GitName, saved.Branch, saved.Head = m.checkout.Name(), m.checkout.Branch, m.checkout.Head
	saved.DeletesBranch, saved.Modules, saved.Task = m.deletesBranch(), m.keepsModules, m.metadata
	if saved.Files = m.toSave(); saved.Modules {
		saved.Submodules = m.populated
	}
	// The reflog that tells is about to go. In doubt, not started is the answer that prunes nothing.
	saved.Task.Started, _ = m.hasStarted(m.checkout, m.metadata)
	m.saved = saved
	if err := m.moveAside(); err != nil {
		return errors.Join(err, m.abandon(saved))
	}
	if err := m.finish(saved); err != nil {
		return result.Errorf(result.ApplyFailed, "the removal of %s stopped halfway, with nothing lost: %v", m.id, err).
			Hint("When the cause is mended, finish it.", ours("prune"))
	}
	for _, path := range m.caches {
		// It went along if it lay in a folder that was saved whole.
		_ = removeAll(saved.folder(m.project, "files", path))
	}
	for _, path := range m.ignored {
		m.rules.dropInnerCaches(saved.folder(m.project, "files"), path)
	}
	return nil
}

// moveAside does all that can still be taken back. Its last step is the point of no return.
func (m *removal) moveAside() error {
	saved := m.saved
	if err := cmp.Or(saved.readGitState(m.checkout, m.inventory), m.saveBranchConfig(saved)); err != nil {
		return err
	}
	if err := m.saveCommits(saved, m.checkout, m.inventory); err != nil {
		return err
	}
	if err := record.Write(saved.journal(m.project), saved); err != nil {
		return err
	}
	if !saved.HadFolder {
		return nil
	}
	return os.Rename(saved.Path, saved.trash())
}

func (r *run) abandon(saved *recovery) error {
	return errors.Join(r.forget(saved), record.Remove(saved.journal(r.project)))
}

// finish does the rest of a removal from its journal alone, and may be run again after any kill.
func (r *run) finish(saved *recovery) error {
	// Once begun, this is quicker to finish than to explain.
	ctx := context.WithoutCancel(r.ctx)
	if err := saved.write(r.project); err != nil {
		return err
	}
	for _, file := range saved.Files {
		if err := transfer(filepath.Join(saved.trash(), file), saved.folder(r.project, "files", file)); err != nil {
			return err
		}
	}
	// A new worktree may have taken the name since a kill.
	if old := (project.Checkout{Worktree: git.Worktree{Path: saved.Path}, GitDir: r.gitDirFor(saved.GitName)}); saved.GitName != "" && !old.Linked() {
		if saved.Modules {
			if err := transfer(filepath.Join(old.GitDir, "modules"), saved.folder(r.project, "modules")); err != nil {
				return err
			}
		}
		if err := r.unregister(ctx, saved.GitName, saved.Path); err != nil {
			return err
		}
	}
	if err := r.settleBranch(saved); err != nil {
		return err
	}
	if saved.Branch != "" {
		r.Facts.Closed = append(r.Facts.Closed, saved.Branch)
	}
	if err := cmp.Or(removeAll(saved.trash()), task.Retire(r.project, saved.Path, saved.RemovedAt)); err != nil {
		return err
	}
	return record.Remove(saved.journal(r.project))
}

// settleBranch parks the branch, or deletes it if it is ours and has not moved.
func (r *run) settleBranch(saved *recovery) error {
	if saved.RemovedBy == "park" {
		return record.Write(task.ParkedPath(r.project, saved.Branch), task.Parked{
			SchemaVersion: record.Version, ID: saved.ID, Branch: saved.Branch, Head: saved.Head,
			ParkedAt: saved.RemovedAt.Truncate(time.Second), Task: saved.Task, Recovery: saved.Name,
		})
	}
	if !saved.DeletesBranch {
		return nil
	}
	refs, err := r.repo.Refs(git.Heads + saved.Branch)
	if err != nil || len(refs) == 0 {
		return err
	}
	checkouts, err := r.project.Checkouts()
	if err != nil {
		return err
	}
	if refs[git.Heads+saved.Branch].ID != saved.Head || project.Holder(checkouts, saved.Branch) != nil {
		r.Warn("the branch " + saved.Branch + " is in use again, and stays")
		saved.DeletesBranch = false
		return saved.write(r.project)
	}
	return r.deleteBranch(saved.Branch, saved.Head)
}

// hasBegun reports whether a removal that was killed had passed its point of no return.
func (r *run) hasBegun(saved *recovery) bool {
	return !saved.HadFolder || exists(saved.trash()) || exists(saved.folder(r.project)+".json")
}

// resumeAction finishes a removal that was killed, or takes it back if it had not touched the worktree.
func (r *run) resumeAction(saved *recovery) verb.Action {
	return verb.Action{Kind: "git", Label: "resume", Note: "the interrupted " + saved.RemovedBy + " of " + saved.ID, Do: func() error {
		if err := r.occupy(cmp.Or(saved.GitName, saved.ID)); err != nil || !exists(saved.journal(r.project)) {
			return err
		}
		if r.hasBegun(saved) {
			return r.finish(saved)
		}
		return r.abandon(saved)
	}}
}
