package evidence

import (
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
)

// digestState reads only the files that differ from the index. The index's ids stand for the rest.
func digestState(
	state *logbook.ValidationState, key hmacKey, limits budget,
	s *checkout.State, readIndex func() (checkout.Index, error),
) {
	state.Incomplete = nil
	miss := func(category, reason string) { state.Incomplete = append(state.Incomplete, gap(category, reason)...) }
	tracked, err := readIndex()
	if err != nil {
		miss("index", "unreadable")
		return
	}
	if s.Here.Head == "" {
		miss("head", "unavailable")
	}
	edited, untracked, dirtySubmodule := slices.Clone(tracked.HiddenEdits), []string(nil), false
	for _, change := range s.Uncommitted {
		switch {
		case change.Untracked:
			untracked = append(untracked, change.Path)
		case slices.Contains(tracked.Submodules, change.Path):
			dirtySubmodule = true
		default:
			edited = append(edited, change.Path)
		}
	}
	state.Counts.IndexEntries, state.Counts.Submodules = tracked.Entries, len(tracked.Submodules)
	state.Counts.TrackedPaths, state.Counts.UntrackedPaths = len(edited), len(untracked)
	state.Bytes.IndexManifest = int64(len(tracked.Manifest))
	if len(edited)+len(untracked) > limits.paths {
		miss("budget", "path-limit")
		return
	}

	parts := &state.Components
	parts.Head, parts.Index = key.digest("head", s.Here.Head), key.digest("index", tracked.Manifest)
	room := limits.contentBytes
	digestFiles := func(category string, paths []string) (digest string, size int64) {
		mac := key.start(category)
		for _, path := range paths {
			read, err := addFile(mac, s.Here.Path, path, room)
			if errors.Is(err, errNoRoom) {
				miss("budget", "byte-limit")
				return "", size
			} else if err != nil {
				miss(category, "unreadable")
				return "", size
			}
			size, room = size+read, room-read
		}
		return finish(mac), size
	}
	parts.Tracked, state.Bytes.TrackedContent = digestFiles("tracked", edited)
	parts.Untracked, state.Bytes.UntrackedContent = digestFiles("untracked", untracked)

	if dirtySubmodule {
		miss("submodules", "dirty")
	} else if listing, ok := listSubmodules(s.Here.Path, tracked); !ok {
		miss("submodules", "unavailable")
	} else {
		parts.Submodules = key.digest("submodules", listing)
	}
	state.Complete = len(state.Incomplete) == 0
	if state.Complete {
		state.Digest = key.digest("state", parts.Head+parts.Index+parts.Tracked+parts.Untracked+parts.Submodules)
	}
}

var errNoRoom = errors.New("over the budget")

// addFile feeds one path and its content to mac, unless the content is larger than room.
func addFile(mac hash.Hash, root, path string, room int64) (size int64, _ error) {
	full := filepath.Join(root, path)
	info, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		fmt.Fprintf(mac, "%s\x00gone\x00", path)
		return 0, nil
	case err != nil:
		return 0, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		fmt.Fprintf(mac, "%s\x00link\x00%s\x00", path, target)
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fs.ErrInvalid
	case info.Size() > room:
		return 0, errNoRoom
	}
	file, err := os.Open(full)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	fmt.Fprintf(mac, "%s\x00%t %d\x00", path, info.Mode()&0o100 != 0, info.Size())
	return io.CopyN(mac, file, info.Size())
}

// listSubmodules gives the commits of all submodules, if every one is checked out.
func listSubmodules(root string, tracked checkout.Index) (listing string, ok bool) {
	if len(tracked.Submodules) == 0 {
		return "", true
	}
	output, err := git.Client{Dir: root}.Read("submodule", "status", "--recursive")
	for line := range strings.Lines(output) {
		if line[0] == '-' {
			return "", false
		}
		// What follows the id includes the output of git describe, which a new tag would change.
		id, _, _ := strings.Cut(line[1:], " ")
		listing += id
	}
	return listing, err == nil
}
