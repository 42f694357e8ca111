package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// surveyLeftovers plans the clearing of what no worktree owns any more.
func (s *sweep) surveyLeftovers(checkouts []project.Checkout) {
	s.surveyOrphans()
	for _, path := range task.FindReappeared(s.project, checkouts) {
		if path.BlockedReason != "" {
			s.keep(path.Path, "this removed path is back, but "+path.BlockedReason, "")
			continue
		}
		s.jobs = append(s.jobs, []verb.Action{{Kind: "git", Label: "clear", Note: path.Path + ", which came back; saves it", Do: func() error { return s.clear(path) }}})
	}
	for _, saved := range s.recoveries(recoveryDir(s.project)) {
		if time.Since(saved.RemovedAt) > keptFor && !saved.isParked() && !exists(saved.journal(s.project)) {
			note := fmt.Sprintf("%s saved from %s, %s", text.Size(sizeOf(saved.folder(s.project))), saved.ID, text.Ago(saved.RemovedAt, time.Now()))
			s.jobs = append(s.jobs, []verb.Action{{Kind: "git", Label: "expire", Note: note, Do: func() error { return s.forget(saved) }}})
		}
	}
	s.measureRecoveries()
}

func (s *sweep) measureRecoveries() {
	s.Recoveries, s.RecoveryBytes = 0, 0
	for _, saved := range s.recoveries(recoveryDir(s.project)) {
		// Of one that was restored, only the files that it displaced are left.
		if size := sizeOf(saved.folder(s.project)); size > 0 || !saved.Restored {
			s.Recoveries, s.RecoveryBytes = s.Recoveries+1, s.RecoveryBytes+size
		}
	}
}

// surveyOrphans finds the resources of worktrees that git no longer knows.
func (s *sweep) surveyOrphans() {
	ledger, err := s.ledger()
	if err != nil {
		s.Warn(err.Error())
	}
	orphaned := func(entry *task.Resource) bool { return !exists(s.gitDirFor(entry.Owner)) }
	slices.SortStableFunc(ledger, func(a, b *task.Resource) int { return b.Order - a.Order })
	for _, entry := range ledger {
		switch inUse := func(other *task.Resource) bool { return other.Handle == entry.Handle && !orphaned(other) }; {
		case !orphaned(entry):
		case !entry.Prunable:
			s.keep(entry.Handle, "its worktree is gone, but it is declared with prunable = false", "")
		case slices.ContainsFunc(ledger, inUse) || s.isLiveHandle(entry):
			s.keep(entry.Handle, "its worktree is gone, but another has the same handle", "")
		default:
			action := s.destroyAction(s.ctx, entry, "")
			destroy := action.Do
			action.Do = func() error {
				if !orphaned(entry) {
					return nil
				}
				return destroy()
			}
			s.jobs = append(s.jobs, []verb.Action{action})
		}
	}
}

func (s *sweep) isLiveHandle(entry *task.Resource) bool {
	checkouts, err := s.project.Checkouts()
	return err != nil || slices.ContainsFunc(checkouts, func(checkout project.Checkout) bool {
		live, err := s.setupOf(checkout)
		return err == nil && live.identity.Resource(entry.Name) == entry.Handle
	})
}

// clear moves a path that came back into the recovery folder, unless it has changed since it was shown.
func (s *sweep) clear(shown task.Reappeared) error {
	checkouts, err := s.project.Checkouts()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(task.FindReappeared(s.project, checkouts), func(now task.Reappeared) bool { return reflect.DeepEqual(now, shown) }) {
		return result.Errorf(result.PreconditionFailed, "%s has changed meanwhile, and stays", shown.Path).Hint("Close the program that writes there.", "")
	}
	saved := newRecovery(identity.IDFromGit(s.project.Config.Project.Slug, filepath.Base(shown.Path))+"-leftover", "prune", shown.Path)
	saved.Files = []string{"."}
	if err := record.Write(saved.journal(s.project), saved); err != nil {
		return err
	}
	if err := os.Rename(saved.Path, saved.trash()); err != nil {
		return errors.Join(err, s.abandon(saved))
	}
	return s.finish(saved)
}
