package main

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// isUntrusted is the rule of trust. A task is what its metadata says, and a worktree
// without any is judged by its commits.
func isUntrusted(p *project.Project, metadata task.Metadata, head string) (bool, error) {
	if metadata.Untrusted || metadata.CreatedFrom != nil {
		return metadata.Untrusted, nil
	}
	return isForeign(p, head)
}

// isUntrustedCheckout is isUntrusted for a worktree that exists.
func isUntrustedCheckout(p *project.Project, checkout project.Checkout) (bool, error) {
	if checkout.GitDir == p.CommonDir {
		return false, nil
	}
	metadata, err := task.ReadMetadata(checkout)
	if damaged := err != nil; damaged {
		// The record may have said that it is untrusted.
		return true, nil
	}
	return isUntrusted(p, metadata, checkout.Head)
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
	add := func(metadata task.Metadata, head string) {
		// The task's own branch counts, and not another that someone has switched to there.
		tip := cmp.Or(refs[git.Heads+metadata.MadeBranch].ID, head)
		if tip != "" && metadata.CreatedFrom != nil && !metadata.Untrusted && metadata.OwnerLock == "" {
			tips = append(tips, tip)
		}
	}
	// A record that cannot be read vouches for nothing.
	for _, checkout := range checkouts {
		metadata, _ := task.ReadMetadata(checkout)
		add(metadata, checkout.Head)
	}
	parked, _ := task.ListParked(home, func(string) bool { return true })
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

// trunkSettings stand in for the settings of an untrusted branch.
type trunkSettings struct {
	home   *project.Project
	trunk  trunk.Trunk
	config *config.Config
	// hooks is the main checkout's folder of git hooks. A relative core.hooksPath would find the branch's.
	hooks string
	// passedOver names the keys to which the branch gives other values.
	passedOver []string
}

// configReader reads a task's own config, from its commit or from its worktree.
type configReader func() (*config.Config, error)

// settingsFor returns the config that a task is set up by. If that is not its own, it returns the trunk's settings too.
func settingsFor(p *project.Project, untrusted bool, own configReader) (*config.Config, *trunkSettings, error) {
	if !untrusted {
		c, err := own()
		return c, nil, err
	}
	home, err := openHome(p)
	if err != nil {
		return nil, nil, err
	}
	s := &trunkSettings{home: home, passedOver: []string{config.FileName}}
	if s.trunk, _, err = trunk.Read(home); err != nil {
		return nil, nil, err
	}
	if s.config, err = task.TrustedConfig(home, s.trunk); err != nil {
		return nil, nil, err
	}
	if s.hooks, err = home.HooksDir(); err != nil {
		return nil, nil, err
	}
	// A file that cannot be read is passed over whole.
	if c, err := own(); err == nil {
		s.passedOver = differingKeys(c, s.config)
	}
	return s.config, s, nil
}

// differingKeys compares what setup acts on.
func differingKeys(a, b *config.Config) (keys []string) {
	for _, setting := range []struct {
		key     string
		differs bool
	}{
		{"project.slug", a.Project.Slug != b.Project.Slug},
		{"repository.ensure", !slices.Equal(a.Repository.Ensure, b.Repository.Ensure)},
		{"worktree.root", a.Worktree.Root != b.Worktree.Root},
		{"worktree.inherit_env", !slices.Equal(a.Worktree.InheritEnv, b.Worktree.InheritEnv)},
		{"worktree.env_files", !slices.Equal(a.Worktree.EnvFiles, b.Worktree.EnvFiles)},
		{"worktree.export_port", a.Worktree.ExportPort != b.Worktree.ExportPort},
		{"worktree.resources", !reflect.DeepEqual(a.Worktree.Resources, b.Worktree.Resources)},
		{"worktree.setup.steps", !slices.Equal(a.Worktree.Steps, b.Worktree.Steps)},
		{"worktree.setup.ensure", !slices.Equal(a.Worktree.Ensure, b.Worktree.Ensure)},
	} {
		if setting.differs {
			keys = append(keys, setting.key)
		}
	}
	return keys
}

func (s *trunkSettings) includes() (string, error) {
	return task.TrustedFile(s.home, s.trunk, includeFile)
}

// client runs git in a task's worktree without the hooks that an untrusted branch brings. The receiver may be nil.
func (s *trunkSettings) client(checkout project.Checkout) git.Client {
	client := clientOf(checkout)
	if s != nil {
		client.Settings = append(client.Settings, "core.hooksPath="+s.hooks)
	}
	return client
}

// hints say what was passed over, if anything, and how to trust the task. The receiver may be nil.
func (s *trunkSettings) hints(id string) []result.Hint {
	if s == nil || len(s.passedOver) == 0 {
		return nil
	}
	return []result.Hint{{
		ID: "trust-branch",
		Text: "This branch is not trusted, so the trunk's settings were used in place of its " +
			strings.Join(s.passedOver, ", ") + ". If the owner has read it and trusts it, set it up by its own.",
		Command: ours("setup", id, "--trust"),
	}}
}

// trustData is the part of a result that tells whose settings were used.
type trustData struct {
	Untrusted  bool     `json:"untrusted,omitempty"`
	PassedOver []string `json:"passed_over,omitempty"`
}

func (s *trunkSettings) data() trustData {
	if s == nil {
		return trustData{}
	}
	return trustData{true, s.passedOver}
}

// untrustedIdentity takes no id from an env file that the branch has committed. With one,
// the branch could aim the trunk's commands at any database of the project.
func untrustedIdentity(p *project.Project, checkout project.Checkout, c *config.Config) (identity.Identity, error) {
	limited := *c
	limited.Worktree.EnvFiles = nil
	for _, file := range c.Worktree.EnvFiles {
		if ignored, _ := clientOf(checkout).Ignores(file); ignored {
			limited.Worktree.EnvFiles = append(limited.Worktree.EnvFiles, file)
		}
	}
	return p.IdentityOf(checkout, &limited)
}

// distrustIfForeign must come before a commit is merged into a task: with someone else's work in it, the task
// is untrusted.
func distrustIfForeign(p *project.Project, checkout project.Checkout, commit string) error {
	metadata, err := task.ReadMetadata(checkout)
	if untrusted := err != nil || metadata.Untrusted; untrusted {
		return nil
	}
	if metadata.Untrusted, err = isForeign(p, commit); err != nil || !metadata.Untrusted {
		return err
	}
	return metadata.Write(checkout)
}
