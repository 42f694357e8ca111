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
	// RemoteName is the remote that Remote is fetched from. Without a trunk it is the default remote, or origin.
	RemoteName string
	// Base is the one of the two that tasks start from and are measured against.
	Base git.Ref
}

// Read finds the project's trunk, and returns with it all local and remote branches.
func Read(p *project.Project) (Trunk, map[string]git.Ref, error) {
	remotes, err := p.Remotes()
	none := Trunk{RemoteName: remotes.Default()}
	if err != nil {
		return none, nil, err
	}
	name, err := p.Trunk()
	if err != nil {
		return none, nil, err
	}
	refs, err := p.Git.Refs(git.Heads, git.Remotes)
	if err != nil || name == "" {
		return none, refs, err
	}
	t := Trunk{Name: name, Local: lookUp(refs, git.Heads+name)}
	t.RemoteName, t.Remote = findRemote(t.Local, remotes, refs)
	t.Base = t.Local
	if p.Config.Repository.Landing == config.LandPullRequest {
		t.Base = t.Remote
	}
	return t, refs, nil
}

func lookUp(refs map[string]git.Ref, name string) git.Ref {
	ref := refs[name]
	ref.Name = name
	return ref
}

// findRemote takes the local trunk's upstream, or else the branch of that name on the preferred remote that has one.
func findRemote(local git.Ref, remotes project.Remotes, refs map[string]git.Ref) (remote string, _ git.Ref) {
	namesake := func(remote string) git.Ref { return lookUp(refs, git.Remotes+remote+"/"+git.ShortName(local.Name)) }
	if strings.HasPrefix(local.Upstream, git.Remotes) {
		// A branch that was renamed on both sides still has its old upstream, which is gone.
		if renamed := namesake(local.Remote); refs[local.Upstream].ID == "" && renamed.ID != "" {
			return local.Remote, renamed
		}
		return local.Remote, lookUp(refs, local.Upstream)
	}
	for _, remote := range remotes.Names {
		if ref := namesake(remote); ref.ID != "" {
			return remote, ref
		}
	}
	return remotes.Default(), namesake(remotes.Default())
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
		if info, err := os.Stat(filepath.Join(gitDir,
			"FETCH_HEAD")); err == nil && info.Size() > 0 && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return newest
}
