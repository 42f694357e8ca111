package observe

import (
	"fmt"
	"path/filepath"
	"slices"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/adoption"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/release"
	"git-discern/lib/scope"
)

// readFocus fills in the snapshot's Identity and Checks.
func readFocus(p *project.Project, s *snapshot.Snapshot) {
	focus := s.Focus
	if focus == nil || focus.Current {
		s.Identity, s.IdentityErr = p.Identity()
	} else {
		s.Identity, s.IdentityErr = focus.Settings.Identity, focus.Settings.Err
	}
	if focus == nil || focus.Main && s.Fleet || focus.Settings.Config == nil {
		return
	}
	s.Checks = &snapshot.Checks{Assumed: !focus.Readable() || !focus.History.FilesKnown}
	if s.Checks.Assumed {
		s.Checks.Impact = scope.Everything(s.Config.Scopes)
	} else {
		s.Checks.Impact = scope.Classify(s.Config.Scopes, pathsForGate(p, s, focus))
	}
	s.Checks.Selected = checks.Select(s.Config, s.Checks.Impact, landing.Outstanding(p, focus.Head)).Summary()
}

// pathsForGate leaves out a landed parent's files where the gate does.
func pathsForGate(p *project.Project, s *snapshot.Snapshot, focus *snapshot.Checkout) []string {
	if focus.LandedParent() == nil {
		return focus.ChangedPaths()
	}
	own, err := s.Trunk.OwnChange(p.Repo(), focus.Head)
	if err != nil {
		return focus.ChangedPaths()
	}
	return focus.WithUncommitted(git.Diff{Changed: own.Paths()})
}

// readAdoption reads the project's setup as seen from the user's own checkout, if that is the focus.
func readAdoption(p *project.Project, s *snapshot.Snapshot) snapshot.Adoption {
	found := snapshot.Adoption{Versions: adoption.VersionsOf(s.Config)}
	// Only the setup verb can end the reminder.
	found.ReleaseReminder = s.Installed.Setup && release.IsReminderDue(p, s.Now)
	here := s.Focus
	if here == nil || !here.Current {
		return found
	}
	mainPath := ""
	if main := s.Main(); main != nil {
		mainPath = main.Path
	}
	clean := here.Readable() && !here.Dirty()
	found.Progress = adoption.Inspect(p, s.HasBranch(adoption.Branch), clean, mainPath, here.Push.Remote)
	found.UnderWayHere = found.Progress.Phase == adoption.InProgress && here.Main &&
		(here.Branch == adoption.Branch || s.Config.Meta.Unfinished)
	if found.Versions.Outdated() || !adoption.IsManaged(here.Path, s.Config) {
		return found
	}
	plan, err := adoption.PlanRefresh(here.Path, s.Config)
	found.RefreshErr = err
	// An AGENTS.md that is absent is ignored, and so missing from every worktree, or was deleted on purpose.
	if err != nil || len(plan) == 0 || plan[0].Creates {
		return found
	}
	found.PendingRefresh = slices.DeleteFunc(plan.Paths(), func(path string) bool {
		return slices.Contains(here.Changes.Files, git.Change{Path: path, Untracked: true, New: true})
	})
	return found
}

// findFreeWorktree chooses where plain git could make a task's worktree.
func findFreeWorktree(p *project.Project, s *snapshot.Snapshot) snapshot.FreeWorktree {
	folder := filepath.Dir(p.CommonDir)
	if main := s.Main(); main != nil && main.GitDir == p.CommonDir && main.Path != "" {
		folder = main.Path + ".worktrees"
	}
	name := "new-task"
	for n := 2; ; n++ {
		branch := s.Config.Repository.BranchPrefix + name
		free := snapshot.FreeWorktree{Branch: branch, Path: filepath.Join(folder, name)}
		if !s.HasBranch(free.Branch) && folderAt(free.Path).State != snapshot.Directory {
			return free
		}
		name = fmt.Sprintf("new-task-%d", n)
	}
}
