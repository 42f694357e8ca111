// Package repository holds what every part of a landing looks at: the project, and the trunk as last read.
package repository

import (
	"maps"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// State is shared by the packages of one run. Only ReadTrunk changes it.
type State struct {
	Project *project.Project
	// Git works outside any task, whose worktree may go.
	Git   git.Client
	Trunk trunk.Trunk
	// Refs are the local and remote branches.
	Refs map[string]git.Ref
}

// Read refuses a project that has no trunk, or that lands by pull request.
func Read(p *project.Project, client git.Client) (*State, error) {
	s := &State{Project: p, Git: client}
	err := s.ReadTrunk()
	if p.Config.Repository.Landing == config.LandPullRequest {
		return nil, result.Errorf(result.PreconditionFailed,
			"this project lands by pull request, and accept moves only the local trunk").
			Hint("Publish the branch for review.", s.publishCommand())
	}
	return s, err
}

func (s *State) publishCommand() string {
	if verb.Installed("pr") {
		return "git discern pr publish"
	}
	// Without the remotes, the advice names the default one.
	remotes, _ := s.Project.Remotes()
	branch := s.Project.Here.Branch
	return text.Command(append([]string{"git"}, s.Trunk.PushTarget(branch, s.Refs, remotes).PushArgs(branch)...)...)
}

// ReadTrunk looks again, for whenever another process may have moved the trunk.
func (s *State) ReadTrunk() error {
	t, refs, err := trunk.Read(s.Project)
	if err != nil {
		return err
	}
	s.Trunk, s.Refs = t, refs
	if missing := t.Missing(s.Project, refs); missing != nil {
		return missing
	}
	return nil
}

// Tip is the local trunk's commit.
func (s *State) Tip() string { return s.Trunk.Local.ID }

// HasLanded reports whether the trunk has a commit, as it is or as a landing has squashed or rebased it.
func (s *State) HasLanded(commit string) (bool, error) {
	if contained, err := s.Git.Contains(s.Tip(), commit); contained || err != nil {
		return contained, err
	}
	originals, err := trunk.Originals(s.Git, s.Tip())
	if err != nil || len(originals) == 0 {
		return false, err
	}
	query := commit + "\n^" + strings.Join(slices.Collect(maps.Keys(originals)), "\n^") + "\n"
	unlanded, err := s.Git.ReadFrom(query, "rev-list", "--max-count=1", "--stdin")
	return err == nil && unlanded == "", err
}

// Queue reads the submissions that have not landed.
func (s *State) Queue() (landing.Queue, error) {
	checkouts, err := s.Project.Checkouts()
	if err != nil {
		return landing.Queue{}, err
	}
	return landing.ReadQueue(s.Project, s.Trunk, checkouts)
}

// DiscernIn is a command for a checkout, to paste where the user stands.
func (s *State) DiscernIn(checkout project.Checkout, words ...string) string {
	words = append([]string{"discern"}, words...)
	if checkout.GitDir != s.Project.Here.GitDir {
		return checkout.GitCommand(words...)
	}
	return text.Command(append([]string{"git"}, words...)...)
}

// DropCommand removes a task's worktree.
func DropCommand(effort string) string {
	return text.Command("git", "discern", "worktree", "drop", effort)
}
