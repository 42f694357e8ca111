// Package project finds the repository once, and answers what every verb must
// agree on: its checkouts, its config, its trunk and each checkout's identity.
package project

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Project is a repository as seen from one of its checkouts.
type Project struct {
	// Here is that checkout, without the lock and prune facts of git's list.
	// Its Path is empty in a bare repository where no worktree holds the trunk.
	Here      Checkout
	CommonDir string
	Shallow   bool
	// Config has the environment's overrides applied, and the slug filled in.
	Config *config.Config
	// Git runs in Here.
	Git git.Client

	// originDefault is the branch that origin/HEAD names.
	originDefault string
	sections      func() configSections
	remotes       func() (Remotes, error)
	detectedTrunk func() (detection, error)
	mainCheckout  func() (*Checkout, error)
	// addressed is true if Here was named by a path, and need not be the caller's own.
	addressed bool
	// scanned holds the answers of worktreesIn.
	scanned sync.Map
}

// Open finds the project from a path, or with "" from where the process stands.
func Open(path string) (*Project, error) {
	found, err := find(path)
	if err != nil {
		return nil, err
	}
	p := &Project{
		CommonDir: found.commonDir, Shallow: found.shallow, originDefault: found.originDefault, addressed: path != "",
	}
	p.sections, p.remotes = sync.OnceValue(p.readSections), sync.OnceValues(p.readRemotes)
	p.detectedTrunk, p.mainCheckout = sync.OnceValues(p.detectTrunk), sync.OnceValues(p.findMain)
	p.standIn(Checkout{
		Worktree: git.Worktree{Path: found.root, Head: found.head, Branch: found.branch},
		GitDir:   found.gitDir,
		Main:     found.gitDir == found.commonDir && found.root != "",
	})
	if found.head == "" {
		// Before the first commit, rev-parse cannot name the branch.
		ref, _ := p.Git.Read("symbolic-ref", "--quiet", "HEAD")
		p.Here.Branch = git.ShortName(strings.TrimSpace(ref))
	}
	if found.root == "" {
		if err := p.standInNearestCheckout(); err != nil {
			return nil, err
		}
	}
	if p.Config, err = p.ConfigOf(p.Here); err != nil {
		return nil, err
	}
	if !p.Here.Main && p.mayHoldBareTrunk() {
		checkouts, err := p.Checkouts()
		if err != nil {
			return nil, err
		}
		p.Here.Main = len(checkouts) > 0 && checkouts[0].Main && checkouts[0].GitDir == p.Here.GitDir
	}
	return p, nil
}

func find(path string) (location, error) {
	if path == "" {
		return locateCaller()
	}
	if info, err := os.Stat(path); err != nil {
		return location{}, result.Errorf(result.NoRepository, "%s: %v", path, errors.Unwrap(err)).
			Hint("Give a path inside a checkout.", "git worktree list")
	} else if !info.IsDir() {
		path = filepath.Dir(path)
	}
	return locate(git.Client{Dir: path})
}

func (p *Project) standIn(checkout Checkout) {
	p.Here = checkout
	p.Git = git.Client{Dir: cmp.Or(checkout.Path, checkout.GitDir), GitDir: checkout.GitDir, WorkTree: checkout.Path}
}

// standInNearestCheckout moves from a git directory to the checkout that it
// belongs to, and from a bare repository to the main checkout.
func (p *Project) standInNearestCheckout() error {
	checkouts, err := p.Checkouts()
	if err != nil {
		return err
	}
	p.Here.Main = p.Here.GitDir == p.CommonDir
	for _, checkout := range checkouts {
		if (checkout.GitDir == p.Here.GitDir || checkout.Main && p.Here.Main) && checkout.Linked() {
			p.standIn(checkout)
			return p.requireWorkTree(checkout)
		}
	}
	p.Here.Bare = true
	return nil
}

// requireWorkTree refuses a worktree that git takes for a bare repository. With
// extensions.worktreeConfig, a core.bare in the shared config holds for every worktree.
func (p *Project) requireWorkTree(checkout Checkout) error {
	if !strings.Contains(strings.ToLower(p.sections().content), "worktreeconfig") {
		return nil
	}
	bare, err := git.Line(git.Client{Dir: checkout.Path}.Read("rev-parse", "--is-bare-repository"))
	if err != nil || bare != "true" {
		return err
	}
	setting := func(words ...string) string {
		return text.Command(append([]string{"git", "-C", p.CommonDir, "config"}, words...)...)
	}
	const problem = "git refuses to work in %s: with extensions.worktreeConfig, " +
		"the shared core.bare holds in every worktree"
	return result.Errorf(result.PreconditionFailed, problem, checkout.Path).
		Hint("Move the setting to the bare repository's own config.",
			setting("--worktree", "core.bare", "true")+" && "+setting("--local", "--unset", "core.bare"))
}

// mayHoldBareTrunk spares nearly every linked worktree the git call that tells
// whether it is the main checkout of a bare layout.
func (p *Project) mayHoldBareTrunk() bool {
	if trunk := cmp.Or(p.Config.Repository.Trunk, p.obviousTrunk()); trunk != "" {
		return p.Here.Holds(trunk)
	}
	_, noIndex := os.Stat(filepath.Join(p.CommonDir, "index"))
	return noIndex != nil || slices.ContainsFunc(usualTrunks, p.Here.Holds)
}

// StateDir holds the records that all checkouts share.
func (p *Project) StateDir() string { return filepath.Join(p.CommonDir, stateFolder) }

// LockPath is the file of a lock that all checkouts share.
func (p *Project) LockPath(name string) string { return filepath.Join(p.StateDir(), "locks", name) }

// ConfigOf reads a checkout's own discern.toml, or failing that the main checkout's.
func (p *Project) ConfigOf(checkout Checkout) (c *config.Config, err error) {
	if checkout.Path != "" {
		c, err = config.Load(checkout.Path)
	}
	if c == nil && err == nil && !checkout.Main {
		var main *Checkout
		if main, err = p.Main(); main != nil {
			c, err = config.Load(main.Path)
		}
	}
	if err != nil {
		return nil, err
	}
	return p.Complete(c)
}

// Complete gives a config the default slug and the environment's overrides. Nil
// stands for no file.
func (p *Project) Complete(c *config.Config) (*config.Config, error) {
	if c == nil {
		c = config.Default()
	}
	c.Project.Slug = cmp.Or(c.Project.Slug, defaultSlug(p.CommonDir))
	return c, override(c)
}

func override(c *config.Config) error {
	const (
		slugRule   = "a slug has only lower-case letters, digits and dashes, and no dash first"
		branchRule = "git does not allow that in a branch name"
	)
	for _, setting := range []struct {
		variable   string
		into       *string
		valid      func(string) bool
		rule       string
		mayBeEmpty bool
	}{
		{"DISCERN_PROJECT_SLUG", &c.Project.Slug, config.ValidSlug, slugRule, false},
		{"DISCERN_TRUNK", &c.Repository.Trunk, config.ValidInBranch, branchRule, false},
		{"DISCERN_WORKTREE_BRANCH_PREFIX", &c.Repository.BranchPrefix, config.ValidInBranch, branchRule, true},
	} {
		value, set := os.LookupEnv(setting.variable)
		if !set || value == "" && !setting.mayBeEmpty {
			continue
		}
		if !setting.valid(value) {
			return result.Errorf(result.InvalidValue, "%s cannot be %q: %s", setting.variable, value, setting.rule).
				Hint("Give it another value, or do without it.", "unset "+setting.variable)
		}
		*setting.into = value
	}
	return nil
}

// HooksDir is where git looks for the hooks of Here.
func (p *Project) HooksDir() (string, error) {
	return git.Line(p.Git.Read("rev-parse", "--path-format=absolute", "--git-path", "hooks"))
}
