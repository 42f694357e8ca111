package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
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
	// forPrograms hints repeat what the page shows in its own way.
	forPrograms
)

func advise(where place, id, command, format string, args ...any) []advice {
	return []advice{{result.Hint{ID: id, Text: fmt.Sprintf(format, args...), Command: command}, where}}
}

// advise lists all hints that apply, the most pressing first.
func (s *survey) advise() []advice {
	all := slices.Concat(s.trunkAdvice(), s.ownProblems(), s.nextStep(), s.riskAdvice(), s.fleetAdvice())
	if !s.verbose {
		all = append(all, advise(forPrograms, "full-detail", s.again("--verbose", "--json"), "Lists stop at %d members; the full result has them all.", sampleSize)...)
	}
	return all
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

// gitIn is a git command for a task, from where the user stands.
func gitIn(t *task, args ...string) string {
	if !t.current {
		args = append([]string{"-C", t.Path}, args...)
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
	case s.byPullRequest():
		return advise(nextAction, "trunk-missing", text.Command("git", "fetch", t.RemoteName),
			"Tasks land by pull request, but there is no %s to measure them against.", s.baseName())
	case t.Remote.ID != "":
		return advise(nextAction, "trunk-missing", text.Command("git", "branch", "--track", t.Name, t.Remote.Name),
			"The trunk %s exists only on the remote.", t.Name)
	default:
		return advise(nextAction, "trunk-missing", "", "The trunk %s does not exist. %s", t.Name, project.SetTrunkAdvice)
	}
	if slices.ContainsFunc(s.shown(), func(t *task) bool { return errors.Is(t.historyErr, errShallow) }) {
		return advise(attention, "shallow-clone", "git fetch --unshallow", "This clone is too shallow to count commits against the trunk.")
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
	if here != nil && s.stateOf(here) == blocked {
		return []advice{{unblock(here, "This checkout"), nextAction}}
	}
	if !s.project.Here.Main && here != nil {
		return s.nextStepOfTask(here)
	}
	if s.trunk.Base.ID == "" {
		return nil
	}
	var all []advice
	if here != nil && here.Branch != s.trunk.Name {
		all = advise(attention, "main-off-trunk", "", "The main checkout is not on the trunk, %s.", s.trunk.Name)
	}
	return append(all, advise(fallbackAction, "start-task", s.startCommand(), "Give each new task a worktree of its own.")...)
}

func (s *survey) startCommand() string {
	folder := filepath.Dir(s.project.CommonDir)
	if main := s.main(); main != nil && main.GitDir == s.project.CommonDir && main.Path != "" {
		folder = main.Path + ".worktrees"
	}
	prefix := s.project.Config.Repository.BranchPrefix
	name := "new-task"
	for n := 2; s.refs[git.Heads+prefix+name].ID != ""; n++ {
		name = fmt.Sprintf("new-task-%d", n)
	}
	return text.Command("git", "worktree", "add", "--no-track", "-b", prefix+name, filepath.Join(folder, name), s.trunk.Base.Name)
}

func unblock(t *task, subject string) result.Hint {
	hint := result.Hint{ID: "operation-in-progress", Command: gitIn(t, "status")}
	switch kind := t.operation.Kind; {
	case kind == "":
		hint.Text = fmt.Sprintf("%s has %s to resolve.", subject, text.Count(t.conflicts(), "conflict"))
	case t.conflicts() > 0:
		hint.Text = fmt.Sprintf("%s has %s to resolve before its git %s can go on.", subject, text.Count(t.conflicts(), "conflict"), kind)
	case kind == "bisect":
		hint.Text, hint.Command = subject+" is in a git bisect. End it when you are done.", gitIn(t, "bisect", "reset")
	default:
		hint.Text, hint.Command = fmt.Sprintf("%s is in the middle of a git %s.", subject, kind), gitIn(t, kind, "--continue")
	}
	return hint
}

func (s *survey) nextStepOfTask(t *task) (all []advice) {
	if t.Branch == "" && (t.dirty() || len(t.own) > 0) && s.identityErr == nil {
		command := ""
		if s.refs[git.Heads+s.identity.Branch].ID == "" {
			command = text.Command("git", "switch", "--create", s.identity.Branch)
		}
		all = advise(nextAction, "detached", command, "HEAD is detached. Put this work on a branch.")
	}
	if t.dirty() {
		all = append(all, advise(nextAction, "commit", "git add --all && git commit", "Commit the %s when the work is ready.", text.Count(len(t.changes), "changed file"))...)
	}
	if t.behind > 0 {
		all = append(all, advise(nextAction, "update", text.Command("git", "merge", s.trunk.Base.Name),
			"Bring in the %s that %s has gained.", text.Count(t.behind, "commit"), s.baseName())...)
	}
	switch {
	case len(all) > 0 || !t.counted:
		return all
	case len(t.own) == 0:
		return advise(nextAction, "no-work", "", "This task has no work that the trunk lacks.")
	}
	return s.landingAdvice(t, "This task")
}

// landingAdvice is for a clean task that holds the trunk's tip.
func (s *survey) landingAdvice(t *task, subject string) []advice {
	commits := text.Count(len(t.own), "commit")
	switch {
	case !s.byPullRequest():
		return advise(nextAction, "review", text.Command("git", "log", "--patch", s.trunk.Base.Name+".."+git.Heads+t.Branch),
			"%s has %s to review before landing.", subject, commits)
	case t.unpushed != nil && *t.unpushed == 0:
		return advise(nextAction, "pull-request", "", "%s is pushed. Open its pull request, or wait for it to be merged.", subject)
	}
	remote := s.trunk.RemoteName
	if ref := s.refs[git.Heads+t.Branch]; t.published.ID != "" && ref.Upstream == t.published.Name {
		remote = ref.Remote
	}
	return advise(nextAction, "push", gitIn(t, "push", "--set-upstream", remote, "HEAD"), "%s has %s for a pull request.", subject, commits)
}
