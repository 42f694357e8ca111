package main

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// inventory is what a worktree holds besides its commits.
type inventory struct {
	changes []git.Change
	// edited are the changes' own files, which are saved as well: a commit keeps neither their modes nor their unfiltered bytes.
	edited []string
	// ignored is saved, less the caches inside it, and caches are deleted.
	ignored, caches []string
	rules           cacheRules
	// hidden is what git's status does not show, though it is no cache. It is saved as it is.
	hidden []string
	// submodules have work that exists nowhere else.
	submodules []string
	// keepsModules is set if the populated submodules, at any depth, must be saved, with their git directories.
	populated    []string
	keepsModules bool
	// nested are other repositories and worktrees below this one.
	nested []string
	// unreadable is git's complaint. Then everything counts as hidden.
	unreadable error
}

func takeInventory(checkout project.Checkout, caches []string) (v inventory) {
	v.rules.declared = caches
	if !exists(checkout.Path) {
		// The index outlasts the folder, and may hold staged work.
		if !task.NeedsCheckout(checkout) {
			staged, err := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}.Read("diff-index", "--cached", "-z", "--name-only", "--no-renames", "HEAD", "--")
			for _, path := range git.Records(staged) {
				v.changes = append(v.changes, git.Change{Path: path})
			}
			v.unreadable = err
		}
		v.findUniqueCommits(checkout)
		return v
	}
	switch {
	case !checkout.Linked():
		v.unreadable = errors.New("its .git does not lead back to this repository")
	case checkout.Head == "":
		v.unreadable = errors.New("its HEAD names no commit")
	default:
		v.unreadable = v.read(checkout.Path)
	}
	v.findUniqueCommits(checkout)
	v.walk(checkout.Path)
	if v.unreadable != nil {
		entries, _ := os.ReadDir(checkout.Path)
		v.changes, v.edited, v.ignored, v.caches, v.hidden, v.keepsModules = nil, nil, nil, nil, nil, true
		for _, entry := range entries {
			if entry.Name() != ".git" {
				v.hidden = append(v.hidden, entry.Name())
			}
		}
	}
	return v
}

// read asks git about the checkout at root.
func (v *inventory) read(root string) (err error) {
	client := git.Client{Dir: root}
	if v.changes, err = client.Changes(); err != nil {
		return err
	}
	if err := v.findEdited(client); err != nil {
		return err
	}
	index, err := client.Index()
	if err != nil {
		return err
	}
	blobs := map[string]string{}
	for entry := range index.Entries() {
		v.rules.noteSource(entry.Path)
		switch {
		case entry.Mode == git.Gitlink:
			if err := v.readSubmodule(root, entry.Path); err != nil {
				return err
			}
		case (entry.SkipsWorktree() || entry.AssumedUnchanged()) && exists(filepath.Join(root, entry.Path)):
			// Git does not look for edits to such a file.
			v.hidden = append(v.hidden, entry.Path)
		default:
			blobs[entry.Path] = entry.ID
		}
	}
	return cmp.Or(v.findIgnored(client), v.findFiltered(client, blobs))
}

func (v *inventory) findIgnored(client git.Client) error {
	for _, change := range v.changes {
		v.rules.noteSource(change.Path)
	}
	ignored, err := client.Ignored()
	for _, path := range ignored {
		if v.rules.isCache(client.Dir, path) {
			v.caches = append(v.caches, path)
		} else {
			v.ignored = append(v.ignored, path)
		}
	}
	return err
}

func (v *inventory) findEdited(client git.Client) error {
	if len(v.changes) == 0 {
		return nil
	}
	// A new folder is saved in one piece, however many files it has.
	untracked, err := client.Read("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	for _, path := range append(git.Paths(v.changes), git.Records(untracked)...) {
		if exists(filepath.Join(client.Dir, path)) {
			v.edited = append(v.edited, filepath.Clean(path))
		}
	}
	return err
}

// findFiltered finds the files of which a clean filter keeps something from git,
// such as a notebook's outputs. LFS is known to lose nothing.
func (v *inventory) findFiltered(client git.Client, blobs map[string]string) error {
	attributes, err := client.ReadFrom(git.Terminated(slices.Sorted(maps.Keys(blobs))), "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return err
	}
	var filtered []string
	for answer := range slices.Chunk(git.Records(attributes), 3) {
		if path, filter := answer[0], answer[2]; filter != "unspecified" && filter != "unset" && filter != "lfs" {
			if info, err := os.Lstat(filepath.Join(client.Dir, path)); err == nil && info.Mode().IsRegular() {
				filtered = append(filtered, path)
			}
		}
	}
	for paths := range slices.Chunk(filtered, 200) {
		ids, err := client.Read(append([]string{"hash-object", "--no-filters", "--"}, paths...)...)
		if err != nil {
			return err
		}
		for i, id := range strings.Fields(ids) {
			if id != blobs[paths[i]] {
				v.hidden = append(v.hidden, paths[i])
			}
		}
	}
	return nil
}

// walk finds what git does not: repositories in ignored folders, and folders that cannot be read.
func (v *inventory) walk(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(root, path)
		switch folder := filepath.Dir(relative); {
		case err != nil:
			v.hidden = append(v.hidden, relative)
		case entry.Name() != ".git":
		case entry.IsDir():
			v.nested = append(v.nested, folder)
			return fs.SkipDir
		case folder != "." && !slices.Contains(v.populated, folder) && isGitLink(path):
			v.nested = append(v.nested, folder)
		}
		return nil
	})
}

// isGitLink tells a worktree's .git from the empty ones that some package managers leave as markers.
func isGitLink(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.IsDir() || info.Size() > 0
}

// toSave lists the paths that move to the recovery folder. None is inside another.
func (v *inventory) toSave() []string {
	paths := slices.Concat(v.edited, v.ignored, v.hidden)
	if v.keepsModules {
		paths = append(paths, v.populated...)
	}
	slices.Sort(paths)
	all := setOf(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return isBelow(filepath.Dir(path), all) })
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// isBelow reports whether name, or a folder above it, is in the set.
func isBelow(name string, set map[string]bool) bool {
	for ; name != "."; name = filepath.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}
