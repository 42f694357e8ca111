package trunk

import (
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Missing says why there is no Base to start tasks from, and what to do. It is nil, and starts
// no git, if there is one. Refs are those that Read returned.
func (t Trunk) Missing(p *project.Project, refs map[string]git.Ref) *result.Error {
	if t.Base.ID != "" {
		return nil
	}
	refuse := func(message, advice, command string) *result.Error {
		return result.Errorf(result.NoTrunk, "%s", message).Hint(advice, command)
	}
	const listBranches = "git branch --all"
	switch {
	case len(refs) == 0 && p.Here.Head == "":
		// Adding every file could commit a secret that nothing ignores yet.
		return refuse("there are no commits yet", "A task needs one to start from. Stage what belongs in it first.",
			"git commit --allow-empty -m 'Initial commit'")
	case t.Name == "":
		return refuse("cannot tell which branch is the trunk", project.SetTrunkAdvice, listBranches)
	case t.Base.Name == t.Remote.Name:
		return t.missingRemote(p, refs)
	case t.Remote.ID == "":
		if _, branch, found := strings.Cut(t.Name, "/"); found && refs[git.Remotes+t.Name].ID != "" {
			return refuse("the trunk "+t.Name+" is a remote's branch, and a local one must be named",
				`In discern.toml, under [repository], write trunk = "`+branch+`". `+
					`To start tasks from the remote's, add landing = "pull-request".`, "")
		}
		failure := refuse("the trunk "+t.Name+" does not exist", project.SetTrunkAdvice, listBranches)
		if remotes, _ := p.Remotes(); len(remotes.Names) == 0 {
			return failure
		}
		// A clone of a single branch fetches no other unless it is named.
		return failure.Hint("If the name is right and this clone lacks the branch, fetch it.",
			text.Command("git", "fetch", t.RemoteName, t.Local.Name+":"+t.Local.Name))
	}
	failure := result.Errorf(result.NoTrunk, "the trunk %s exists only on the remote", t.Name)
	if renamed := t.renamedTo(p, refs); renamed != "" && p.Config.Repository.Trunk == "" {
		return failure.Hint("It was renamed to "+renamed+" here. "+
			"If the remote's was too, ask for its default branch again.",
			text.Command("git", "remote", "set-head", t.RemoteName, "--auto")).
			Hint("Otherwise: "+project.SetTrunkAdvice, "")
	}
	if former := refs[git.Heads+"master"]; former.Remote == t.RemoteName && refs[former.Upstream].ID == "" {
		return failure.Hint("The remote has no master any more. Rename yours too.",
			text.Command("git", "branch", "--move", "master", t.Name)+" && "+
				text.Command("git", "branch", "--set-upstream-to", t.Remote.Name, t.Name))
	}
	return failure.Hint("Make the local one.", text.Command("git", "branch", "--track", t.Name, t.Remote.Name))
}

func (t Trunk) missingRemote(p *project.Project, refs map[string]git.Ref) *result.Error {
	failure := result.Errorf(result.NoTrunk, "tasks land by pull request, but there is no %s",
		git.ShortName(t.Remote.Name))
	if remotes, err := p.Remotes(); err == nil && len(remotes.Names) == 0 {
		return failure.Hint(`Add a remote with git remote add NAME URL, or set landing = "local" under [repository].`,
			"")
	}
	fetch := text.Command("git", "fetch", t.RemoteName)
	for name := range refs {
		if strings.HasPrefix(name, git.Remotes+t.RemoteName+"/") && p.Config.Repository.Trunk == "" {
			return failure.Hint("Fetch it, and learn whether the remote's default branch has another name now.",
				fetch+" && "+text.Command("git", "remote", "set-head", t.RemoteName, "--auto"))
		}
	}
	return failure.Hint("Fetch it.", fetch)
}

// renamedTo is the local branch that once had the trunk's name, if any. The entry that a
// rename leaves in the reflog holds the old ref's full name.
func (t Trunk) renamedTo(p *project.Project, refs map[string]git.Ref) string {
	output, _ := p.Git.Read("log", "--walk-reflogs", "--branches", "--no-show-signature", "--format=%gD",
		"--fixed-strings", "--grep-reflog="+t.Local.Name+" ")
	for line := range strings.Lines(output) {
		name, _, _ := strings.Cut(line, "@{")
		if name = git.ShortName(name); refs[git.Heads+name].Remote == t.RemoteName {
			return name
		}
	}
	return ""
}
