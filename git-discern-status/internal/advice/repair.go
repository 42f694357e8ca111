package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// repair is for a checkout that is broken, unreadable or not set up, and whose folder is not gone.
func repair(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	switch {
	case c.Path == "":
		return newHint("main-unknown", "", "Git has no record of where the main checkout is. Ask from inside it.")
	case c.Folder.HalfAdded:
		return removeHalfAdded(c)
	case c.Folder.Relink.Text != "" && !c.Current:
		return c.Folder.Relink
	case c.Folder.State != snapshot.Directory:
		return newHint("worktree-unreadable", text.Command("ls", "-ld", c.Path),
			"The folder of %s cannot be read.", c.Name())
	case c.NeedsSetup():
		mend := c.Records.Setup.Repair
		return newHint("setup-incomplete", ifInstalled(s.Installed.Worktree, mend.Command),
			"%s is not ready: %s.", subject(c), mend.Reason)
	case !c.Readable() && c.Current:
		// Any git command that could be offered would fail in the same way.
		return newHint("unreadable", "", "Git cannot read this checkout: %s", firstLine(c.Changes.Err))
	case !c.Readable():
		return newHint("worktree-unreadable", "", "Git cannot read %s: %s", c.Name(), firstLine(c.Changes.Err))
	}
	return newHint("settings-unreadable", "",
		"The settings of %s cannot be read: %s", c.Name(), firstLine(c.Settings.Err))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func removeHalfAdded(c *snapshot.Checkout) result.Hint {
	return newHint("worktree-half-added", gitCommand("worktree", "remove", "--force", "--force", c.Path),
		"The making of %s was interrupted. It holds nothing, and git cannot fetch until it is removed.", c.Name())
}

// lookForFolder is the next action of a task whose folder is gone. Unlike forgetFolder, it
// is harmless whatever became of the folder.
func lookForFolder(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	switch {
	case c.Folder.HalfAdded:
		return removeHalfAdded(c)
	case c.Locked:
		return newHint("worktree-away", "",
			"%s is locked and its folder is away. Bring it back to %s.", c.Name(), c.Path)
	case needsRescue(s, c):
		return rescue(c)
	}
	return newHint("worktree-lost", "", "Find out whether %s was moved or deleted.", c.Path)
}

// forgetFolder is for a task whose folder is gone, and is right only if that will not come back.
func forgetFolder(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	ours := c.Records.Adopted && s.Installed.Worktree
	switch {
	case c.Folder.HalfAdded:
		return removeHalfAdded(c)
	case c.Locked:
		return newHint("worktree-locked-missing", gitCommand("worktree", "unlock", c.Path),
			"%s is locked and its folder is away. Unlock it only if it will not come back.", c.Name())
	case needsRescue(s, c):
		return rescue(c)
	case ours:
		return c.Folder.Relink
	}
	return newHint("worktree-missing", gitCommand("worktree", "remove", c.Path),
		"The folder of %s is gone. If it was moved, run git worktree repair NEW-PATH in the main checkout. "+
			"Only if it was deleted, remove the worktree. Its branch stays.", c.Name())
}

func rescueBranch(c *snapshot.Checkout) string { return "rescued-" + git.ShortID(c.Head) }

func needsRescue(s *snapshot.Snapshot, c *snapshot.Checkout) bool {
	mayHoldWork := c.History.Own > 0 || !c.History.Counted
	return c.Branch == "" && c.Head != "" && mayHoldWork && !s.HasBranch(rescueBranch(c))
}

func rescue(c *snapshot.Checkout) result.Hint {
	return newHint("worktree-missing", gitCommand("branch", rescueBranch(c), c.Head),
		"The folder of %s is gone, and its detached HEAD may hold the only copy of some commits.", c.Name())
}

// fleetProblems has a hint for each red row but the focus, whose own hint is the next action.
func fleetProblems(s *snapshot.Snapshot, a *assess.Assessment) (hints []result.Hint) {
	if s.Adoption.UnderWayHere {
		return nil
	}
	troubled := slices.DeleteFunc(slices.Clone(a.Rows), func(row *assess.Row) bool {
		// Those that a killed command left have a hint already, from the record that it left.
		return !isRed(row) || row.LeftByKill() || row == a.Focus && !row.Folder.Gone() || row.Path == ""
	})
	shown := s.Request.Limit(len(troubled))
	for _, row := range troubled[:shown] {
		if row.Folder.Gone() {
			hints = append(hints, forgetFolder(s, row.Checkout))
		} else {
			hints = append(hints, ForRow(s, row))
		}
	}
	if rest := len(troubled) - shown; rest > 0 {
		hints = append(hints, newHint("fleet-more", s.Request.CommandWith("--verbose"),
			"Also in need of attention: %s.", text.Count(rest, "more task")))
	}
	if names := namesOfOthers(s, a, assess.Stale, assess.StaleProven); names != "" {
		hints = append(hints, newHint("fleet-stale", "", "Unlanded work, untouched for a week or more: %s.", names))
	}
	return hints
}

// branchProblems are about task branches that have no worktree and are not parked.
func branchProblems(s *snapshot.Snapshot, a *assess.Assessment) (hints []result.Hint) {
	if s.Adoption.UnderWayHere {
		return nil
	}
	parked := map[string]bool{}
	for _, record := range s.Leftovers.Parked {
		parked[record.Branch] = true
	}
	unlanded := slices.DeleteFunc(assess.BranchNames(a.Unlanded), func(name string) bool { return parked[name] })
	if len(unlanded) > 0 {
		hints = append(hints, newHint("unlanded-branches", "",
			"Unlanded work without a worktree: %s.", s.Request.List(unlanded)))
	}
	if len(a.Contained) > 0 {
		hints = append(hints, newHint("contained-refs", "",
			"Already part of another branch: %s.", s.Request.List(assess.BranchNames(a.Contained))))
	}
	return hints
}

func finishRemoval(s *snapshot.Snapshot, ids []string) result.Hint {
	return newHint("removal-interrupted", ifInstalled(s.Installed.Worktree, "git discern worktree prune"),
		"The removal of %s was interrupted. Nothing is lost; finish it.", s.Request.List(ids))
}

func undoStart(s *snapshot.Snapshot, names []string) result.Hint {
	return newHint("start-interrupted", ifInstalled(s.Installed.Worktree, "git discern worktree prune"),
		"The start of %s was interrupted. Clear what it left.", s.Request.List(names))
}

// Resume is the next action of a parked task.
func Resume(s *snapshot.Snapshot, parked *task.Parked) result.Hint {
	command := gitCommand("discern", "start", "--from", parked.ID)
	return newHint("resume", ifInstalled(s.Installed.Worktree, command), "%s is parked, and can be resumed.", parked.ID)
}

// leftoverProblems are about what removed and parked tasks have left.
func leftoverProblems(s *snapshot.Snapshot) (hints []result.Hint) {
	left := s.Leftovers
	if len(left.HalfRemoved) > 0 {
		hints = append(hints, finishRemoval(s, left.HalfRemoved))
	}
	if len(left.HalfStarted) > 0 {
		hints = append(hints, undoStart(s, left.HalfStarted))
	}
	for _, path := range left.Reappeared[:s.Request.Limit(len(left.Reappeared))] {
		hint := newHint("path-reappeared", ifInstalled(s.Installed.Worktree, "git discern worktree prune"),
			"%s was removed and is back. Close any program that writes there, then clear it.", path.Path)
		if path.BlockedReason != "" {
			hint = newHint("path-reappeared", "",
				"%s was removed and is back. Prune leaves it alone, since %s.", path.Path, path.BlockedReason)
		}
		hints = append(hints, hint)
	}
	if left.ParkedErr != nil {
		hints = append(hints, newHint("parked-unreadable", "",
			"A parked task cannot be read, though its branch is still there: %v", left.ParkedErr))
	}
	return hints
}

// clashProblems offer one checkout of each clash an id whose port is free.
func clashProblems(s *snapshot.Snapshot) (hints []result.Hint) {
	if len(s.Clashes) == 0 {
		return nil
	}
	taken := map[int]bool{}
	for _, c := range s.Checkouts {
		taken[c.Port()] = true
		taken[c.Settings.Identity.Port()] = true
	}
	for _, clash := range s.Clashes[:s.Request.Limit(len(s.Clashes))] {
		mover := clash.Mover
		free := mover.Settings.Identity
		for n := 2; n < 1000 && taken[free.Port()]; n++ {
			free.ID = fmt.Sprintf("%.70s-%d", mover.ID(), n)
		}
		taken[free.Port()] = true
		hint := newHint(clash.Kind+"-clash", "",
			"%s have the same %s, %s. A new id for %s also changes its database and site names.",
			s.Request.List(snapshot.Names(clash.Checkouts)), clash.Kind, clash.Value, mover.Name())
		lines := identity.IDVariable + "=" + free.ID
		if clash.EnvFile == "" {
			hint.Text += " Put " + lines + " in one of its env files that git ignores."
			hints = append(hints, hint)
			continue
		}
		if _, recorded := mover.RecordedPort(); recorded {
			lines += `\n` + identity.PortVariable + "=" + strconv.Itoa(free.Port())
		}
		file := filepath.Join(mover.Path, clash.EnvFile)
		hint.Command = text.Command("printf", `\n`+lines+`\n`) + " >>" + text.Quote(file)
		hints = append(hints, hint)
	}
	return hints
}
