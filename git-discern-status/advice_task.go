package main

import (
	"fmt"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

func unblock(t *row, subject string) result.Hint {
	hint := result.Hint{ID: "operation-in-progress", Command: gitIn(t, "status")}
	switch kind := t.stopped.Kind; {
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

// catchUpCommand is git's own merge once ours has met a conflict, since only that leaves one to resolve.
func (s *survey) catchUpCommand(t *row) string {
	merge := text.Command("git", "merge", s.trunk.Base.Name)
	if t.setback() != "" && t.logged.LastAction.Error == string(result.Conflict) {
		return merge
	}
	return via("worktree", merge, "update")
}

func (s *survey) nextStepOfTask(t *row) (all []advice) {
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
	if t.behind > 0 && (t.dirty() || !t.proven() || !t.hasWork() || !s.canAccept()) {
		all = append(all, advise(nextAction, "update", s.catchUpCommand(t), "Bring in the %s that %s has gained.", text.Count(t.behind, "commit"), s.baseName())...)
	}
	switch {
	case len(all) > 0 || !t.counted:
		return all
	case !t.hasWork():
		return advise(nextAction, "no-work", "", "This task has no work that the trunk lacks.")
	}
	return s.landingAdvice(t, "This task")
}

// landingAdvice is for a clean task that has work, and needs no update.
func (s *survey) landingAdvice(t *row, subject string) []advice {
	commits := text.Count(len(t.own), "commit")
	switch prove := s.gateAdvice(t, subject); {
	case prove != nil:
		return prove
	case t.proven() && s.canAccept():
		return s.acceptAdvice(t, subject)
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
	if t.unpulled > 0 {
		return advise(nextAction, "diverged", gitIn(t, "log", "--oneline", "--left-right", "HEAD..."+t.published.Name),
			"%s and %s have diverged. See what each has, then pull, or push with --force-with-lease.", subject, git.ShortName(t.published.Name))
	}
	return advise(nextAction, "push", gitIn(t, "push", "--set-upstream", remote, "HEAD"), "%s has %s for a pull request.", subject, commits)
}
