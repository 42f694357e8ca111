package git

import (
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
	command := []string{"diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"}
	output, err := c.ReadFrom(input, append(command, args...)...)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(Records(output), 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, TreeChange{pair[1], Entry{fields[0], fields[2]}, Entry{fields[1], fields[3]}})
	}
	return changes, nil
}
