// Package trunk finds the trunk's local and remote refs, and says how fresh the
// remote one is.
package trunk

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// Trunk is the branch that tasks land on. A ref that does not exist has a Name and no ID.
type Trunk struct {
	// Name is empty if the project has no trunk.
	Name          string
	Local, Remote git.Ref
	// RemoteName is the remote that Remote is fetched from. Without a trunk, it is origin.
	RemoteName string
	// Base is the one of the two that tasks start from and are measured against.
	Base git.Ref
}

// Read finds the project's trunk, and returns with it all local and remote branches.
func Read(p *project.Project) (Trunk, map[string]git.Ref, error) {
	none := Trunk{RemoteName: "origin"}
	name, err := p.Trunk()
	if err != nil {
		return none, nil, err
	}
	refs, err := p.Git.Refs(git.Heads, git.Remotes)
	if err != nil || name == "" {
		return none, refs, err
	}
	lookUp := func(name string) git.Ref {
		ref := refs[name]
		ref.Name = name
		return ref
	}
	t := Trunk{Name: name, Local: lookUp(git.Heads + name), Remote: lookUp(git.Remotes + "origin/" + name), RemoteName: "origin"}
	if strings.HasPrefix(t.Local.Upstream, git.Remotes) {
		t.Remote, t.RemoteName = lookUp(t.Local.Upstream), t.Local.Remote
	}
	if t.Base = t.Local; p.Config.Repository.Landing == config.LandPullRequest {
		t.Base = t.Remote
	}
	return t, refs, nil
}

// Tips are the commits whose history is no task's own work.
func (t Trunk) Tips() (ids []string) {
	for _, ref := range []git.Ref{t.Local, t.Remote} {
		if ref.ID != "" {
			ids = append(ids, ref.ID)
		}
	}
	return ids
}

// FetchedAt is when any checkout last fetched, or the zero time. Each has its
// own FETCH_HEAD, and a fetch that failed leaves an empty one.
func FetchedAt(p *project.Project) (newest time.Time) {
	for _, gitDir := range append(p.LinkedGitDirs(), p.CommonDir) {
		if info, err := os.Stat(filepath.Join(gitDir, "FETCH_HEAD")); err == nil && info.Size() > 0 && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return newest
}
