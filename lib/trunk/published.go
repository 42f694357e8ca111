package trunk

import (
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

// PublishedCopy is a branch's counterpart on a remote, if it has one, and the remote to push it to.
// refs are those that Read returns.
func (t Trunk) PublishedCopy(branch string, refs map[string]git.Ref, remotes project.Remotes) (git.Ref, string) {
	local := refs[git.Heads+branch]
	upstream := refs[local.Upstream]
	// A branch made from the remote trunk tracks that trunk, which does not make it the branch's own copy.
	if strings.HasPrefix(upstream.Name, git.Remotes) && (upstream.Name != t.Remote.Name || branch == t.Name) {
		return upstream, local.Remote
	}
	remote := remotes.Push(t.RemoteName)
	// "." is git's name for this repository, which a branch that tracks a local one pushes to.
	if local.PushRemote != "" && local.PushRemote != "." {
		remote = local.PushRemote
	}
	return refs[git.Remotes+remote+"/"+branch], remote
}
