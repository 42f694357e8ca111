package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Merge is what merging two commits would do to the first.
type Merge struct {
	Tree      string
	Changes   []TreeChange
	Conflicts []string
}

// Merge touches no checkout and no ref. It writes objects, and in a partial clone may fetch.
func (c Client) Merge(ours, theirs string) (Merge, error) {
	tree, conflicts, err := c.MergeTree(ours, theirs)
	if err != nil {
		return Merge{}, err
	}
	changes, err := c.TreeChanges("", ours, tree, "--")
	return Merge{tree, changes, conflicts}, err
}

// MergeTree is Merge without the list of changes, which costs a git call of its own.
func (c Client) MergeTree(ours, theirs string) (tree string, conflicts []string, _ error) {
	output, err := c.Write("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	records := Records(output)
	if err != nil && (!AnsweredNo(err) || len(records) == 0) {
		return "", nil, err
	}
	if err != nil && len(records) == 1 {
		conflicts, err = c.conflictsInMessages(ours, theirs)
		return records[0], conflicts, err
	}
	return records[0], records[1:], nil
}

// conflictsInMessages is for a merge that fails and leaves no file unmerged, as when one side splits a folder
// and the other adds a file to it. Only git's messages then name the paths. It returns some, or an error.
func (c Client) conflictsInMessages(ours, theirs string) (paths []string, _ error) {
	output, err := c.Write("merge-tree", "--write-tree", "-z", "--name-only", "--messages", ours, theirs)
	// After an empty record, each message is a count, that many paths, a type that is never translated, and a text.
	_, messages, _ := strings.Cut(output, "\x00\x00")
	for records := Records(messages); len(records) > 0; {
		count, notCount := strconv.Atoi(records[0])
		if notCount != nil || len(records) < count+3 {
			break
		}
		if strings.HasPrefix(records[count+1], "CONFLICT") {
			paths = append(paths, records[1:count+1]...)
		}
		records = records[count+3:]
	}
	if len(paths) == 0 {
		return nil, err
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// TryMerge is Merge, and leaves no object behind.
func (c Client) TryMerge(commonDir, ours, theirs string) (merge Merge, _ error) {
	err := c.Quarantined(commonDir, func(c Client) (err error) {
		merge, err = c.Merge(ours, theirs)
		return err
	})
	return merge, err
}

// Quarantined calls look with a client whose new objects go to a folder of their own, which is then deleted.
func (c Client) Quarantined(commonDir string, look func(Client) error) error {
	scratch, err := os.MkdirTemp("", "git-discern-objects-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	alternates := filepath.Join(scratch, "info", "alternates")
	if err := os.Mkdir(filepath.Dir(alternates), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(alternates, []byte(filepath.Join(commonDir, "objects")), 0o666); err != nil {
		return err
	}
	c.Env = append(slices.Clone(c.Env), "GIT_OBJECT_DIRECTORY="+scratch)
	return look(c)
}
