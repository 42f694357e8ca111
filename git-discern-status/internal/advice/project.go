package advice

import (
	"errors"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/adoption"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/release"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// provideTrunk is for a project that has no trunk to measure tasks against. Its Text is empty for any other.
func provideTrunk(s *snapshot.Snapshot) result.Hint {
	problem := s.Trunk.Problem
	if problem == nil {
		return result.Hint{}
	}
	id := "trunk-missing"
	if len(s.Refs) == 0 {
		id = "no-commits"
	}
	sentence := strings.ToUpper(problem.Message[:1]) + problem.Message[1:]
	return newHint(id, problem.Hints[0].Command, "%s. %s", sentence, problem.Hints[0].Text)
}

func hasRefBelow(s *snapshot.Snapshot, prefix string) bool {
	for name := range s.Refs {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// unshallowCommand names the trunk's remote only if that is known to exist. Git's own default may be an absent origin.
func unshallowCommand(s *snapshot.Snapshot) string {
	remote := s.Trunk.RemoteName
	if !hasRefBelow(s, git.Remotes+remote+"/") {
		remote = "--all"
	}
	return gitCommand("fetch", "--unshallow", remote)
}

func trunkProblems(s *snapshot.Snapshot) (hints []result.Hint) {
	t := s.Trunk
	if t.Base.ID == "" {
		return nil
	}
	isCut := func(c *snapshot.Checkout) bool { return errors.Is(c.History.Err, history.ErrShallow) }
	switch standing := s.Standing(t.Drift); {
	case slices.ContainsFunc(s.Shown(), isCut):
		hints = append(hints, newHint("shallow-clone", unshallowCommand(s),
			"This clone is too shallow to count commits against the trunk."))
	case standing == trunk.Lagging || standing == trunk.Stale:
		hints = append(hints, newHint("trunk-behind", t.CatchUpCommand, "The local trunk is %s: %s behind %s.",
			standing, text.Count(t.Drift.Behind, "commit"), git.ShortName(t.Remote.Name)))
	}
	if main := s.Focus; main != nil && main.Main && main.TaskBranch != t.Name && !s.Adoption.UnderWayHere {
		hints = append(hints, newHint("main-off-trunk", "", "The main checkout is not on the trunk, %s.", t.Name))
	}
	return hints
}

// focusProblems are what is wrong with the focus, besides what its next action mends.
func focusProblems(s *snapshot.Snapshot) (hints []result.Hint) {
	c := s.Focus
	if c == nil || !c.Current {
		return nil
	}
	if s.IdentityErr != nil && s.Trunk.Name != "" {
		failure := verb.Explain(s.IdentityErr)
		hints = append(hints, newHint("identity-failed", failure.Hints[0].Command,
			"This checkout has no identity: %s. %s", failure.Message, failure.Hints[0].Text))
	}
	hints = append(hints, present(c.Folder.Relink)...)
	untouched := !c.Main && c.Readable() && !c.Dirty() && c.History.Counted && c.History.Own == 0
	if main := s.Main(); untouched && main != nil && main.Dirty() {
		hints = append(hints, newHint("edits-in-main", gitIn(main, "status"),
			"This worktree is untouched, but the main checkout has changes. Were they meant for here?"))
	}
	return hints
}

// mendConfig is for a config that the gate would refuse. Its Text is empty for any other.
func mendConfig(c *config.Config) result.Hint {
	refusal := checks.Refusal(c)
	if refusal == nil {
		return result.Hint{}
	}
	return newHint("config-refused", refusal.Hints[0].Command,
		"The gate refuses to run, since it cannot enforce %s. See %s.",
		text.Count(len(c.Unenforced), "setting"), c.Unenforced[0].In(c.Path))
}

// adoptionStep is the next step of a setup that has begun. Its Text is empty if there is none.
func adoptionStep(s *snapshot.Snapshot) result.Hint {
	progress := s.Adoption.Progress
	if progress.Phase == adoption.NotStarted {
		return result.Hint{}
	}
	progress.Next.Command = ifInstalled(s.Installed.Setup, progress.Next.Command)
	return progress.Next
}

func continueAdoption(s *snapshot.Snapshot) result.Hint {
	if !s.Adoption.UnderWayHere {
		return result.Hint{}
	}
	return adoptionStep(s)
}

func adoptionProblems(s *snapshot.Snapshot) []result.Hint { return present(adoptionStep(s)) }

func refreshProblems(s *snapshot.Snapshot) []result.Hint {
	switch found := s.Adoption; {
	case found.Versions.Outdated():
		return present(newHint("managed-version", "",
			"git discern %s last refreshed this project. "+
				"This is the older %s, which cannot tell whether %s is current.",
			found.Versions.Adopted, found.Versions.Running, adoption.AgentsFile))
	case found.RefreshErr != nil:
		return present(newHint("refresh-failed", ifInstalled(s.Installed.Setup, "git discern doctor"),
			"Refresh would fail: %v.", found.RefreshErr))
	case len(found.PendingRefresh) > 0:
		return present(newHint("refresh-pending", ifInstalled(s.Installed.Setup, "git discern refresh"),
			"The instructions for coding agents are out of date. Refresh would change %s.",
			text.List(found.PendingRefresh, 2)))
	}
	return nil
}

// ReleaseReminder invites a look at the release notes. Its Text is empty unless that is due.
func ReleaseReminder(s *snapshot.Snapshot) result.Hint {
	if !s.Adoption.ReleaseReminder {
		return result.Hint{}
	}
	return newHint("release-reminder", "git discern releases",
		"You have not checked for updates in %d days or more. There may be none.", release.ReminderDays)
}
