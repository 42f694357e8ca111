// Package state observes how far a project's setup has come. It changes nothing.
package state

import (
	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// State is one look at the checkout that the user stands in.
type State struct {
	Project *project.Project
	Trunk   trunk.Trunk
	// Branch is the one that holds the setup. It has no ID if there is none.
	Branch   git.Ref
	Changes  []git.Change
	Progress adoption.Progress
}

// Observe reads the refs and the checkout's uncommitted changes.
func Observe(p *project.Project) (State, error) {
	t, refs, err := trunk.Read(p)
	if err != nil {
		return State{}, err
	}
	remotes, err := p.Remotes()
	if err != nil {
		return State{}, err
	}
	s := State{Project: p, Trunk: t, Branch: refs[git.Heads+adoption.Branch]}
	if p.Here.Path != "" {
		if s.Changes, err = p.Git.Changes(); err != nil {
			return State{}, err
		}
	}
	s.Progress = adoption.Inspect(p, s.Branch.ID != "", len(s.Changes) == 0, p.Home(), remotes.Push(t.RemoteName))
	return s, nil
}

// OnBranch reports whether the checkout is on the setup's branch.
func (s State) OnBranch() bool { return s.Project.Here.Branch == adoption.Branch }

// Completion is "unproven" for a setup that was marked complete without proof, and otherwise empty.
func (s State) Completion() string {
	if s.Project.Config.Meta.Unproven {
		return "unproven"
	}
	return ""
}

// Next is what to do now, even if setup is done.
func (s State) Next() []result.Hint {
	if s.Progress.Next.Text != "" {
		return []result.Hint{s.Progress.Next}
	}
	if !verb.Installed("worktree") || s.Project.Config.WorktreesOff {
		return nil
	}
	return []result.Hint{{ID: "probe", Command: "git discern worktree probe",
		Text: "After a change to discern.toml, check that a fresh worktree still works."}}
}

// SetupCommand is a command of this verb, ready to paste.
func SetupCommand(words ...string) string {
	return text.Command(append([]string{"git", "discern", "setup"}, words...)...)
}
