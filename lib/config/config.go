// Package config reads discern.toml.
package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"git-discern/lib/identity"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// FileName is the config's name at the root of a checkout.
const FileName = "discern.toml"

const maxFileSize = 1 << 20

// Config is a discern.toml with the fixed defaults filled in. The slug and the
// trunk depend on the repository, and stay empty here when the file omits them.
type Config struct {
	// Path is empty when there is no file.
	Path string

	Project       Project
	Repository    Repository
	Map           Map
	Worktree      Worktree
	TrunkDistance TrunkDistance
	Gate          Gate
	Acceptance    Acceptance
	Jobs          []Job
	Scopes        []Scope
	Standards     []Standard
	Checkpoints   []Checkpoint
	Generators    []Generator
	Dev           []Server
	Agents        []Agent
	Meta          Meta
	Setup         Setup
	// WorktreesOff is true for [features].worktrees = false: setup neither proves nor advises them.
	WorktreesOff bool
	// AgentNames is [project].agents: the coding agents whose settings refresh keeps current.
	// A slice in Project would keep that type from being compared with ==.
	AgentNames []string
	// Dependencies are by selector, such as "jobs.test".
	Dependencies map[string]Dependencies

	// Unknown lists keys that are probably mistakes, such as typos.
	Unknown []Issue
	// Ignored lists the dotted names of valid keys that have no effect here.
	Ignored []string
	// Unenforced lists what the gate would check less for ignoring: typos among
	// the checks, and declarations that are incomplete or contradict themselves.
	Unenforced []Issue
}

// Logs reports whether runs go into the logbook. Without a file they do not.
func (c *Config) Logs() bool { return c.Path != "" && c.Project.RecordLogbook }

// Project is [project].
type Project struct {
	Name          string
	Slug          string
	RecordLogbook bool
}

// The values of [repository].landing.
const (
	LandLocal       = "local"
	LandPullRequest = "pull-request"
)

// Repository is [repository].
type Repository struct {
	Trunk        string
	BranchPrefix string
	Landing      string
	Ensure       []string
	// ProofNotesMode is NotesLocal or NotesFetch.
	ProofNotesMode string
}

// The values of repository.proof_notes_mode.
const (
	NotesLocal = "local"
	NotesFetch = "fetch"
)

// Map is [map]. Dir ends in a slash.
type Map struct{ Dir string }

// Worktree is [worktree] with its sub-tables.
type Worktree struct {
	Root       string
	InheritEnv []string
	EnvFiles   []string
	ExportPort bool
	Caches     []string
	Steps      []string
	Ensure     []string
	Resources  []Resource
	Installs   []Install
	// InstallStoreMB is nil for the default.
	InstallStoreMB *int
	// Env has its tokens unreplaced, and is in the file's order.
	Env []identity.Variable
}

// ResourceNames lists the declared resources in the file's order.
func (w Worktree) ResourceNames() (names []string) {
	for _, resource := range w.Resources {
		names = append(names, resource.Name)
	}
	return names
}

// Resource is one [worktree.resources.NAME].
type Resource struct {
	Name                    string
	Create, Destroy, Ensure string
	Required, Prunable      bool
	Retries                 int
}

// Managed reports whether the resource is more than a name.
func (r Resource) Managed() bool { return r.Create != "" || r.Destroy != "" }

// TrunkDistance is [checkout.trunk_distance], in commits behind the remote trunk.
type TrunkDistance struct {
	WarnBehind *int `json:"warn_behind,omitempty"`
	FailBehind *int `json:"fail_behind,omitempty"`
}

// Meta is [meta], which setup and refresh write.
type Meta struct {
	// Unfinished is true only if bootstrapped is false: a hand-written file is a finished setup.
	Unfinished bool
	// Bootstrapped is true only if the file says so.
	Bootstrapped   bool
	Unproven       bool
	ManagedVersion string
}

// Setup is [setup].
type Setup struct{ NotApplicable []string }

// Default is the config of a repository that has no file.
func Default() *Config {
	return &Config{
		Project:    Project{RecordLogbook: true},
		Repository: Repository{BranchPrefix: "agent/", Landing: LandLocal, ProofNotesMode: NotesLocal},
		Map:        Map{Dir: "discern/map/"},
		Worktree:   Worktree{EnvFiles: []string{".env", ".env.local"}},
		Gate:       Gate{Timeout: 600, FailFast: true, ConcurrentTestRuns: 1},

		Dependencies: map[string]Dependencies{},
	}
}

// Load reads the file at the root of a checkout. It returns nil if there is none.
func Load(root string) (*Config, error) {
	path := filepath.Join(root, FileName)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && !info.Mode().IsRegular():
		return nil, nil
	case err == nil && info.Size() > maxFileSize:
		return nil, tooLarge(path)
	}
	content, readErr := os.ReadFile(path)
	if err := cmp.Or(err, readErr); err != nil {
		return nil, result.Errorf(result.ReadFailed, "%w", err).
			Hint("Make the file readable. See whose it is.", text.Command("ls", "-l", path))
	}
	return Parse(path, string(content))
}

func tooLarge(file string) error {
	return result.Errorf(result.InvalidConfig, "%s is over the limit of 1 MiB", file).
		Hint("Move long commands into scripts, and call those.", "")
}
