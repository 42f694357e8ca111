package main

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	var ids []string
	var partial *task.Parked
	for _, candidate := range parked {
		if candidate.ID == name || candidate.Branch == git.ShortName(name) {
			return candidate, nil
		}
		if strings.HasPrefix(candidate.ID, name) {
			ids, partial = append(ids, candidate.ID), candidate
		}
	}
	if partial == nil {
		return nil, nil
	}
	if _, err := r.project.Git.Read("rev-parse", "--verify", "--quiet", "--end-of-options", name); err == nil {
		return nil, nil
	}
	if live, err := task.Find(r.project, name); err == nil && task.ID(r.project, live) == name {
		return nil, nil
	} else if err == nil {
		ids = append(ids, task.ID(r.project, live))
	}
	if len(ids) > 1 {
		return nil, result.Errorf(result.Ambiguous, "%q could be any of %s", name, strings.Join(ids, ", ")).Hint("Give the whole id.", "")
	}
	return partial, nil
}

// savedWith is what was saved when a task was parked. If someone has deleted that, it is an empty record in its place.
func (r *run) savedWith(parked *task.Parked) (*recovery, error) {
	saved := newRecovery(parked.ID, "park", "")
	saved.Name = filepath.Base(parked.Recovery)
	if stored, err := record.Read[recovery](saved.folder(r.project) + ".json"); stored != nil || err != nil {
		return stored, err
	}
	root, err := r.worktreeRoot(r.project.Config)
	saved.Path, saved.GitName = filepath.Join(root, parked.ID), parked.ID
	saved.Branch, saved.Head, saved.Task = parked.Branch, parked.Head, parked.Task
	return saved, err
}

// isParked reports files that wait for their task, whatever has become of its branch. They never expire.
func (saved *recovery) isParked() bool { return saved.RemovedBy == "park" && !saved.Restored }

// unpark removes the record that offers a task for resuming, unless another task has parked the branch since.
func (r *run) unpark(saved *recovery) error {
	path := task.ParkedPath(r.project, saved.Branch)
	parked, err := record.Read[task.Parked](path)
	if parked == nil || parked.Recovery != saved.Name {
		return err
	}
	return record.Remove(path)
}

// dropParked drops a task that could be resumed, whose branch is at head.
func (opts *dropOptions) dropParked(r *run, parked *task.Parked, head string, t trunk.Trunk) (verb.Report, error) {
	saved, err := r.savedWith(parked)
	if err != nil {
		return verb.Report{}, err
	}
	saved.Head, saved.DeletesBranch = head, parked.Task.MadeBranch == parked.Branch
	if err := r.saveBranchConfig(saved); err != nil {
		return verb.Report{}, err
	}
	return opts.dropSaved(r, saved, t)
}

// dropSaved turns what is kept for good into what is kept for 30 days.
func (opts *dropOptions) dropSaved(r *run, saved *recovery, t trunk.Trunk) (verb.Report, error) {
	if !opts.force {
		if err := r.requireLanded(saved.ID, saved.Head, t); err != nil {
			return verb.Report{}, err
		}
	}
	saved.RemovedBy, saved.RemovedAt = "drop", time.Now().UTC()
	action := verb.Action{Kind: "git", Label: "remove", Note: "the parked task " + saved.ID, Do: func() error {
		if _, err := r.repo.Write("update-ref", saved.ref(), saved.Head); err != nil {
			return err
		}
		if err := saved.write(r.project); err != nil {
			return err
		}
		if err := r.settleBranch(saved); err != nil {
			return err
		}
		return r.unpark(saved)
	}}
	return r.perform("Drop "+saved.ID, []verb.Action{action}, func() verb.Report { return r.removed(saved) })
}

// surveyParked names the parked tasks that have landed, and those that status does not show since they cannot be resumed.
func (s *sweep) surveyParked(checkouts []project.Checkout, t trunk.Trunk, refs map[string]git.Ref) {
	parked, _ := s.listParked(refs)
	for _, p := range parked {
		if !p.Task.Started || len(t.Tips()) == 0 {
			continue
		}
		if commits, err := s.unlanded(refs[git.Heads+p.Branch].ID, t); err == nil && commits == 0 {
			s.keep(p.ID, "it has landed, but is parked", ours("drop", p.ID))
		}
	}
	for _, saved := range s.restorable() {
		if !saved.isParked() || slices.ContainsFunc(parked, func(p *task.Parked) bool { return p.Recovery == saved.Name }) {
			continue
		}
		fate := "belongs to another task now"
		if holder := project.Holder(checkouts, saved.Branch); holder != nil {
			fate = "is checked out in " + holder.Path
		} else if refs[git.Heads+saved.Branch].ID == "" {
			fate = "is gone"
		}
		s.keep(saved.ID, "its files are kept until you restore or drop it: it was parked on "+saved.Branch+", which "+fate, ours("restore", saved.Name))
	}
}
