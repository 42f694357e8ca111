package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// reached reports whether the index has the changes. Git writes it last, so the files then had them too.
func (i lockedIndex) reached(changes []git.TreeChange) (bool, error) {
	staged, err := stagedBlobs(i.git)
	return !slices.ContainsFunc(changes, func(change git.TreeChange) bool {
		id, listed := staged[change.Path]
		return listed != (change.New.Mode != git.Absent) || listed && id != change.New.ID
	}), err
}

// clearHalfWritten deletes what a checkout that was cut short has written, and
// refuses if anyone has edited one of those files since.
func (t *transaction) clearHalfWritten(index lockedIndex, changes []git.TreeChange) error {
	var present []string
	for _, change := range changes {
		file := filepath.Join(index.root, change.Path)
		if info, err := os.Lstat(file); err == nil && !info.IsDir() && project.Resolve(filepath.Dir(file)) == filepath.Dir(file) {
			present = append(present, change.Path)
		}
	}
	actual, err := blobsOfFiles(index, present)
	if err != nil {
		return err
	}
	var written, edited []string
	for _, change := range changes {
		switch id := actual[change.Path]; {
		case id == "" || id == change.Old.ID && (id != change.New.ID || !change.New.IsFile()):
		case id == change.New.ID || isStartOf(index, change):
			written = append(written, change.Path)
		default:
			edited = append(edited, change.Path)
		}
	}
	if len(edited) > 0 {
		return t.editedSince(index, edited)
	}
	for _, path := range written {
		if err := os.Remove(filepath.Join(index.root, path)); err != nil {
			return err
		}
		// A file may be about to take the place of a folder.
		for folder := filepath.Dir(path); folder != "." && os.Remove(filepath.Join(index.root, folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	if inTheWay := git.InTheWay(index.root, changes); len(inTheWay) > 0 {
		return t.editedSince(index, inTheWay)
	}
	return nil
}

func (t *transaction) editedSince(index lockedIndex, paths []string) error {
	return result.Errorf(result.DirtyWorktree, "the landing of %s was interrupted, and files that it changes have been edited since in %s: %s", t.Effort, index.root, text.List(paths, 10)).
		Hint("Move them away, and finish the landing.", "git discern accept")
}

// putBack undoes a checkout that git gave up halfway. It returns the files that git cannot write again.
func (t *transaction) putBack(index lockedIndex, changes []git.TreeChange) (missing []string, _ error) {
	if err := t.clearHalfWritten(index, changes); err != nil {
		return nil, err
	}
	// Some of the files are outside a sparse checkout, or were never there.
	deleted, err := index.git.Read("ls-files", "-z", "--deleted")
	missing = git.Shared(git.Records(deleted), pathsOf(changes))
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	// A filter that has failed may fail again, so the files without one go first.
	attributes, _ := index.git.ReadFrom(git.Terminated(missing), "check-attr", "-z", "--stdin", "filter")
	var plain, filtered []string
	for answer := range slices.Chunk(git.Records(attributes), 3) {
		if answer[2] == "unspecified" {
			plain = append(plain, answer[0])
		} else {
			filtered = append(filtered, answer[0])
		}
	}
	_, _ = index.git.WriteFrom(git.Terminated(append(plain, filtered...)), "checkout-index", "-z", "--stdin")
	return slices.DeleteFunc(missing, func(path string) bool {
		_, err := os.Lstat(filepath.Join(index.root, path))
		return err == nil
	}), nil
}

func stagedBlobs(client git.Client) (map[string]string, error) {
	index, err := client.Index()
	ids := map[string]string{}
	for entry := range index.Entries() {
		ids[entry.Path] = entry.ID
	}
	return ids, err
}

// blobsOfFiles goes through an index of its own, so that links and filters are treated as git treats them.
func blobsOfFiles(index lockedIndex, paths []string) (map[string]string, error) {
	dir, err := os.MkdirTemp("", "git-discern-index-")
	if err != nil || len(paths) == 0 {
		return nil, cmp.Or(err, os.Remove(dir))
	}
	defer os.RemoveAll(dir)
	client := git.Client{Dir: index.root, Settings: []string{"core.splitIndex=false", "core.safecrlf=false"}, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}}
	if _, err := client.WriteFrom(git.Terminated(paths), "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	return stagedBlobs(client)
}

// isStartOf recognises the file that git was writing when it was killed.
func isStartOf(index lockedIndex, change git.TreeChange) bool {
	written, err := os.ReadFile(filepath.Join(index.root, change.Path))
	if !change.New.IsFile() || err != nil {
		return false
	}
	whole, err := index.git.Read("cat-file", "--filters", "--path="+change.Path, change.New.ID)
	return err == nil && strings.HasPrefix(whole, string(written))
}
