package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HalfWritten looks at the checkout whose root is c.Dir, after git was cut short while making the changes there.
// Written are the files that git has written or begun. Edited are those that hold what is on neither side.
func (c Client) HalfWritten(changes []TreeChange) (written, edited []string, _ error) {
	root, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return nil, nil, err
	}
	var present []string
	for _, change := range changes {
		if isFileAt(filepath.Join(root, change.Path)) {
			present = append(present, change.Path)
		}
	}
	actual, err := c.hashFiles(present)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range changes {
		switch id := actual[change.Path]; {
		case id == "":
		case id == change.New.ID && change.New.IsFile():
			written = append(written, change.Path)
		case id == change.Old.ID:
		case c.wasCutShort(change):
			written = append(written, change.Path)
		default:
			edited = append(edited, change.Path)
		}
	}
	return written, edited, nil
}

// isFileAt is true for a link too, but not for what lies behind one.
func isFileAt(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return false
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	return folder == filepath.Dir(path)
}

// hashFiles goes through an index of its own, so that links and filters are treated as git treats them.
func (c Client) hashFiles(paths []string) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "git-discern-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c.Settings = append(slices.Clone(c.Settings), "core.splitIndex=false", "core.safecrlf=false")
	c.Env = append(slices.Clone(c.Env), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	c.Progress = nil
	if _, err := c.WriteFrom(Terminated(paths), "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	index, err := c.Index()
	ids := map[string]string{}
	for entry := range index.Entries() {
		ids[entry.Path] = entry.ID
	}
	return ids, err
}

// pageSize divides the length of a file whose writer was killed.
const pageSize = 4096

// wasCutShort recognises the file that git was writing when it was stopped.
func (c Client) wasCutShort(change TreeChange) bool {
	content, err := os.ReadFile(filepath.Join(c.Dir, change.Path))
	if err != nil {
		return false
	}
	begins := func(side Entry) bool {
		if !side.IsFile() {
			return false
		}
		whole, err := c.Read("cat-file", "--filters", "--path="+change.Path, side.ID)
		return err == nil && strings.HasPrefix(whole, string(content))
	}
	if len(content)%pageSize == 0 {
		// The old side counts too, since an undo can be cut short as well.
		return len(content) == 0 || begins(change.New) || begins(change.Old)
	}
	// A full disk can end a file anywhere.
	// But what begins the old side too is a file whose end someone deleted.
	return begins(change.New) && !begins(change.Old)
}

// UndoCheckout deletes the written files, as HalfWritten lists them. Then it checks out from the index whichever
// of the changed files are missing, and returns those that git cannot write. It may itself be cut short and run again.
func (c Client) UndoCheckout(changes []TreeChange, written []string) (missing []string, _ error) {
	for _, path := range written {
		if err := os.Remove(filepath.Join(c.Dir, path)); err != nil {
			return nil, err
		}
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
		if change.Old.Mode == Absent {
			removeEmptyFolders(c.Dir, change.Path)
		}
	}
	// Some of the files are outside a sparse checkout, or were never there.
	deleted, err := c.Read("ls-files", "-z", "--deleted")
	missing = Shared(Records(deleted), paths)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	// A filter that has failed may fail again, so the files without one go first.
	attributes, err := c.ReadFrom(Terminated(missing), "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return nil, err
	}
	var plain, filtered []string
	for answer := range slices.Chunk(Records(attributes), 3) {
		if answer[2] == "unspecified" {
			plain = append(plain, answer[0])
		} else {
			filtered = append(filtered, answer[0])
		}
	}
	_, err = c.WriteFrom(Terminated(append(plain, filtered...)), "checkout-index", "-z", "--stdin")
	if failure, ok := errors.AsType[*Error](err); ok && failure.Exit < 0 {
		// It was killed, perhaps in the middle of a file.
		return nil, err
	}
	return slices.DeleteFunc(missing, func(path string) bool { return exists(filepath.Join(c.Dir, path)) }), nil
}

// removeEmptyFolders goes up from a path that a change added. A file may have to take a folder's place again.
func removeEmptyFolders(root, path string) {
	for ; path != "."; path = filepath.Dir(path) {
		// Nothing behind a link is ours.
		if reached, info := firstNonFolder(root, path); reached == path && info != nil && info.IsDir() {
			if os.Remove(filepath.Join(root, path)) != nil {
				return
			}
		}
	}
}
