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
	"git-discern/lib/project"
)

// task is one checkout, the main one included.
type task struct {
	project.Checkout
	line
	workingTree
	current bool

	filesystem filesystem
	operation  operation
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

// operation is a git command that stopped halfway and waits for the user.
type operation struct {
	Kind string `json:"kind"`
	// Branch is the branch being rebased or bisected, while HEAD is detached.
	Branch string `json:"branch,omitempty"`
}

// inspect reads what the files alone can tell.
func (t *task) inspect(p *project.Project) {
	t.filesystem = lookAt(t.Path)
	t.operation = operationIn(t.GitDir)
	if t.config = p.Config; !t.current {
		if t.config, t.settingsErr = p.ConfigOf(t.Checkout); t.settingsErr != nil {
			return
		}
	}
	if t.identity, t.settingsErr = p.IdentityOf(t.Checkout, t.config); t.settingsErr == nil && t.Path != "" {
		t.env, t.settingsErr = envfile.Read(t.Path, t.config.Worktree.EnvFiles)
	}
}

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

// operationIn looks for the files that git's own prompt script looks for.
func operationIn(gitDir string) operation {
	for _, sign := range []struct{ file, kind, branchFile string }{
		{"rebase-merge", "rebase", "rebase-merge/head-name"},
		{"rebase-apply/applying", "am", ""},
		{"rebase-apply", "rebase", "rebase-apply/head-name"},
		{"MERGE_HEAD", "merge", ""},
		{"CHERRY_PICK_HEAD", "cherry-pick", ""},
		{"REVERT_HEAD", "revert", ""},
		{"BISECT_LOG", "bisect", "BISECT_START"},
	} {
		if _, err := os.Lstat(filepath.Join(gitDir, sign.file)); err != nil {
			continue
		}
		found := operation{Kind: sign.kind}
		if name, err := os.ReadFile(filepath.Join(gitDir, sign.branchFile)); err == nil && !strings.HasPrefix(string(name), "detached HEAD") {
			found.Branch = git.ShortName(strings.TrimSpace(string(name)))
		}
		return found
	}
	return operation{}
}

var errUnlinked = errors.New("its .git does not lead back to this repository")

// readOwnWorkingTree makes sure that git's answer is about this checkout, and
// not about a repository around it or one that has taken its place.
func (t *task) readOwnWorkingTree(settings []string) workingTree {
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

func (t *task) readable() bool { return t.statusErr == nil }

func (t *task) dirty() bool { return len(t.changes) > 0 }

func (t *task) conflicts() (n int) {
	for _, change := range t.changes {
		if change.Conflicted {
			n++
		}
	}
	return n
}

func (t *task) lastActivity() time.Time {
	if t.editedAt.After(t.headMovedAt) {
		return t.editedAt
	}
	return t.headMovedAt
}

func (t *task) uncommittedPaths() (paths []string) {
	for _, change := range t.changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// changedPaths are the task's own changes, committed or not.
func (t *task) changedPaths() []string {
	paths := append(t.uncommittedPaths(), t.files.changed...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (t *task) newPaths() []string {
	paths := slices.Clone(t.files.added)
	for _, change := range t.changes {
		if change.New {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// recordedPort is the port in the env files, which is the one that programs use.
func (t *task) recordedPort() (int, bool) {
	port, err := strconv.Atoi(strings.TrimSpace(t.env[identity.PortVariable].Value))
	return port, err == nil && port > 0
}

func (t *task) port() int {
	if port, ok := t.recordedPort(); ok {
		return port
	}
	return t.identity.Port()
}

// name is how sentences refer to the task. An id has lost every letter that is
// not ASCII, so for such a task the folder's name says more.
func (t *task) name() string {
	switch folder := filepath.Base(t.Path); {
	case t.Main:
		return cmp.Or(t.Branch, "main checkout")
	case t.identity.ID == "" || strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII }):
		return folder
	}
	return t.identity.ID
}

// branchOrID is how the JSON refers to the task.
func (t *task) branchOrID() string {
	return cmp.Or(t.Branch, t.operation.Branch, t.identity.ID, t.Name())
}
