package task

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Config is the config by which a checkout's commands run: its own, or the trunk's while it is untrusted.
// In quarantine, that is cut down by QuarantineConfig.
func Config(p *project.Project, checkout project.Checkout) (c *config.Config, untrusted bool, err error) {
	if untrusted, err = IsUntrusted(p, checkout); err != nil {
		return nil, false, err
	}
	if !untrusted {
		c, err = p.ConfigOf(checkout)
		return c, false, err
	}
	home, err := openHome(p)
	if err != nil {
		return nil, true, err
	}
	t, _, err := trunk.Read(home)
	if err != nil {
		return nil, true, err
	}
	c, err = TrustedConfig(home, t)
	if err == nil && IsQuarantined(checkout) {
		c = QuarantineConfig(c)
	}
	return c, true, err
}

// IsQuarantined goes by the task's metadata. If that is damaged, any task that was made from a pull request is.
func IsQuarantined(checkout project.Checkout) bool {
	metadata, err := ReadMetadata(checkout)
	if err == nil {
		return metadata.Quarantined
	}
	branches, err := PullRequestBranches(git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir})
	return err != nil || slices.ContainsFunc(branches, checkout.Holds)
}

// RefuseQuarantined is for a command that would run a task's code. A landing's own worktree passes,
// since the owner has consented to what it holds.
func RefuseQuarantined(p *project.Project, checkout project.Checkout) *result.Error {
	if !IsQuarantined(checkout) || IsTemporary(checkout) {
		return nil
	}
	id := ID(p, checkout)
	return result.Errorf(result.PreconditionFailed,
		"%s holds a stranger's code, and none of it runs until it is trusted", id).
		Hint("Read it.", text.Command("git", "discern", "diff", id)).
		Hint("If the owner has read it and trusts it, set it up.",
			text.Command("git", "discern", "worktree", "setup", id, "--trust"))
}

// PullRequestBranches track a forge's pull ref, as those do that `pr checkout` or a forge's own tool has made.
func PullRequestBranches(repo git.Client) (branches []string, _ error) {
	output, err := repo.Read("config", "-z", "--name-only", "--get-regexp", `^branch\..*\.merge$`,
		`^refs/(pull|merge-requests)/[0-9]+/head$`)
	if git.AnsweredNo(err) {
		return nil, nil
	}
	for _, key := range git.Records(output) {
		branches = append(branches, strings.TrimSuffix(strings.TrimPrefix(key, "branch."), ".merge"))
	}
	return branches, err
}

// KeepOwnersTrunk gives a project that was opened in an untrusted task the trunk of the main checkout.
// Otherwise the branch could name itself as the trunk, and a command typed there would merge it into other tasks.
func KeepOwnersTrunk(p *project.Project) error {
	if p.Here.GitDir == p.CommonDir || p.Config.Repository.Trunk == "" {
		return nil
	}
	if metadata, err := ReadMetadata(p.Here); err == nil && !metadata.Untrusted {
		return nil
	}
	home, err := openHome(p)
	if err != nil {
		return err
	}
	p.Config.Repository.Trunk, p.Here.Main = home.Config.Repository.Trunk, home.Here.GitDir == p.Here.GitDir
	return nil
}

// QuarantineConfig is c without all that would make setup run a command or hand out a secret.
// Even the trunk's `npm ci` would run the scripts of a stranger's package.json.
func QuarantineConfig(c *config.Config) *config.Config {
	limited := *c
	w := &limited.Worktree
	limited.Repository.Ensure, w.Steps, w.Ensure, w.Installs, w.Resources, w.InheritEnv = nil, nil, nil, nil, nil, nil
	return &limited
}

// IsUntrusted is the rule of trust. A task is what its metadata says, and a worktree without any is judged
// by its commits. To ask about a commit alone, pass a checkout that has only a Head.
func IsUntrusted(p *project.Project, checkout project.Checkout) (bool, error) {
	switch checkout.GitDir {
	case p.CommonDir:
		return false, nil
	case "":
		return isForeign(p, checkout.Head)
	}
	metadata, err := ReadMetadata(checkout)
	// A damaged record may have said that the task is untrusted.
	if untrusted := err != nil || metadata.Untrusted; untrusted || metadata.CreatedFrom != nil {
		return untrusted, nil
	}
	return isForeign(p, checkout.Head)
}

// isForeign reports a commit that neither the trunk nor a trusted task holds.
// It goes by the commit, since a remote branch can also be named by a tag, an id or FETCH_HEAD.
func isForeign(p *project.Project, commit string) (bool, error) {
	if commit == "" {
		return false, nil
	}
	tips, err := trustedTips(p)
	if err != nil || slices.Contains(tips, commit) {
		return false, err
	}
	commitButNotTips := strings.Join(append([]string{commit}, tips...), "\n^") + "\n"
	foreign, err := p.Repo().ReadFrom(commitButNotTips, "rev-list", "-1", "--stdin")
	return foreign != "", err
}

func trustedTips(p *project.Project) ([]string, error) {
	home, err := openHome(p)
	if err != nil {
		return nil, err
	}
	t, refs, err := trunk.Read(home)
	if err != nil {
		return nil, err
	}
	checkouts, err := home.Checkouts()
	if err != nil {
		return nil, err
	}
	tips := t.Tips()
	add := func(metadata Metadata, head string) {
		// The task's own branch counts, and not another that someone has switched to there.
		tip := cmp.Or(refs[git.Heads+metadata.MadeBranch].ID, head)
		if tip != "" && metadata.CreatedFrom != nil && !metadata.Untrusted && metadata.OwnerLock == "" {
			tips = append(tips, tip)
		}
	}
	// A record that cannot be read vouches for nothing.
	for _, checkout := range checkouts {
		metadata, _ := ReadMetadata(checkout)
		add(metadata, checkout.Head)
	}
	parked, _ := ListParked(home, func(string) bool { return true })
	for _, other := range parked {
		add(other.Task, refs[git.Heads+other.Branch].ID)
	}
	return tips, nil
}

// openHome is the project as the main checkout sees it. In a task, the branch's
// own discern.toml could name any branch as the trunk.
func openHome(p *project.Project) (*project.Project, error) {
	if p.Here.GitDir == p.CommonDir {
		return p, nil
	}
	return project.Open(p.CommonDir)
}
