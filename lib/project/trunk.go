package project

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
)

var usualTrunks = []string{"main", "master", "trunk", "develop"}

// Trunk names the branch that tasks land on. That branch need not exist. The
// name is empty if nothing sets it and nothing suggests one.
func (p *Project) Trunk() (string, error) {
	configured := os.Getenv("DISCERN_TRUNK")
	// In a bare layout the trunk is needed to find the config.
	if p.Config != nil {
		configured = p.Config.Repository.Trunk
	}
	if trunk := cmp.Or(configured, p.obviousTrunk()); trunk != "" {
		return trunk, nil
	}
	found, err := p.detectedTrunk()
	return found.name, err
}

// obviousTrunk is what detectTrunk would find in the usual repository, without a git call. Otherwise it is empty.
func (p *Project) obviousTrunk() string {
	isHere := func(branch string) bool { return p.Here.Branch == branch && p.Here.Head != "" }
	switch sections := p.sections(); {
	case sections.otherRemotes:
	case p.originDefault == "" && isHere(usualTrunks[0]):
		return usualTrunks[0]
	case p.originDefault != "" && (isHere(p.originDefault) || sections.hasBranch(p.originDefault)):
		return p.originDefault
	}
	return ""
}

type detection struct {
	name string
	// guessed is true if the name is merely that of the main checkout's branch.
	guessed bool
}

func (p *Project) detectTrunk() (detection, error) {
	remotes, err := p.Remotes()
	if err != nil {
		return detection{}, err
	}
	defaults, err := p.defaultBranches(remotes)
	if err != nil {
		return detection{}, err
	}
	var names []string
	for _, branch := range slices.AppendSeq(slices.Clone(usualTrunks), maps.Values(defaults)) {
		names = append(names, git.Heads+branch)
	}
	refs, err := p.Git.Refs(names...)
	if err != nil {
		return detection{}, err
	}
	if name := p.chooseTrunk(remotes.Default(), defaults, refs); name != "" {
		return detection{name: name}, nil
	}
	ref, err := git.Client{GitDir: p.CommonDir}.Read("symbolic-ref", "--quiet", "HEAD")
	if git.AnsweredNo(err) {
		err = nil
	}
	name := git.ShortName(strings.TrimSpace(ref))
	return detection{name: name, guessed: !slices.Contains(usualTrunks, name)}, err
}

// defaultBranches maps each remote to the branch that its HEAD named when it was last asked.
func (p *Project) defaultBranches(remotes Remotes) (map[string]string, error) {
	defaults := map[string]string{}
	if p.originDefault != "" {
		defaults[origin] = p.originDefault
	}
	if !slices.ContainsFunc(remotes.Names, func(name string) bool { return name != origin }) {
		return defaults, nil
	}
	args := []string{"for-each-ref", "--format=%(refname) %(symref)"}
	for _, remote := range remotes.Names {
		args = append(args, git.Remotes+remote+"/HEAD")
	}
	output, err := p.Git.Read(args...)
	for line := range strings.Lines(output) {
		head, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		prefix := strings.TrimSuffix(head, "HEAD")
		if branch, ok := strings.CutPrefix(target, prefix); ok {
			defaults[strings.TrimSuffix(git.ShortName(prefix), "/")] = branch
		}
	}
	return defaults, err
}

// chooseTrunk is empty if neither a remote nor a usual name suggests a trunk.
func (p *Project) chooseTrunk(remote string, defaults map[string]string, refs map[string]git.Ref) string {
	local := func(branch string) git.Ref { return refs[git.Heads+branch] }
	remoteDefault := defaults[remote]
	if local(remoteDefault).ID != "" {
		return remoteDefault
	}
	// In a fork, the trunk follows the original repository.
	if theirs := defaults["upstream"]; local(theirs).Remote == "upstream" {
		return theirs
	}
	var usual string
	for _, branch := range usualTrunks {
		if remoteDefault != "" && p.replaces(local(branch), remote, remoteDefault) {
			return branch
		}
		if usual == "" && local(branch).ID != "" {
			usual = branch
		}
	}
	// A remote of another name may have been added only to fetch someone's work.
	if remote == origin {
		return cmp.Or(remoteDefault, usual)
	}
	return cmp.Or(usual, remoteDefault)
}

// replaces reports whether a local branch is the remote's old default branch under a new name.
// A fetch does not update the remote's HEAD, so that still has the old one.
func (p *Project) replaces(branch git.Ref, remote, old string) bool {
	oldRef, name := git.Remotes+remote+"/"+old, git.ShortName(branch.Name)
	// A develop branch lives beside the default one, and often begins by tracking it.
	if branch.Remote != remote || name == "develop" {
		return false
	}
	if branch.Upstream == oldRef {
		return true
	}
	if old != "master" && old != "main" {
		return false
	}
	// The old branch is what a fetch without --prune left behind.
	contained, _ := p.Git.Contains(branch.Upstream, oldRef)
	return contained
}

// TrunkIsGuess is true if the trunk is merely the branch that the main checkout is on.
func (p *Project) TrunkIsGuess() bool {
	if p.Config.Repository.Trunk != "" || p.obviousTrunk() != "" {
		return false
	}
	found, err := p.detectedTrunk()
	return found.guessed || err != nil
}

// SetTrunkAdvice says how to name the trunk.
const SetTrunkAdvice = `Name the trunk in discern.toml: under [repository], trunk = "BRANCH".`

// RequireTrunk is Trunk for callers that cannot do without a name.
func (p *Project) RequireTrunk() (string, error) {
	trunk, err := p.Trunk()
	if err == nil && trunk == "" {
		err = result.Errorf(result.NoTrunk, "cannot tell which branch is the trunk").
			Hint(SetTrunkAdvice+" Choose from the branches.", "git branch --all")
	}
	return trunk, err
}
