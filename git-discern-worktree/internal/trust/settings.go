// Package trust decides whose settings a worktree is set up by. Someone else's branch gets the trunk's,
// and runs nothing of its own, until the owner trusts it.
package trust

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/include"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Settings are what a worktree is set up by.
type Settings struct {
	// Config is the worktree's own, or the trunk's if it is untrusted.
	Config  *config.Config
	Summary Summary

	// home is the project as the main checkout sees it. It is nil for a trusted worktree.
	home *project.Project
	// trunk is nil if it has not been read yet.
	trunk *trunk.Trunk
	// mainHooks is the main checkout's folder of git hooks. A relative core.hooksPath would find the branch's.
	mainHooks string
}

// Summary is the part of a result that tells whose settings were used.
type Summary struct {
	Untrusted bool `json:"untrusted,omitempty"`
	// Quarantined is true if setup runs no command and copies no secret, not even by the trunk's settings.
	Quarantined bool `json:"quarantined,omitempty"`
	// PassedOver names the keys to which an untrusted branch gives other values than the trunk.
	PassedOver []string `json:"passed_over,omitempty"`
}

// Trusted reports whether the worktree goes by its own settings.
func (s Settings) Trusted() bool { return !s.Summary.Untrusted }

// Read returns the settings of a worktree that exists.
func Read(p *project.Project, checkout project.Checkout) (Settings, error) {
	s, err := read(p, checkout)
	if err != nil {
		return s, err
	}
	return s.limitedFor(checkout), nil
}

func (s Settings) limitedFor(checkout project.Checkout) Settings {
	if s.Trusted() {
		return s
	}
	return s.LimitedBy(task.Metadata{Quarantined: task.IsQuarantined(checkout)})
}

// LimitedBy puts the settings of an untrusted worktree in quarantine, if its metadata says so.
func (s Settings) LimitedBy(metadata task.Metadata) Settings {
	if !s.Trusted() && metadata.Quarantined {
		// The owner's hooks may install, or read a config of the branch's, as lefthook and pre-commit do.
		s.Config, s.mainHooks = task.QuarantineConfig(s.Config), os.DevNull
		s.Summary.Quarantined, s.Summary.PassedOver = true, nil
	}
	return s
}

func read(p *project.Project, checkout project.Checkout) (Settings, error) {
	if lacksFiles(checkout) {
		untrusted, err := task.IsUntrusted(p, checkout)
		if err != nil {
			return Settings{}, err
		}
		return AtCommit(p, checkout.Head, untrusted)
	}
	c, untrusted, err := task.Config(p, checkout)
	if err != nil || !untrusted {
		return Settings{Config: c}, err
	}
	s, err := untrustedSettings(p)
	if err != nil {
		return s, err
	}
	own, _ := p.ConfigOf(checkout)
	s.Config, s.Summary.PassedOver = c, differingKeys(own, c)
	return s, nil
}

// Assume is Read for a caller that has itself decided whether the worktree is trusted.
func Assume(p *project.Project, checkout project.Checkout, untrusted bool) (Settings, error) {
	s, err := assume(p, checkout, untrusted)
	if err != nil {
		return s, err
	}
	return s.limitedFor(checkout), nil
}

func assume(p *project.Project, checkout project.Checkout, untrusted bool) (Settings, error) {
	if lacksFiles(checkout) {
		return AtCommit(p, checkout.Head, untrusted)
	}
	own, err := p.ConfigOf(checkout)
	if !untrusted {
		return Settings{Config: own}, err
	}
	return trunkSettings(p, own)
}

// AtCommit returns the settings that a worktree of the commit will have.
func AtCommit(p *project.Project, commit string, untrusted bool) (Settings, error) {
	own, err := ConfigAt(p, commit)
	if !untrusted {
		return Settings{Config: own}, err
	}
	return trunkSettings(p, own)
}

func lacksFiles(checkout project.Checkout) bool {
	return !checkout.Main && task.NeedsCheckout(checkout)
}

// ConfigAt is the own config that a checkout of the commit will have.
func ConfigAt(p *project.Project, commit string) (*config.Config, error) {
	c, err := trunk.ConfigAt(p.Repo(), commit, git.ShortID(commit))
	if err != nil {
		return nil, err
	}
	if c == nil {
		return p.ConfigOf(project.Checkout{})
	}
	return p.Complete(c)
}

// trunkSettings stand in for an untrusted worktree's own config, which is nil if it cannot be read.
func trunkSettings(p *project.Project, own *config.Config) (Settings, error) {
	s, err := untrustedSettings(p)
	if err != nil {
		return s, err
	}
	t, _, err := trunk.Read(s.home)
	if err != nil {
		return s, err
	}
	if s.Config, err = task.TrustedConfig(s.home, t); err != nil {
		return s, err
	}
	s.trunk, s.Summary.PassedOver = &t, differingKeys(own, s.Config)
	return s, nil
}

// untrustedSettings have no config yet.
func untrustedSettings(p *project.Project) (s Settings, err error) {
	s.Summary.Untrusted, s.home = true, p
	if p.Here.GitDir != p.CommonDir {
		// In a task, the branch's own discern.toml could name any branch as the trunk.
		if s.home, err = project.Open(p.CommonDir); err != nil {
			return s, err
		}
	}
	s.mainHooks, err = s.home.HooksDir()
	return s, err
}

// differingKeys compares what setup acts on. If a is nil, since it could not be read, the whole file differs.
func differingKeys(a, b *config.Config) (keys []string) {
	if a == nil {
		return []string{config.FileName}
	}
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
		{"worktree.env", !slices.Equal(a.Worktree.Env, b.Worktree.Env)},
		{"worktree.install", !reflect.DeepEqual(a.Worktree.Installs, b.Worktree.Installs)},
		{"worktree.resources", !reflect.DeepEqual(a.Worktree.Resources, b.Worktree.Resources)},
		{"worktree.setup.steps", !slices.Equal(a.Worktree.Steps, b.Worktree.Steps)},
		{"worktree.setup.ensure", !slices.Equal(a.Worktree.Ensure, b.Worktree.Ensure)},
		{"dev", !slices.Equal(a.Dev, b.Dev)},
	} {
		if setting.differs {
			keys = append(keys, setting.key)
		}
	}
	return keys
}

// IncludePatterns reads .worktreeinclude: from the main checkout at main, or for an untrusted worktree from the trunk.
func (s Settings) IncludePatterns(main string) (string, error) {
	if s.Trusted() {
		return files.ReadIfThere(filepath.Join(main, include.FileName))
	}
	if s.Summary.Quarantined {
		return "", nil
	}
	if s.trunk == nil {
		t, _, err := trunk.Read(s.home)
		if err != nil {
			return "", err
		}
		s.trunk = &t
	}
	return task.TrustedFile(s.home, *s.trunk, include.FileName)
}

// Git runs git in the worktree, without the hooks that an untrusted branch brings.
func (s Settings) Git(checkout project.Checkout) git.Client {
	client := git.Client{Dir: checkout.Path}
	if !s.Trusted() {
		client.Settings = []string{"core.hooksPath=" + s.mainHooks}
	}
	return client
}

// HooksForNewWorktree is, as with git, the hooks folder of the checkout that asks, and not one that
// the new commit brings. If either of the two is untrusted, it is the main checkout's.
func (s Settings) HooksForNewWorktree(p *project.Project) (string, error) {
	if !s.Trusted() {
		return s.mainHooks, nil
	}
	folder, err := p.HooksDir()
	if err != nil || !project.Within(p.Here.Path, folder) {
		return folder, err
	}
	if askerUntrusted, err := task.IsUntrusted(p, p.Here); err != nil || !askerUntrusted {
		return folder, err
	}
	asker, err := untrustedSettings(p)
	return asker.mainHooks, err
}

// Identity is the worktree's. An untrusted one takes no id from an env file that its branch has committed:
// with one, the branch could aim the trunk's commands at any database of the project.
func (s Settings) Identity(p *project.Project, checkout project.Checkout) (identity.Identity, error) {
	if s.Trusted() {
		return p.IdentityOf(checkout, s.Config)
	}
	client, limited := git.Client{Dir: checkout.Path}, *s.Config
	limited.Worktree.EnvFiles = nil
	for _, file := range s.Config.Worktree.EnvFiles {
		if ignored, _ := client.Ignores(file); ignored {
			limited.Worktree.EnvFiles = append(limited.Worktree.EnvFiles, file)
		}
	}
	return p.IdentityOf(checkout, &limited)
}

// Hints say what was passed over, if anything, and how to trust the task.
func (s Summary) Hints(id string) []result.Hint {
	if s.Quarantined {
		return []result.Hint{{
			ID: "trust-branch",
			Text: "This branch is a stranger's, so setup runs no command and copies no secret. " +
				"If the owner has read it and trusts it, set it up in full.",
			Command: cmdline.Worktree("setup", id, "--trust"),
		}}
	}
	if len(s.PassedOver) == 0 {
		return nil
	}
	return []result.Hint{{
		ID: "trust-branch",
		Text: "This branch is not trusted, so the trunk's settings were used in place of its " +
			strings.Join(s.PassedOver, ", ") + ". If the owner has read it and trusts it, set it up by its own.",
		Command: cmdline.Worktree("setup", id, "--trust"),
	}}
}
