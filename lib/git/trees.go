package git

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of a tree's entries that are no regular file.
const (
	Absent  = "000000"
	Symlink = "120000"
	Gitlink = "160000"
)

// Entry is what a tree has at a path.
type Entry struct{ Mode, ID string }

// IsFile is true for a symbolic link too.
func (e Entry) IsFile() bool { return e.Mode != Absent && e.Mode != Gitlink }

// TreeChange is a path that differs between two trees.
type TreeChange struct {
	Path     string
	Old, New Entry
}

// TreeChanges runs diff-tree with args, which must make it print no commit ids.
func (c Client) TreeChanges(input string, args ...string) (changes []TreeChange, _ error) {
	output, err := c.ReadFrom(input, append([]string{"diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"}, args...)...)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(Records(output), 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, TreeChange{pair[1], Entry{fields[0], fields[2]}, Entry{fields[1], fields[3]}})
	}
	return changes, nil
}

// InTheWay lists the untracked things in the checkout at root that making the changes
// would replace. Git spares neither an ignored file nor the inside of a submodule.
func InTheWay(root string, changes []TreeChange) (paths []string) {
	tracked, folded := map[string]bool{}, map[string]string{}
	for _, change := range changes {
		if change.Old.IsFile() {
			tracked[change.Path], folded[strings.ToLower(change.Path)] = true, change.Path
		}
	}
	for _, change := range changes {
		if change.New.Mode == Absent {
			continue
		}
		part, info := firstNonFolder(root, change.Path)
		switch {
		case info == nil || tracked[part] && !info.IsDir():
		case !info.IsDir():
			// Where case does not count, a file that is renamed by case is found under its new name.
			if twin, err := os.Lstat(filepath.Join(root, folded[strings.ToLower(part)])); err != nil || !os.SameFile(info, twin) {
				paths = append(paths, part)
			}
		case change.New.IsFile() && holdsOthers(root, part, tracked):
			paths = append(paths, part)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// firstNonFolder walks down to name and follows no link. It returns nil if a part is missing.
func firstNonFolder(root, name string) (reached string, info fs.FileInfo) {
	for part := range strings.SplitSeq(name, "/") {
		reached = path.Join(reached, part)
		if info, _ = os.Lstat(filepath.Join(root, reached)); info == nil || !info.IsDir() {
			break
		}
	}
	return reached, info
}

func holdsOthers(root, folder string, tracked map[string]bool) (found bool) {
	_ = fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
		if found = err != nil || !entry.IsDir() && !tracked[name]; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// Quarantined calls look with a client whose new objects go to a folder of their own, which is then deleted.
func (c Client) Quarantined(commonDir string, look func(Client) error) error {
	scratch, err := os.MkdirTemp("", "git-discern-objects-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	alternates := filepath.Join(scratch, "info", "alternates")
	if err := cmp.Or(os.Mkdir(filepath.Dir(alternates), 0o777), os.WriteFile(alternates, []byte(filepath.Join(commonDir, "objects")), 0o666)); err != nil {
		return err
	}
	c.Env = append(slices.Clone(c.Env), "GIT_OBJECT_DIRECTORY="+scratch)
	return look(c)
}

// Merge is what merging two commits would do to the first.
type Merge struct {
	Tree      string
	Changes   []TreeChange
	Conflicts []string
}

// Merge touches no checkout and no ref. It writes objects, and in a partial clone may fetch.
func (c Client) Merge(ours, theirs string) (Merge, error) {
	output, err := c.Write("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	records := Records(output)
	if err != nil && (!AnsweredNo(err) || len(records) == 0) {
		return Merge{}, err
	}
	changes, err := c.TreeChanges("", ours, records[0], "--")
	return Merge{records[0], changes, records[1:]}, err
}

// TryMerge is Merge, and leaves no object behind.
func (c Client) TryMerge(commonDir, ours, theirs string) (merge Merge, _ error) {
	err := c.Quarantined(commonDir, func(c Client) (err error) {
		merge, err = c.Merge(ours, theirs)
		return err
	})
	return merge, err
}
