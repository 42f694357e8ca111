package project

import (
	"cmp"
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
	if trunk := cmp.Or(configured, p.remoteDefault); trunk != "" {
		return trunk, nil
	}
	return p.detectedTrunk()
}

func (p *Project) detectTrunk() (string, error) {
	if p.Here.Branch == usualTrunks[0] && p.Here.Head != "" {
		return usualTrunks[0], nil
	}
	var names []string
	for _, branch := range usualTrunks {
		names = append(names, git.Heads+branch)
	}
	refs, err := p.Git.Refs(names...)
	if err != nil {
		return "", err
	}
	for _, branch := range usualTrunks {
		if _, exists := refs[git.Heads+branch]; exists {
			return branch, nil
		}
	}
	ref, err := git.Client{GitDir: p.CommonDir}.Read("symbolic-ref", "--quiet", "HEAD")
	if git.AnsweredNo(err) {
		return "", nil
	}
	return git.ShortName(strings.TrimSpace(ref)), err
}

// TrunkIsGuess is true if the trunk is merely the branch that the main checkout is on.
func (p *Project) TrunkIsGuess() bool {
	name, _ := p.Trunk()
	return p.Config.Repository.Trunk == "" && p.remoteDefault == "" && !slices.Contains(usualTrunks, name)
}

// SetTrunkAdvice says how to name the trunk.
const SetTrunkAdvice = `Name the trunk in discern.toml: under [repository], trunk = "BRANCH".`

// RequireTrunk is Trunk for callers that cannot do without a name.
func (p *Project) RequireTrunk() (string, error) {
	trunk, err := p.Trunk()
	if err == nil && trunk == "" {
		err = result.Errorf(result.NoTrunk, "cannot tell which branch is the trunk").Hint(SetTrunkAdvice, "")
	}
	return trunk, err
}
