// Package inventory finds what a worktree holds besides its commits, and decides which of that a removal saves.
// It deletes what is known to be no loss.
package inventory

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/gitcrypt"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Inventory is what a worktree held at one moment. Its paths are relative to the worktree.
type Inventory struct {
	Changes []git.Change
	// Edited are the changes' own files. They are saved as well as committed, since a commit
	// keeps neither their modes nor their unfiltered bytes.
	Edited []string
	// Caches are deleted, even from inside a folder that is saved.
	Caches []string
	// Unpushed are the submodules with work that exists nowhere else.
	Unpushed []string
	// KeepsModules is set if the Populated submodules, at any depth, must be saved, with their git directories.
	Populated    []string
	KeepsModules bool
	// Nested are other repositories and worktrees below this one.
	Nested []string
	Barriers
	// Unreadable is git's complaint. Then everything is saved.
	Unreadable error

	ignored []string
	// hidden is what git's status does not show, though it is no cache. It is saved as it is.
	hidden []string
	// tracked has each tracked file as it was before git looked at it, so that a later edit shows.
	tracked map[string]fs.FileInfo
	rules   cacheRules
}

func newInventory(declaredCaches []string) *Inventory {
	return &Inventory{tracked: map[string]fs.FileInfo{}, rules: newCacheRules(declaredCaches)}
}

// A file system monitor may not have heard of the last edit yet.
var withoutMonitor = []string{"core.fsmonitor=false"}

// Take looks at the checkout's Path, which need not be the one that git has on record.
func Take(checkout project.Checkout, declaredCaches []string) *Inventory {
	v := newInventory(declaredCaches)
	root := checkout.Path
	switch {
	case !files.Exists(root):
		v.Unreadable = v.readIndexAlone(checkout)
		v.findUniqueCommits(checkout)
		return v
	case !files.Exists(filepath.Join(root, ".git")):
		v.Unreadable = errors.New("its .git is missing")
	case checkout.Head == "":
		v.Unreadable = errors.New("its HEAD names no commit")
	default:
		v.Unreadable = v.read(git.Client{Dir: root, GitDir: checkout.GitDir, WorkTree: root, Settings: withoutMonitor})
	}
	v.findUniqueCommits(checkout)
	v.walk(root)
	if v.Unreadable != nil {
		v.keepEverything(root)
	}
	return v
}

// readIndexAlone is for a worktree whose folder is gone. Its index may still hold staged work.
func (v *Inventory) readIndexAlone(checkout project.Checkout) error {
	if task.NeedsCheckout(checkout) {
		return nil
	}
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	staged, err := client.Read("diff-index", "--cached", "-z", "--name-only", "--no-renames", "HEAD", "--")
	for _, path := range git.Records(staged) {
		v.Changes = append(v.Changes, git.Change{Path: path})
	}
	return err
}

func (v *Inventory) keepEverything(root string) {
	v.Changes, v.Edited, v.ignored, v.Caches, v.hidden, v.tracked = nil, nil, nil, nil, nil, nil
	v.KeepsModules = true
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			v.hidden = append(v.hidden, entry.Name())
		}
	}
}

// read asks git about the checkout in which the client runs.
func (v *Inventory) read(client git.Client) error {
	blobs, submodules, err := v.readIndex(client)
	if err != nil {
		return err
	}
	if v.Changes, err = client.Changes(); err != nil {
		return err
	}
	for _, change := range v.Changes {
		v.rules.sourceFolders.AddFoldersOf(change.Path)
	}
	if err := v.findEdited(client); err != nil {
		return err
	}
	for _, path := range submodules {
		if err := v.readSubmodule(client.Dir, path); err != nil {
			return err
		}
	}
	if err := v.findIgnored(client); err != nil {
		return err
	}
	return v.findFiltered(client, blobs)
}

// readIndex notes how the tracked files stand, and returns their ids by path.
func (v *Inventory) readIndex(client git.Client) (blobs map[string]string, submodules []string, _ error) {
	index, err := client.Index()
	blobs = map[string]string{}
	for entry := range index.Entries() {
		v.rules.sourceFolders.AddFoldersOf(entry.Path)
		info, missing := os.Lstat(filepath.Join(client.Dir, entry.Path))
		switch {
		case entry.Mode == git.Gitlink:
			submodules = append(submodules, entry.Path)
		case missing != nil:
		case entry.SkipsWorktree() || entry.AssumedUnchanged():
			// Git does not look for edits to such a file.
			v.hidden = append(v.hidden, entry.Path)
		default:
			blobs[entry.Path], v.tracked[entry.Path] = entry.ID, info
		}
	}
	return blobs, submodules, err
}

func (v *Inventory) findIgnored(client git.Client) error {
	ignored, err := client.Ignored()
	for _, path := range ignored {
		if v.rules.isCache(client.Dir, path) {
			v.Caches = append(v.Caches, path)
		} else {
			v.ignored = append(v.ignored, path)
		}
	}
	return err
}

func (v *Inventory) findEdited(client git.Client) error {
	if len(v.Changes) == 0 {
		return nil
	}
	// A new folder is saved in one piece, however many files it has.
	untracked, err := client.Read("ls-files", "-z", "--others", "--exclude-standard", "--directory",
		"--no-empty-directory")
	for _, path := range append(git.Paths(v.Changes), git.Records(untracked)...) {
		if files.Exists(filepath.Join(client.Dir, path)) {
			v.Edited = append(v.Edited, filepath.Clean(path))
		}
	}
	return err
}

// findFiltered finds the files of which a clean filter keeps something from git,
// such as a notebook's outputs. LFS and git-crypt lose nothing, and a copy of a
// decrypted file would be a secret that outlasts `git-crypt lock`.
func (v *Inventory) findFiltered(client git.Client, blobs map[string]string) error {
	all := git.Terminated(slices.Sorted(maps.Keys(blobs)))
	attributes, err := client.ReadFrom(all, "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return err
	}
	var filtered []string
	for answer := range slices.Chunk(git.Records(attributes), 3) {
		path, filter := answer[0], answer[2]
		losesNothing := filter == "unspecified" || filter == "unset" || filter == "lfs" || gitcrypt.IsFilter(filter)
		if !losesNothing && v.tracked[path].Mode().IsRegular() {
			filtered = append(filtered, path)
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

// ToSave lists the paths that move to the recovery folder. None is inside another.
func (v *Inventory) ToSave() []string {
	paths := slices.Concat(v.Edited, v.ignored, v.hidden)
	if v.KeepsModules {
		paths = append(paths, v.Populated...)
	}
	slices.Sort(paths)
	all := files.SetOf(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return all.Covers(filepath.Dir(path)) })
}
