package git

import (
	"iter"
	"strings"
)

// Index is the output of `git ls-files --stage -v -z`.
type Index string

// IndexEntry is a tracked path. One in conflict has an entry for each stage.
type IndexEntry struct {
	Entry
	Stage, Path string
	tag         string
}

// Index lists what git tracks.
func (c Client) Index() (Index, error) {
	output, err := c.Read("ls-files", "--stage", "-v", "-z")
	if err != nil {
		return "", err
	}
	return Index(output), nil
}

// Entries allocates nothing, since an index can be large.
func (i Index) Entries() iter.Seq[IndexEntry] {
	return func(yield func(IndexEntry) bool) {
		for rest := string(i); rest != ""; {
			var e IndexEntry
			e.tag, rest, _ = strings.Cut(rest, " ")
			e.Mode, rest, _ = strings.Cut(rest, " ")
			e.ID, rest, _ = strings.Cut(rest, " ")
			e.Stage, rest, _ = strings.Cut(rest, "\t")
			e.Path, rest, _ = strings.Cut(rest, "\x00")
			if !yield(e) {
				return
			}
		}
	}
}

// SkipsWorktree reports the mark of a file that need not be checked out.
func (e IndexEntry) SkipsWorktree() bool { return e.tag == "S" || e.tag == "s" }

// AssumedUnchanged reports the mark of a file whose edits git does not look for.
func (e IndexEntry) AssumedUnchanged() bool { return e.tag >= "a" }
