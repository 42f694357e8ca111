// Package fleet observes what all three commands need: the trunk, the tasks, and the forge behind a remote.
package fleet

import (
	"context"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-pr/internal/remote"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Runner carries out steps, and runs other verbs. A *verb.Call is one.
type Runner interface {
	DryRun() bool
	Execute(ctx context.Context, actions []verb.Action) error
	Spawn(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error)
	Progress(message string)
	Warn(message string)
}

// Fleet is a repository as its main checkout sees it.
type Fleet struct {
	Project *project.Project
	Trunk   trunk.Trunk
	Refs    map[string]git.Ref
	Remotes project.Remotes

	settings map[string]string
}

// Observe steps over to the main checkout, since in a task a stranger's discern.toml could name any branch as the
// trunk, and a stranger's hooks could run on a fetch.
func Observe(p *project.Project) (_ *Fleet, err error) {
	if p.Here.GitDir != p.CommonDir {
		if p, err = project.Open(p.Home()); err != nil {
			return nil, err
		}
	}
	f := &Fleet{Project: p}
	if f.Remotes, err = p.Remotes(); err != nil {
		return nil, err
	}
	if len(f.Remotes.Names) == 0 {
		return nil, result.Errorf(result.PreconditionFailed, "this repository has no remote").
			Hint("Add one with git remote add origin URL.", "")
	}
	if f.settings, err = readSettings(p.Git); err != nil {
		return nil, err
	}
	return f, f.Refresh()
}

// Refresh reads the refs again.
func (f *Fleet) Refresh() (err error) {
	f.Trunk, f.Refs, err = trunk.Read(f.Project)
	return err
}

// Remote is the one of that name.
func (f *Fleet) Remote(name string) remote.Remote {
	return remote.Remote{Project: f.Project, Name: name}
}

// TrunkBranch is the remote's name for the trunk.
func (f *Fleet) TrunkBranch() string {
	_, branch := f.Remotes.Split(f.Trunk.Remote.Name)
	return branch
}

// PushTarget is where a local branch is published.
func (f *Fleet) PushTarget(branch string) trunk.PushTarget {
	return f.Trunk.PushTarget(branch, f.Refs, f.Remotes)
}

// Contains is false, too, for a commit that this repository lacks.
func (f *Fleet) Contains(commit, ancestor string) bool {
	if commit == "" || ancestor == "" {
		return false
	}
	if commit == ancestor {
		return true
	}
	contains, _ := f.Project.Git.Contains(commit, ancestor)
	return contains
}
