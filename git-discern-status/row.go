package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// row is one checkout, the main one included.
type row struct {
	project.Checkout
	line
	workingTree
	current bool
	// touches lists, by file, the commits that changed it, and the checkout's path for
	// an uncommitted change. It is set only for a task that shares commits with another.
	touches map[string][]string

	metadata    task.Metadata
	metadataErr error
	// setup is nil where there is nothing to set up.
	setup *task.Setup
	// resources are the handles that the ledger shows as created, by name.
	resources map[string]string
	// busyWith names the command that is at work on a worktree that is not ready.
	busyWith string

	logged logbook.Activity
	// operation is the run of the gate that is under way.
	operation *operation.Record
	proof     proof.Inspection
	queued    *landing.Entry
	authority *landing.Authority
	// kept says why the worktree is still there, if its submission has landed.
	kept  result.Hint
	trial *trialMerge

	filesystem filesystem
	stopped    project.Stopped
	// headMovedAt is the time of the reflog's last entry.
	headMovedAt time.Time

	config   *config.Config
	env      map[string]envfile.Definition
	identity identity.Identity
	// settingsErr says why the identity is unknown.
	settingsErr error
}

type workingTree struct {
	changes []git.Change
	// editedAt is the time of the newest uncommitted file.
	editedAt  time.Time
	statusErr error
}

type filesystem struct {
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
}

const (
	isDirectory = "directory"
	isMissing   = "missing"
)

// inspect reads what the files alone can tell.
func (t *row) inspect(p *project.Project) {
	t.filesystem = lookAt(t.Path)
	t.stopped = t.Stopped()
	t.metadata, t.metadataErr = task.ReadMetadata(t.Checkout)
	if t.config = p.Config; !t.current {
		if t.config, t.settingsErr = p.ConfigOf(t.Checkout); t.settingsErr != nil {
			return
		}
	}
	if t.identity, t.settingsErr = p.IdentityOf(t.Checkout, t.config); t.settingsErr == nil && t.Path != "" {
		t.env, t.settingsErr = envfile.Read(t.Path, t.config.Worktree.EnvFiles)
	}
	if !t.Main && t.settingsErr == nil && t.filesystem.State == isDirectory {
		t.setup = task.SetupOf(t.Checkout, t.identity.ID, t.config, t.metadata)
	}
	if busy := task.BusyLock(p, t.Name()); t.needsSetup() && lock.Held(busy) {
		t.busyWith = lock.Holder(busy)
	}
}

func (t *row) needsSetup() bool { return t.setup != nil && t.setup.Repair != nil && t.busyWith == "" }

func lookAt(path string) filesystem {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return filesystem{State: "unreadable", Reason: "git has no record of where the main checkout is"}
	case errors.Is(err, fs.ErrNotExist):
		return filesystem{State: isMissing}
	case err != nil:
		return filesystem{State: "unreadable", Reason: err.Error()}
	case !info.IsDir():
		return filesystem{State: "other", Reason: "its path is not a folder"}
	}
	return filesystem{State: isDirectory}
}

var errUnlinked = errors.New("its .git does not lead back to this repository")

// readOwnWorkingTree makes sure that git's answer is about this checkout, and
// not about a repository around it or one that has taken its place.
func (t *row) readOwnWorkingTree(settings []string) workingTree {
	if t.filesystem.State != isDirectory {
		return workingTree{statusErr: errors.New(cmp.Or(t.filesystem.Reason, "its folder is missing"))}
	}
	if _, err := os.Lstat(filepath.Join(t.Path, ".git")); errors.Is(err, fs.ErrNotExist) {
		return workingTree{statusErr: errUnlinked}
	}
	changes, err := git.Client{Dir: t.Path, Settings: settings}.Changes()
	if err == nil && !t.Linked() {
		return workingTree{statusErr: errUnlinked}
	}
	return newWorkingTree(t.Path, changes, err)
}

func newWorkingTree(root string, changes []git.Change, err error) workingTree {
	tree := workingTree{changes: changes, statusErr: err}
	for _, change := range changes {
		if info, err := os.Lstat(filepath.Join(root, change.Path)); err == nil && info.ModTime().After(tree.editedAt) {
			tree.editedAt = info.ModTime()
		}
	}
	return tree
}

func (t *row) readable() bool { return t.statusErr == nil }

func (t *row) dirty() bool { return len(t.changes) > 0 }

func (t *row) conflicts() (n int) {
	for _, change := range t.changes {
		if change.Conflicted {
			n++
		}
	}
	return n
}

func (t *row) lastActivity() time.Time {
	return slices.MaxFunc([]time.Time{t.editedAt, t.headMovedAt, t.logged.At}, time.Time.Compare)
}

// changedPaths are the task's own changes, committed or not.
func (t *row) changedPaths() []string {
	paths := append(git.Paths(t.changes), t.files.Changed...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (t *row) newPaths() []string {
	paths := slices.Clone(t.files.Added)
	for _, change := range t.changes {
		if change.New {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// recordedPort is the port in the env files, which is the one that programs use.
func (t *row) recordedPort() (int, bool) {
	port, err := strconv.Atoi(strings.TrimSpace(t.env[identity.PortVariable].Value))
	return port, err == nil && port > 0
}

func (t *row) port() int {
	if port, ok := t.recordedPort(); ok {
		return port
	}
	return t.identity.Port()
}

// name is how sentences refer to the task. An id has lost every letter that is
// not ASCII, so for such a task the folder's name says more.
func (t *row) name() string {
	switch folder := filepath.Base(t.Path); {
	case t.Main:
		return cmp.Or(t.Branch, "main checkout")
	case t.identity.ID == "" || strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII }):
		return folder
	}
	return t.identity.ID
}

// label is how the table refers to the task.
func (t *row) label() string { return cmp.Or(t.metadata.Title, t.name()) }

// branchOrID is how the JSON refers to the task.
func (t *row) branchOrID() string {
	return cmp.Or(t.Branch, t.stopped.Branch, t.identity.ID, t.Name())
}
