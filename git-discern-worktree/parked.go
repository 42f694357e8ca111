package main

import (
	"errors"
	"path/filepath"
	"time"

	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func resumeCommand(id string) string { return text.Command("git", "discern", "start", "--from", id) }

func (r *run) listParked(refs map[string]git.Ref) ([]*task.Parked, error) {
	checkouts, err := r.project.Checkouts()
	if err != nil {
		return nil, err
	}
	return task.ListParked(r.project, func(branch string) bool {
		return refs[git.Heads+branch].ID != "" && project.Holder(checkouts, branch) == nil
	})
}

// findParked returns nil if name is no parked task's, or is the whole name of another branch.
func (r *run) findParked(name string, refs map[string]git.Ref) (*task.Parked, error) {
	parked, err := r.listParked(refs)
	if err != nil {
		r.Warn(err.Error())
	}
	var names []task.Names
	for _, candidate := range parked {
		if candidate.ID == name || candidate.Branch == git.ShortName(name) {
			return candidate, nil
		}
		names = append(names, task.Names{ID: candidate.ID, Branch: candidate.Branch, Title: candidate.Task.Title})
	}
	if len(task.Match(name, names)) == 0 {
		return nil, nil
	}
	if _, err := r.project.Git.Read("rev-parse", "--verify", "--quiet", "--end-of-options", name); err == nil {
		return nil, nil
	}
	// The parked tasks compete with the live ones, and then with those that were dropped.
	checkouts, err := r.project.Checkouts()
	if err != nil {
		return nil, err
	}
	for _, live := range checkouts {
		if !live.Main && !task.IsTemporary(live) {
			names = append(names, r.namesOfLive(live))
		}
	}
	found := task.Match(name, names)
	if found[0] >= len(parked) {
		return nil, nil
	}
	if len(found) > 1 {
		var ids []string
		for _, i := range found {
			ids = append(ids, names[i].ID)
		}
		return nil, ambiguous(name, ids, "git discern status --verbose")
	}
	if fitsRemovedBetter(name, names[found[0]], r.restorable()) {
		return nil, nil
	}
	return parked[found[0]], nil
}

// savedWith is what was saved when a task was parked. If someone has deleted that, it is an empty record in its place.
func (r *run) savedWith(parked *task.Parked) (*recovery.Record, error) {
	root, err := r.worktreeRoot(r.project.Config)
	if err != nil {
		return nil, err
	}
	saved := recovery.New(r.project, parked.ID, recovery.ByPark, "")
	saved.Name = filepath.Base(parked.Recovery)
	stored, err := record.Read[recovery.Record](saved.File(r.project))
	switch {
	case errors.Is(err, record.ErrNewer):
		return nil, err
	case err != nil:
		return nil, result.Errorf(result.ReadFailed, "cannot read what was saved of %s: %w", parked.ID, err).
			Hint("The task and its files can come back without that record.", text.Command("rm", saved.File(r.project)))
	case stored != nil:
		stored.FollowMove(r.project, root)
		return stored, nil
	}
	saved.Path, saved.GitName = filepath.Join(root, parked.ID), parked.ID
	saved.Branch, saved.Head, saved.Task = parked.Branch, parked.Head, parked.Task
	return saved, nil
}

// dropParked drops a task that could be resumed, whose branch is at head.
func (opts *dropOptions) dropParked(r *run, parked *task.Parked, head string, t trunk.Trunk) (verb.Report, error) {
	saved, err := r.savedWith(parked)
	if err != nil {
		return verb.Report{}, err
	}
	if head != saved.Head {
		// These commits stand on the old head. The files themselves are saved too.
		saved.Staged, saved.Uncommitted = "", ""
	}
	saved.Head, saved.DeletesBranch = head, parked.Task.MadeBranch == parked.Branch
	if err := saved.SaveBranchConfig(r.repo); err != nil {
		return verb.Report{}, err
	}
	return opts.dropSaved(r, saved, t)
}

// dropSaved turns what is kept for good into what is kept for 30 days.
func (opts *dropOptions) dropSaved(r *run, saved *recovery.Record, t trunk.Trunk) (verb.Report, error) {
	if !opts.force {
		if err := r.requireLanded(saved.ID, saved.Head, t); err != nil {
			return verb.Report{}, err
		}
	}
	remover, err := r.remover()
	if err != nil {
		return verb.Report{}, err
	}
	saved.RemovedBy, saved.RemovedAt = recovery.ByDrop, time.Now().UTC()
	action := verb.Action{Kind: "git", Label: "remove", Note: "the parked task " + saved.ID, Do: func() error {
		if err := saved.KeepHead(r.ctx, r.repo); err != nil {
			return err
		}
		if err := saved.Write(r.project); err != nil {
			return err
		}
		if err := remover.SettleBranch(r.ctx, saved); err != nil {
			return err
		}
		return saved.Unpark(r.project)
	}}
	return r.perform("Drop "+saved.ID, []verb.Action{action}, func() verb.Report { return r.removed(saved) })
}

// surveyParked names the parked tasks that have landed, and those that status does not show since
// they cannot be resumed.
func (s *sweep) surveyParked(checkouts []project.Checkout, t trunk.Trunk, refs map[string]git.Ref) {
	parked, _ := s.listParked(refs)
	for _, p := range parked {
		if !p.Task.Started || len(t.Tips()) == 0 {
			continue
		}
		commits, err := landed.Missing(s.ctx, s.project, refs[git.Heads+p.Branch].ID, t)
		if err == nil && commits == 0 {
			s.keep(p.ID, "it has landed, but is parked", ours("drop", p.ID))
		}
	}
	resumable := map[string]bool{}
	for _, p := range parked {
		resumable[p.Recovery] = true
	}
	for _, saved := range s.restorable() {
		if !saved.IsParked() || resumable[saved.Name] {
			continue
		}
		fate := "belongs to another task now"
		if holder := project.Holder(checkouts, saved.Branch); holder != nil {
			fate = "is checked out in " + holder.Path
		} else if refs[git.Heads+saved.Branch].ID == "" {
			fate = "is gone"
		}
		s.keep(saved.ID, "its files are kept until you restore or drop it: it was parked on "+saved.Branch+", which "+
			fate, ours("restore", saved.Name))
	}
}
