package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// clearHalfWritten prepares a checkout that was cut short for being done again.
// It deletes the landing's own files, and refuses if anyone has edited one since.
func (t *transaction) clearHalfWritten(index lockedIndex, paths []string) error {
	var present []string
	for _, path := range paths {
		file := filepath.Join(index.root, path)
		if info, err := os.Lstat(file); err == nil && !info.IsDir() && project.Resolve(filepath.Dir(file)) == filepath.Dir(file) {
			present = append(present, path)
		}
	}
	actual, actualErr := blobsOfFiles(index, present)
	before, beforeErr := blobs(t.repo.Read("ls-tree", "-r", "-z", t.From))
	after, afterErr := blobs(t.repo.Read("ls-tree", "-r", "-z", t.to()))
	if err := cmp.Or(actualErr, beforeErr, afterErr); err != nil {
		return err
	}
	var edited []string
	for _, path := range present {
		if id := actual[path]; id != before[path] && id != after[path] && !isStartOf(index, path, after[path]) {
			edited = append(edited, path)
		}
	}
	if len(edited) > 0 {
		return result.Errorf(result.DirtyWorktree, "the landing of %s was interrupted, and files that it changes have been edited since in %s: %s", t.Effort, index.root, text.List(edited, 10)).
			Hint("Move them away, and finish the landing.", "git discern accept")
	}
	// The index may have got as far as the new commit.
	if _, err := index.git.Write("read-tree", "-m", "-i", t.to(), t.From); err != nil {
		return err
	}
	for _, path := range present {
		if err := os.Remove(filepath.Join(index.root, path)); err != nil {
			return err
		}
		// A file may be about to take the place of a folder.
		for folder := filepath.Dir(path); folder != "." && os.Remove(filepath.Join(index.root, folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return nil
}

// blobs maps the paths of an ls-tree or ls-files listing to their object ids.
func blobs(listing string, err error) (map[string]string, error) {
	ids := map[string]string{}
	for _, entry := range git.Records(listing) {
		facts, path, _ := strings.Cut(entry, "\t")
		for field := range strings.FieldsSeq(facts) {
			if len(field) > len(ids[path]) {
				ids[path] = field
			}
		}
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
	if _, err := client.WriteFrom(strings.Join(paths, "\x00")+"\x00", "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	return blobs(client.Read("ls-files", "--stage", "-z"))
}

// isStartOf recognises the file that git was writing when it was killed.
func isStartOf(index lockedIndex, path, blob string) bool {
	written, readErr := os.ReadFile(filepath.Join(index.root, path))
	if blob == "" || readErr != nil {
		return false
	}
	whole, err := index.git.Read("cat-file", "--filters", "--path="+path, blob)
	return err == nil && strings.HasPrefix(whole, string(written))
}
