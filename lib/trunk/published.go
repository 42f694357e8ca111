package trunk

import (
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

// PushTarget is where a branch is, or would be, published.
type PushTarget struct {
	// Remote is the one that `git push` would use.
	Remote string
	// Branch is the remote's name for the branch.
	Branch string
	// Copy is the remote-tracking ref of that branch. It is the zero value if there is none.
	Copy git.Ref
}

// PushTarget follows git: the branch's pushRemote, then remote.pushDefault, then the remote that it tracks.
// refs are those that Read returns.
func (t Trunk) PushTarget(branch string, refs map[string]git.Ref, remotes project.Remotes) PushTarget {
	local := refs[git.Heads+branch]
	target := PushTarget{Remote: remotes.Push(t.RemoteName), Branch: branch}
	// "." is git's name for this repository, which a branch that tracks a local one pushes to.
	if local.PushRemote != "" && local.PushRemote != "." {
		target.Remote = local.PushRemote
	}
	namespace := git.Remotes + target.Remote + "/"
	// A branch made from the remote trunk tracks that trunk, which does not make it the branch's own copy.
	ownUpstream := local.Remote == target.Remote && (local.Upstream != t.Remote.Name || branch == t.Name)
	if name, ok := strings.CutPrefix(local.Upstream, namespace); ok && ownUpstream && refs[local.Upstream].ID != "" {
		target.Branch = name
	}
	target.Copy = refs[namespace+target.Branch]
	return target
}

// PushArgs are the arguments of a `git push` that publishes the local branch, from the checkout that holds it.
func (t PushTarget) PushArgs(branch string) []string {
	refspec := "HEAD"
	if t.Branch != branch {
		refspec += ":" + t.Branch
	}
	return []string{"push", "--set-upstream", t.Remote, refspec}
}

// PublishedCopy is a branch's counterpart on a remote, if it has one, and the remote to push it to. Until a
// branch that is pulled from one remote has been pushed to another, the counterpart is the one that it tracks.
func (t Trunk) PublishedCopy(branch string, refs map[string]git.Ref, remotes project.Remotes) (git.Ref, string) {
	target := t.PushTarget(branch, refs, remotes)
	upstream := refs[refs[git.Heads+branch].Upstream]
	ownUpstream := strings.HasPrefix(upstream.Name, git.Remotes) && (upstream.Name != t.Remote.Name || branch == t.Name)
	if ownUpstream && (target.Copy.ID == "" || branch == t.Name) {
		return upstream, target.Remote
	}
	return target.Copy, target.Remote
}
