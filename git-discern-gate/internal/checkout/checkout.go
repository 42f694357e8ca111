// Package checkout observes the checkout that the gate works on: what is uncommitted, what the task
// changes, and whether the files stay as they are during a run. It also takes the checkout's lock.
package checkout

import (
	"cmp"
	"os"
	"path/filepath"

	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// State is the checkout as a command found it. Nothing changes it afterwards.
type State struct {
	*project.Project
	// Trunk has no commits if it is unknown, or if this clone lacks it.
	Trunk trunk.Trunk
	// PushTarget is where the branch is published.
	PushTarget  trunk.PushTarget
	Uncommitted []git.Change
	// AssumedScopes count as changed, whatever the files say. By them a landing learns whether
	// a scope's gate fails on the trunk too.
	AssumedScopes []string
	// Recent is empty if the project keeps no logbook.
	Recent logbook.Recent
	// Warnings are for the user.
	Warnings []string
}

// Observe reads the checkout at dir, or with "" the one that the process stands in. open finds its project.
func Observe(dir string, open func(dir string) (*project.Project, error)) (*State, error) {
	s := &State{}
	var err, statusErr error
	verb.Together(
		func() {
			if s.Project, err = open(dir); err == nil {
				err = s.readRepository()
			}
		},
		// This is the slowest call, so it does not wait to learn where we are.
		func() { s.Uncommitted, statusErr = git.Client{Dir: dir}.Changes() },
	)
	if err != nil {
		return nil, err
	}
	if s.Here.Path == "" {
		return nil, result.Errorf(result.PreconditionFailed, "this repository is bare, and the gate needs a checkout").
			Hint("Run it inside one of the worktrees.", "git worktree list")
	}
	if statusErr != nil || dir == "" && os.Getenv("GIT_DIR")+os.Getenv("GIT_WORK_TREE") != "" {
		// The working directory need not be in this checkout.
		if s.Uncommitted, err = s.Git.Changes(); err != nil {
			return nil, err
		}
	}
	s.checkTrunk()
	return s, nil
}

func (s *State) readRepository() (err error) {
	var refs map[string]git.Ref
	verb.Together(
		func() { s.Trunk, refs, err = trunk.Read(s.Project) },
		func() {
			if s.Config.Logs() {
				s.Recent = logbook.ReadRecent(s.StateDir())
			}
		},
	)
	if err != nil {
		return err
	}
	remotes, err := s.Remotes()
	s.PushTarget = s.Trunk.PushTarget(s.Here.Branch, refs, remotes)
	return err
}

// checkTrunk warns if the trunk's rules cannot be had, and drops a trunk that is only a guess. In a
// clone of one branch, as CI makes, the task would otherwise pass for the trunk and so change nothing.
func (s *State) checkTrunk() {
	c := s.Config
	if len(c.Scopes)+len(c.Standards)+len(c.Checkpoints) == 0 || s.Here.Head == "" {
		return
	}
	const consequence = ", so every file counts as changed, and this commit's own standards and checkpoints apply. "
	switch {
	case s.Trunk.Name == "" || s.Here.Branch == s.Trunk.Name && s.TrunkIsGuess():
		s.Trunk = trunk.Trunk{Name: s.Trunk.Name}
		s.Warnings = append(s.Warnings, "nothing says which branch is the trunk"+consequence+project.SetTrunkAdvice)
	case s.Trunk.Tip().ID == "":
		fetch := text.Command("git", "fetch", s.Trunk.RemoteName, s.Trunk.Name+":"+s.Trunk.Remote.Name)
		s.Warnings = append(s.Warnings, "this clone lacks the trunk"+consequence+"Fetch it: "+fetch)
	}
}

// Name is what reports call the checkout.
func (s *State) Name() string { return cmp.Or(s.Here.Branch, filepath.Base(s.Here.Path)) }

// Environment is ours, without git's location, any identity, or a search path into another checkout.
func (s *State) Environment() project.Environment { return s.Isolate(project.Environ(), s.Here.Path) }
