package checkout

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

const nodeModules = "node_modules"

// Borrowed is a folder of installed packages through which this checkout's jobs would run another checkout's code.
type Borrowed struct {
	Folder string
	// Source is the other checkout's code.
	Source string
	// Above is set if the folder is not this checkout's, but one that Node finds on its way up from here.
	Above bool
}

// FindBorrowed looks at each virtualenv and node_modules that the checkout ignores. It returns nil if all are its own.
func (s *State) FindBorrowed() (*Borrowed, error) {
	// Unlike git status, this compares no tracked file with the index.
	output, err := s.Git.Read("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	root := s.Here.Path
	for _, path := range git.Records(output) {
		folder := filepath.Join(root, path)
		sources := project.VirtualenvSources(folder)
		if filepath.Base(folder) == nodeModules {
			sources = linkedSources(folder, packageNames(folder))
		}
		if source, found := s.foreignAmong(sources); found {
			return &Borrowed{Folder: folder, Source: source}, nil
		}
	}
	return s.borrowedFromAbove(), nil
}

// borrowedFromAbove is for a worktree inside another checkout, whose packages Node takes where this one lacks them.
func (s *State) borrowedFromAbove() *Borrowed {
	root := s.Here.Path
	if _, err := os.Stat(filepath.Join(root, "package.json")); err != nil {
		return nil
	}
	for above := filepath.Dir(root); above != filepath.Dir(above); above = filepath.Dir(above) {
		folder := filepath.Join(above, nodeModules)
		lacked := slices.DeleteFunc(packageNames(folder), func(name string) bool {
			_, err := os.Stat(filepath.Join(root, nodeModules, name))
			return err == nil
		})
		if source, found := s.foreignAmong(linkedSources(folder, lacked)); found {
			return &Borrowed{Folder: folder, Source: source, Above: true}
		}
	}
	return nil
}

func (s *State) foreignAmong(paths []string) (path string, found bool) {
	for _, path := range paths {
		if s.IsForeign(s.Here.Path, path) {
			return path, true
		}
	}
	return "", false
}

func packageNames(modules string) []string {
	plain, _ := fs.Glob(os.DirFS(modules), "[^@.]*")
	scoped, _ := fs.Glob(os.DirFS(modules), "@*/*")
	return append(plain, scoped...)
}

// linkedSources lists where those packages lie that are links to source code, as a workspace's are.
// What was downloaded stays inside some node_modules, and is the same in any checkout.
func linkedSources(modules string, names []string) (paths []string) {
	for _, name := range names {
		path, err := filepath.EvalSymlinks(filepath.Join(modules, name))
		if err == nil && !strings.Contains(path, "/"+nodeModules+"/") {
			paths = append(paths, path)
		}
	}
	return paths
}
