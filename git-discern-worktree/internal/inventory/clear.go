package inventory

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
)

// TakeRemains is the inventory of a folder that a killed removal had begun to clear, with which to go on.
// Git's entry for the worktree may be gone, so the files are compared with the commit head through an index
// of our own. Whatever cannot be judged is left out, and so is not deleted.
func TakeRemains(commonDir, root, head string, saved, declaredCaches []string) *Inventory {
	v := newInventory(declaredCaches)
	for _, path := range saved {
		v.rules.sourceFolders.AddFoldersOf(path)
	}
	v.Unreadable = v.compare(commonDir, root, head)
	v.walk(root)
	if v.Unreadable != nil {
		v.keepEverything(root)
	}
	return v
}

func (v *Inventory) compare(commonDir, root, head string) error {
	scratch, err := os.MkdirTemp("", "git-discern-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	client := git.Client{
		Dir: root, GitDir: commonDir, WorkTree: root,
		Env:      []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")},
		Settings: append([]string{"core.sparseCheckout=false", "core.splitIndex=false"}, withoutMonitor...),
	}.WithoutHooks()
	if _, err := client.Write("read-tree", "--no-recurse-submodules", head); err != nil {
		return err
	}
	blobs, submodules, err := v.readIndex(client)
	if err != nil {
		return err
	}
	for _, path := range submodules {
		v.noteLink(root, path)
	}
	if _, err := client.Write("update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return err
	}
	edited, err := client.Read("diff-files", "-z", "--name-only", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	untracked, err := client.Read("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, path := range git.Records(untracked) {
		v.rules.sourceFolders.AddFoldersOf(path)
	}
	v.Edited = git.Records(edited)
	if err := v.findIgnored(client); err != nil {
		return err
	}
	return v.findFiltered(client, blobs)
}

// Clear deletes from root the caches, the tracked files that are still as git saw them, and the empty
// folders. It does not touch the saved paths. It returns what else it found there, and left.
func (v *Inventory) Clear(root string, saved []string) (late []string) {
	s := clearing{root: root, saved: files.SetOf(saved), tracked: v.tracked, known: files.Set{}}
	for _, path := range slices.Concat(v.Edited, v.hidden) {
		delete(s.tracked, path)
	}
	for path := range s.tracked {
		s.known.AddFoldersOf(path)
	}
	foreign := files.Set{}
	for _, path := range slices.Concat(v.Nested, v.Mounts) {
		foreign.AddFoldersOf(path)
		foreign[path] = true
	}
	for _, path := range v.Caches {
		if !foreign[path] {
			// What cannot be deleted is saved.
			_ = files.RemoveAll(filepath.Join(root, path))
		}
	}
	for _, path := range slices.Concat(saved, v.Caches) {
		s.known.AddFoldersOf(path)
	}
	if link := filepath.Join(root, ".git"); !files.IsFolder(link) {
		// It goes last. Without it, a git that is run in here would find a repository further up.
		s.saved[".git"] = true
		defer os.Remove(link)
	}
	s.clear(".", false)
	return s.late
}

// clearing is one run of Clear.
type clearing struct {
	root    string
	saved   files.Set
	tracked map[string]fs.FileInfo
	// known are the folders in which the inventory found something.
	known files.Set
	late  []string
}

// clear empties a folder as far as it may. bare is set once that is known to hold only folders.
func (s *clearing) clear(folder string, bare bool) {
	if info, err := os.Lstat(filepath.Join(s.root, folder)); err == nil {
		files.MakeWritable(filepath.Join(s.root, folder), info)
	}
	entries, _ := os.ReadDir(filepath.Join(s.root, folder))
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		full := filepath.Join(s.root, path)
		switch {
		case s.saved[path]:
		case entry.IsDir() && (s.known[path] || bare || !holdsFiles(full)):
			s.clear(path, !s.known[path])
			// This fails for one that is not empty.
			_ = syscall.Rmdir(full)
		case entry.IsDir() || !files.RemoveIfUnchanged(full, s.tracked[path]):
			s.late = append(s.late, path)
		}
	}
}

func holdsFiles(folder string) (found bool) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		found = err != nil || !entry.IsDir()
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
