package checkout

import (
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

// ObserveCommit is the state of a commit, named by its full id, that is checked out nowhere. The folder
// gitDir stands in for a checkout's git directory: answers are read from it, and Proof goes there.
func ObserveCommit(p *project.Project, commit, gitDir string) (*State, error) {
	committed, err := trunk.ConfigAt(p.Git, commit, git.ShortID(commit))
	if err != nil {
		return nil, err
	}
	if committed == nil {
		return nil, result.Errorf(result.PreconditionFailed, "%s has no discern.toml", git.ShortID(commit))
	}
	if p.Config, err = p.Complete(committed); err != nil {
		return nil, err
	}
	s := &State{Project: p}
	if s.Trunk, _, err = trunk.Read(p); err != nil {
		return nil, err
	}
	p.Here = project.Checkout{Worktree: git.Worktree{Head: commit}, GitDir: gitDir}
	s.checkTrunk()
	return s, nil
}

// HasFiles is false for a state from ObserveCommit.
func (s *State) HasFiles() bool { return s.Here.Path != "" }
