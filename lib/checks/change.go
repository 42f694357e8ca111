package checks

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/trunk"
)

// File is a path that a change touches.
type File struct {
	Path string
	// Kind is one of config's kinds.
	Kind string

	// content identifies what the path holds after the change.
	content   string
	untracked bool
}

func (f File) matches(patterns []string) bool { return scope.MatchAny(patterns, f.Path) }

// Paths are those of the files.
func Paths(files []File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// Source says where a change is.
type Source struct {
	Repo git.Client
	// GitDir is any git directory of the repository.
	GitDir string
	// Own is what Head has changed. Without a fork the change is unknown, and its Files are all that there are.
	Own  trunk.Change
	Head string
	// Commits are the revisions, as rev-list takes them, that select the task's own commits.
	Commits []string
	// Uncommitted is the work on top of Head, in the checkout at Root.
	Uncommitted []git.Change
	Root        string
}

// Change is a task's work as checkpoints see it. Its functions ask git once, when first called.
type Change struct {
	// Files are sorted by path.
	Files []File
	// Edits are by path. An unknown change has none.
	Edits func() (map[string]Edit, error)
	// Commits are the ids of the task's own commits, newest first.
	Commits func() ([]string, error)

	fork string
	// pathsAtFork has the files, and each folder with a slash at its end.
	pathsAtFork func() (map[string]bool, error)
}

// NewChange runs nothing.
func NewChange(s Source) *Change {
	c := &Change{Files: s.files()}
	if len(s.Own.Forks) > 0 {
		c.fork = s.Own.Forks[0]
	}
	c.Edits = sync.OnceValues(func() (map[string]Edit, error) { return s.edits(c.fork, c.Files) })
	c.Commits = sync.OnceValues(func() ([]string, error) { return s.Repo.Commits(s.Commits...) })
	c.pathsAtFork = sync.OnceValues(func() (map[string]bool, error) { return s.pathsAt(c.fork) })
	return c
}

// find returns the zero File for a path that the change does not touch.
func (c *Change) find(path string) File {
	byPath := func(f File, path string) int { return strings.Compare(f.Path, path) }
	if i, found := slices.BinarySearchFunc(c.Files, path, byPath); found {
		return c.Files[i]
	}
	return File{}
}

func (s Source) files() []File {
	byPath := map[string]File{}
	for _, changed := range s.Own.Files {
		byPath[changed.Path] = File{
			Path: changed.Path, Kind: kindOf(changed.Old.Mode != git.Absent, changed.New.Mode != git.Absent),
			content: changed.New.Mode + " " + changed.New.ID,
		}
	}
	for _, edit := range s.Uncommitted {
		existed := !edit.New
		if committed, isChanged := byPath[edit.Path]; isChanged {
			existed = committed.Kind != config.KindAdded
		}
		_, err := os.Lstat(filepath.Join(s.Root, edit.Path))
		byPath[edit.Path] = File{
			Path: edit.Path, Kind: kindOf(existed, err == nil), content: "uncommitted", untracked: edit.Untracked,
		}
		if !existed && err != nil {
			delete(byPath, edit.Path)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

func kindOf(existed, exists bool) string {
	switch {
	case !existed:
		return config.KindAdded
	case !exists:
		return config.KindDeleted
	}
	return config.KindModified
}

func (s Source) edits(fork string, files []File) (map[string]Edit, error) {
	switch {
	case fork == "":
		return nil, nil
	case len(s.Uncommitted) == 0:
		return editsBetween(s.Repo, s.GitDir, fork, s.Head)
	}
	edits, err := readPatch(s.Repo, "diff-index", fork)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		path := filepath.Join(s.Root, file.Path)
		if info, err := os.Lstat(path); !file.untracked || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if edits[file.Path], err = newFileEdit(path); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

func (s Source) pathsAt(commit string) (map[string]bool, error) {
	output, err := s.Repo.Read("ls-tree", "-r", "-z", "--full-tree", "--name-only", commit)
	paths := map[string]bool{"./": true}
	for _, file := range git.Records(output) {
		paths[file] = true
		for folder := path.Dir(file); !paths[folder+"/"]; folder = path.Dir(folder) {
			paths[folder+"/"] = true
		}
	}
	return paths, err
}
