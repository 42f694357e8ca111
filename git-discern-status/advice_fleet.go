package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// limit is how many members of a list to name.
func (s *survey) limit(members int) int {
	if s.verbose {
		return members
	}
	return min(members, sampleSize)
}

func (s *survey) list(items []string) string { return text.List(items, s.limit(len(items))) }

func (s *survey) names(tasks []*row) string {
	names := make([]string, len(tasks))
	for i, t := range tasks {
		names[i] = t.name()
	}
	return s.list(names)
}

func (s *survey) riskAdvice() (all []advice) {
	if s.fleet && slices.ContainsFunc(s.linked(), func(t *row) bool { return !t.current }) {
		all = advise(forPrograms, "fleet-ownership", "", "Every other worktree belongs to another task. Clean does not mean free: do not work in one that is not yours.")
	}
	for _, collision := range s.adrs[:s.limit(len(s.adrs))] {
		all = append(all, advise(forPrograms, "adr-collision", "", "Decision record %s is claimed by %s. Renumber all but one.", collision.Number, s.list(collision.Branches))...)
	}
	for _, clash := range s.clashes[:s.limit(len(s.clashes))] {
		all = append(all, s.clashAdvice(clash)...)
	}
	return all
}

// clashAdvice offers one of the checkouts an id whose port is free.
func (s *survey) clashAdvice(c clash) []advice {
	mover := c.tasks[len(c.tasks)-1]
	if slices.Contains(c.tasks, s.here) && !s.here.Main {
		mover = s.here
	}
	taken := map[int]bool{}
	for _, t := range s.tasks {
		taken[t.port()], taken[t.identity.Port()] = true, true
	}
	free := mover.identity
	for n := 2; n < 1000 && taken[free.Port()]; n++ {
		free.ID = fmt.Sprintf("%.70s-%d", mover.identity.ID, n)
	}
	command := ""
	if files := mover.config.Worktree.EnvFiles; len(files) > 0 && mover.filesystem.State == isDirectory {
		lines, file := identity.IDVariable+"="+free.ID, cmp.Or(mover.env[identity.IDVariable].File, files[0])
		if _, recorded := mover.recordedPort(); recorded {
			lines, file = lines+`\n`+identity.PortVariable+"="+strconv.Itoa(free.Port()), files[len(files)-1]
		}
		command = text.Command("printf", `\n`+lines+`\n`) + " >>" + text.Quote(filepath.Join(mover.Path, file))
	}
	return advise(attention, c.kind+"-clash", command, "%s have the same %s, %s. A new id for %s also changes its database and site names, and must stay out of commits.",
		s.names(c.tasks), c.kind, c.value, mover.name())
}

func (s *survey) fleetAdvice() (all []advice) {
	if s.settingUp() {
		return nil
	}
	if s.project.Here.Main && len(s.linked()) == 0 {
		all = advise(forPrograms, "no-worktrees", "", "No task has a worktree.")
	}
	if s.fleet {
		all = append(all, s.taskAdvice()...)
	}
	if len(s.overlaps) > 0 {
		all = append(all, advise(forPrograms, "file-collisions", s.again("--verbose"),
			"Some tasks change the same files, such as %s. Whichever lands later may conflict.", s.overlaps[0].paths[0])...)
	}
	unlanded, contained := s.looseWork()
	unlanded = slices.DeleteFunc(unlanded, func(l *line) bool {
		return slices.ContainsFunc(s.parked, func(parked *task.Parked) bool { return parked.Branch == l.branch })
	})
	if len(unlanded) > 0 {
		all = append(all, advise(attention, "unlanded-branches", "", "Unlanded work without a worktree: %s.", s.list(branchesOf(unlanded)))...)
	}
	if len(contained) > 0 {
		all = append(all, advise(attention, "contained-refs", "", "Already part of another branch: %s.", s.list(branchesOf(contained)))...)
	}
	return all
}

func (s *survey) taskAdvice() (all []advice) {
	others := func(wanted state) []*row {
		return slices.DeleteFunc(s.inState(wanted), func(t *row) bool { return t.current })
	}
	if dirty := others(inProgress); len(dirty) > 0 {
		all = advise(forPrograms, "fleet-dirty", "", "Uncommitted work: %s.", s.names(dirty))
	}
	offStage := func(t *row) bool { return t.Main || t.Branch == "" || t.queued != nil }
	if next := slices.DeleteFunc(append(others(ready), others(committed)...), offStage); len(next) > 0 && s.project.Here.Main {
		all = append(all, s.landingAdvice(next[0], next[0].name())...)
	}
	if red := others(failed); len(red) > 0 {
		all = append(all, advise(forPrograms, "fleet-failed", "", "The last action failed: %s.", s.names(red))...)
	}
	troubled := append(others(broken), others(blocked)...)
	for _, t := range troubled[:s.limit(len(troubled))] {
		if s.stateOf(t) == blocked {
			all = append(all, advice{unblock(t, t.name()), attention})
		} else {
			all = append(all, s.repairAdvice(t)...)
		}
	}
	if rest := len(troubled) - s.limit(len(troubled)); rest > 0 {
		all = append(all, advise(attention, "fleet-more", s.again("--verbose"), "Also in need of attention: %s.", text.Count(rest, "more task"))...)
	}
	if old := others(stale); len(old) > 0 {
		all = append(all, advise(attention, "fleet-stale", "", "Unlanded work, untouched for a week or more: %s.", s.names(old))...)
	}
	return all
}

func (s *survey) repairAdvice(t *row) []advice {
	worktree := func(args ...string) string { return text.Command(append([]string{"git", "worktree"}, args...)...) }
	rescue := "rescued-" + git.ShortID(t.Head)
	switch gone := t.filesystem.State == isMissing; {
	case t.Path == "":
		return nil
	case task.HalfAdded(t.Checkout):
		return advise(attention, "worktree-half-added", worktree("remove", "--force", "--force", t.Path), "The making of %s was interrupted. It holds nothing, and git cannot fetch until it is removed.", t.name())
	case gone && t.Locked:
		return advise(attention, "worktree-locked-missing", worktree("unlock", t.Path), "%s is locked and its folder is away. Unlock it only if it will not come back.", t.name())
	case gone && slices.Contains(s.halfRemoved, t.identity.ID):
		return nil
	case gone && t.Branch == "" && (len(t.own) > 0 || !t.counted) && s.refs[git.Heads+rescue].ID == "":
		return advise(attention, "worktree-missing", text.Command("git", "branch", rescue, t.Head),
			"The folder of %s is gone, and its detached HEAD may hold the only copy of some commits.", t.name())
	case gone && task.IsReady(t.Checkout) && verb.Installed("worktree"):
		return advise(attention, "worktree-missing", via("worktree", "", "worktree", "drop", t.Path),
			"The folder of %s is gone. If it was moved, run git worktree repair inside it. If it was deleted, drop the task with its resources.", t.name())
	case gone:
		return advise(attention, "worktree-missing", worktree("remove", t.Path),
			"The folder of %s is gone. If it was moved, run git worktree repair inside it. If it was deleted, have git forget it; the branch stays.", t.name())
	case !t.Linked() && t.filesystem.State == isDirectory:
		return advise(attention, "worktree-unlinked", worktree("repair"), "%s has lost its link to this repository.", t.name())
	case t.needsSetup():
		return setupAdvice(attention, t, t.name())
	case !t.readable():
		return advise(attention, "worktree-unreadable", gitIn(t, "status"), "Git cannot read %s.", t.name())
	}
	return advise(attention, "settings-unreadable", text.Command("git", "discern", "identity", t.Path), "The settings of %s cannot be read.", t.name())
}
