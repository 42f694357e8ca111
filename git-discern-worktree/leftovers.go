package main

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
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
			s.keep(path.Path, "this removed path is back, but "+path.BlockedReason,
				text.Command("ls", "-lA", path.Path))
			continue
		}
		if failure := removal.ObstacleToClear(path.Path); failure != nil {
			s.keep(path.Path, "this removed path is back, but "+failure.Message, failure.Hints[0].Command)
			continue
		}
		s.jobs = append(s.jobs, []verb.Action{{
			Kind: "git", Label: "clear", Note: path.Path + ", which came back; saves it",
			Do: func() error { return s.clear(path) },
		}})
	}
	for _, saved := range s.recoveries(recovery.Dir(s.project)) {
		if time.Since(saved.RemovedAt) > recovery.KeptFor && !saved.IsParked() && !exists(saved.Journal(s.project)) {
			size, age := text.Size(files.Size(saved.Folder(s.project))), text.Ago(saved.RemovedAt, time.Now())
			s.jobs = append(s.jobs, []verb.Action{{
				Kind: "git", Label: "expire", Note: fmt.Sprintf("%s saved from %s, %s", size, saved.ID, age),
				Do: func() error { return saved.Forget(s.ctx, s.project) },
			}})
		}
	}
	s.measureRecoveries()
}

func (s *sweep) measureRecoveries() {
	s.Recoveries, s.RecoveryBytes = 0, 0
	for _, saved := range s.recoveries(recovery.Dir(s.project)) {
		// Of one that was restored, only the files that it displaced are left.
		if size := files.Size(saved.Folder(s.project)); size > 0 || !saved.Restored {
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
	identities := sync.OnceValues(s.liveIdentities)
	isLive := func(entry *task.Resource) bool {
		live, err := identities()
		return err != nil || slices.ContainsFunc(live, func(id identity.Identity) bool {
			return id.Resource(entry.Name) == entry.Handle
		})
	}
	for _, entry := range ledger {
		switch {
		case !orphaned(entry):
		case hasWorktreeElsewhere(entry):
			s.keep(entry.Handle, "its worktree belongs to the repository that this one is a copy of",
				text.Command("rm", entry.File))
		case !entry.Prunable:
			s.keep(entry.Handle, "its worktree is gone, but it is declared with prunable = false", "")
		case otherHolder(s.project, entry) != "" || isLive(entry):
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

func (s *sweep) liveIdentities() (live []identity.Identity, _ error) {
	checkouts, err := s.project.Checkouts()
	for _, checkout := range checkouts {
		c, err := s.project.ConfigOf(checkout)
		if err != nil {
			continue
		}
		if id, err := s.project.IdentityOf(checkout, c); err == nil {
			live = append(live, id)
		}
	}
	return live, err
}

// hasWorktreeElsewhere reports an entry that came along when the repository was copied, and whose worktree is in use.
func hasWorktreeElsewhere(entry *task.Resource) bool {
	for _, variable := range entry.Env {
		if dir, found := strings.CutPrefix(variable, dirVariable+"="); found && exists(filepath.Join(dir, ".git")) {
			gitDir, err := git.Line(git.Client{Dir: dir}.Read("rev-parse", "--absolute-git-dir"))
			return err == nil && filepath.Base(gitDir) == entry.Owner
		}
	}
	return false
}

// clear moves a path that came back into the recovery folder, unless it has changed since it was shown.
func (s *sweep) clear(shown task.Reappeared) error {
	checkouts, err := s.project.Checkouts()
	if err != nil {
		return err
	}
	isAsShown := func(now task.Reappeared) bool { return reflect.DeepEqual(now, shown) }
	if !slices.ContainsFunc(task.FindReappeared(s.project, checkouts), isAsShown) {
		return result.Errorf(result.PreconditionFailed, "%s has changed meanwhile, and stays", shown.Path).
			Hint("Close the program that writes there, and look again.", ours("prune", "--dry-run"))
	}
	id := identity.IDFromGit(s.project.Config.Project.Slug, filepath.Base(shown.Path))
	return s.remover.Clear(s.ctx, id+"-leftover", shown.Path)
}
