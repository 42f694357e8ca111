package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// advice is a hint, and the place where the terminal shows it.
type advice struct {
	result.Hint
	place place
}

type place int

const (
	// nextAction hints compete for one place, which the first of them gets.
	nextAction place = iota
	// fallbackAction hints get that place if there is no other.
	fallbackAction
	attention
	fromLogbook
	// forPrograms hints repeat what the page shows in its own way.
	forPrograms
)

func advise(where place, id, command, format string, args ...any) []advice {
	return []advice{{result.Hint{ID: id, Text: fmt.Sprintf(format, args...), Command: command}, where}}
}

// advise lists all hints that apply, the most pressing first.
func (s *survey) advise() []advice {
	all := slices.Concat(s.interruptedLandingAdvice(), s.setupProgressAdvice(), s.trunkAdvice(), s.ownProblems(), s.recoveryAdvice(),
		s.refreshAdvice(), s.nextStep(), s.riskAdvice(), s.fleetAdvice(), s.ownerAdvice())
	if !s.verbose {
		all = append(all, advise(forPrograms, "full-detail", s.again("--verbose", "--json"), "Lists stop at %d members; the full result has them all.", sampleSize)...)
	}
	if waiting := s.operationAdvice(); waiting != nil {
		all = slices.Concat(waiting, slices.DeleteFunc(all, func(item advice) bool { return item.place == nextAction || item.place == fallbackAction }))
	}
	return append(all, s.logbookAdvice()...)
}

// again is this call with more flags.
func (s *survey) again(flags ...string) string {
	words := []string{"git", "discern", "status"}
	if s.all {
		words = append(words, "--all")
	} else if s.local {
		words = append(words, "--local")
	}
	return text.Command(append(words, flags...)...)
}

// via is `git discern WORDS` if the executable for it is installed, and else the plain command given.
func via(executable, plain string, words ...string) string {
	if !verb.Installed(executable) {
		return plain
	}
	return text.Command(append([]string{"git", "discern"}, words...)...)
}

// gitIn is a git command for a task, from where the user stands.
func gitIn(t *row, args ...string) string {
	if !t.current {
		return t.GitCommand(args...)
	}
	return text.Command(append([]string{"git"}, args...)...)
}

func (s *survey) byPullRequest() bool {
	return s.project.Config.Repository.Landing == config.LandPullRequest
}

func (s *survey) baseName() string { return git.ShortName(s.trunk.Base.Name) }

func (s *survey) trunkAdvice() []advice {
	t := s.trunk
	switch {
	case s.here != nil && s.here.Head == "" && len(s.refs) == 0:
		return advise(nextAction, "no-commits", "git add --all && git commit", "There are no commits yet, and a task needs one to start from.")
	case t.Name == "":
		return advise(nextAction, "trunk-missing", "", "No branch looks like the trunk. %s", project.SetTrunkAdvice)
	case t.Base.ID != "":
	case s.byPullRequest() && !slices.ContainsFunc(slices.Collect(maps.Keys(s.refs)), func(ref string) bool { return strings.HasPrefix(ref, git.Remotes) }):
		return advise(nextAction, "trunk-missing", "git fetch --all", "Tasks land by pull request, but no remote has been fetched. Add one if there is none.")
	case s.byPullRequest():
		return advise(nextAction, "trunk-missing", text.Command("git", "fetch", t.RemoteName),
			"Tasks land by pull request, but there is no %s to measure them against.", s.baseName())
	case t.Remote.ID != "":
		return advise(nextAction, "trunk-missing", text.Command("git", "branch", "--track", t.Name, t.Remote.Name),
			"The trunk %s exists only on the remote.", t.Name)
	default:
		return advise(nextAction, "trunk-missing", "", "The trunk %s does not exist. %s", t.Name, project.SetTrunkAdvice)
	}
	if slices.ContainsFunc(s.shown(), func(t *row) bool { return errors.Is(t.historyErr, errShallow) }) {
		return advise(attention, "shallow-clone", "git fetch --unshallow", "This clone is too shallow to count commits against the trunk.")
	}
	if standing := s.standing(s.localTrunk); standing == trunk.Lagging || standing == trunk.Stale {
		return advise(attention, "trunk-behind", t.CatchUp(s.checkouts(), s.localTrunk.ahead > 0), "The local trunk is %s: %s behind %s.",
			standing, text.Count(s.localTrunk.behind, "commit"), git.ShortName(t.Remote.Name))
	}
	return nil
}

// ownProblems are what is wrong with the checkout that the user stands in.
func (s *survey) ownProblems() (all []advice) {
	here := s.here
	if here == nil {
		return nil
	}
	if s.identityErr != nil && s.trunk.Name != "" {
		failure := verb.Explain(s.identityErr)
		all = advise(attention, "identity-failed", failure.Hints[0].Command, "This checkout has no identity: %s. %s", failure.Message, failure.Hints[0].Text)
	}
	if here.Prunable {
		all = append(all, advise(attention, "worktree-moved", "git worktree repair", "This worktree was moved, and git still has its old path.")...)
	}
	if main := s.main(); s.fleet && !here.Main && main != nil && main.dirty() && here.readable() && !here.dirty() && here.counted && len(here.own) == 0 {
		all = append(all, advise(attention, "edits-in-main", gitIn(main, "status"),
			"This worktree is untouched, but the main checkout has changes. Were they meant for here?")...)
	}
	return all
}

func (s *survey) nextStep() []advice {
	here := s.here
	if here != nil && !here.readable() {
		return advise(nextAction, "unreadable", "git status", "Git cannot read this checkout.")
	}
	if s.settingUp() {
		return nil
	}
	if here != nil && here.needsSetup() {
		return setupAdvice(nextAction, here, "This worktree")
	}
	if here != nil && s.stateOf(here) == blocked {
		return []advice{{unblock(here, "This checkout"), nextAction}}
	}
	if !s.project.Here.Main && here != nil {
		return s.nextStepOfTask(here)
	}
	if s.trunk.Base.ID == "" {
		return nil
	}
	all := s.queueAdvice()
	if here != nil && here.Branch != s.trunk.Name {
		all = append(all, advise(attention, "main-off-trunk", "", "The main checkout is not on the trunk, %s.", s.trunk.Name)...)
	}
	return append(all, advise(fallbackAction, "start-task", via("worktree", s.plainStartCommand(), "start"), "Give each new task a worktree of its own.")...)
}

func setupAdvice(where place, t *row, subject string) []advice {
	command := ""
	if verb.Installed("worktree") {
		command = t.setup.Repair.Command
	}
	return advise(where, "setup-incomplete", command, "%s is not ready: %s.", subject, t.setup.Repair.Reason)
}

func (s *survey) plainStartCommand() string {
	folder := filepath.Dir(s.project.CommonDir)
	if main := s.main(); main != nil && main.GitDir == s.project.CommonDir && main.Path != "" {
		folder = main.Path + ".worktrees"
	}
	prefix := s.project.Config.Repository.BranchPrefix
	name := "new-task"
	for n := 2; s.refs[git.Heads+prefix+name].ID != "" || lookAt(filepath.Join(folder, name)).State == isDirectory; n++ {
		name = fmt.Sprintf("new-task-%d", n)
	}
	return text.Command("git", "worktree", "add", "--no-track", "-b", prefix+name, filepath.Join(folder, name), s.trunk.Base.Name)
}
