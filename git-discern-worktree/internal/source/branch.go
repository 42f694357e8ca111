package source

import (
	"cmp"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Branch is one that exists, for a new worktree to work on.
type Branch struct {
	// Name is that of the local branch.
	Name string
	// Ref is the local branch, or the remote one of which a local copy has to be made.
	Ref git.Ref
}

// IsRemote reports whether the local branch has yet to be made.
func (b Branch) IsRemote() bool { return strings.HasPrefix(b.Ref.Name, git.Remotes) }

// Branch finds the one that --branch means, and refuses it if no new worktree can have it.
func (r Reader) Branch(wanted string, t trunk.Trunk, refs map[string]git.Ref) (Branch, error) {
	ref, name, err := findBranch(r.Project, wanted, t, refs)
	if err != nil {
		return Branch{}, err
	}
	if ref.ID == "" || name == "HEAD" {
		return Branch{}, unknownRef(name, "local or remote branch", refs)
	}
	checkouts, err := r.Project.Checkouts()
	if err != nil {
		return Branch{}, err
	}
	if holder := project.Holder(checkouts, name); holder != nil {
		return Branch{}, result.Errorf(result.PreconditionFailed, "%s is checked out in %s", name, holder.Path).
			Hint("Start a new branch from it instead.", text.Command("git", "discern", "start", "--from", name))
	}
	branch := Branch{Name: name, Ref: ref}
	if blocker := BranchInTheWay(name, refs); blocker != "" && branch.IsRemote() {
		return Branch{}, result.Errorf(result.PreconditionFailed,
			"the local branch %s is in the way of %s: git cannot have both", blocker, name).
			Hint("Start a branch of another name from it.", text.Command("git", "discern", "start", "--from", ref.Name))
	}
	return branch, nil
}

// findBranch returns the ref that --branch means, and the name of its local branch. A local
// branch comes first, then one of the trunk's remote, and then one that a single other remote has.
func findBranch(p *project.Project, wanted string, t trunk.Trunk, refs map[string]git.Ref) (git.Ref, string, error) {
	name := git.ShortName(wanted)
	source := cmp.Or(refs[git.Heads+name], refs[git.Remotes+t.RemoteName+"/"+name])
	if source.ID != "" {
		return source, name, nil
	}
	remotes, err := p.Remotes()
	if err != nil {
		return git.Ref{}, "", err
	}
	if source = refs[git.Remotes+name]; source.ID != "" {
		remote, branch := remotes.Split(name)
		if remote == "" {
			// The refs of a remote that is no longer configured may linger.
			_, branch, _ = strings.Cut(name, "/")
		}
		return cmp.Or(refs[git.Heads+branch], source), branch, nil
	}
	var found []string
	for _, remote := range remotes.Names {
		if ref := refs[git.Remotes+remote+"/"+name]; ref.ID != "" {
			source, found = ref, append(found, git.ShortName(ref.Name))
		}
	}
	if len(found) > 1 {
		return git.Ref{}, "", result.Errorf(result.Ambiguous, "%q could be any of %s", name, strings.Join(found, ", ")).
			Hint("Name the remote too.", text.Command("git", "discern", "start", "--branch", found[0]))
	}
	return source, name, nil
}

// BranchInTheWay names a branch whose name is a folder of the new one's, or the reverse.
func BranchInTheWay(branch string, refs map[string]git.Ref) string {
	for name := range refs {
		if strings.HasPrefix(git.Heads+branch, name+"/") || strings.HasPrefix(name, git.Heads+branch+"/") {
			return git.ShortName(name)
		}
	}
	return ""
}
