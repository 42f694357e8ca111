package watch

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unique"

	"golang.org/x/sys/unix"

	"git-discern/lib/git"
)

// A sweep reads the times of the files that git knows, which costs about half of a `git status`. Pausing
// this long for each of them keeps it near 3% of a core, however large the fleet is.
const (
	pausePerFile = 80 * time.Microsecond
	leastPause   = 1250 * time.Millisecond
)

// sweep goes over some checkouts again and again, to find those in which something was edited.
type sweep struct {
	// pending are the paths that are left of this round.
	pending   []string
	begun     time.Time
	files     int
	foundEdit bool
}

// advance works for one tick at most. It reports the end of a round that has marked a reading as outdated.
func (s *sweep) advance(known map[string]*reading, everyPath func() []string) bool {
	if len(s.pending) == 0 {
		if time.Since(s.begun) < max(leastPause, time.Duration(s.files)*pausePerFile) {
			return false
		}
		*s = sweep{pending: everyPath(), begun: time.Now()}
	}
	for begun := time.Now(); len(s.pending) > 0 && time.Since(begun) < tick; s.pending = s.pending[1:] {
		if r := known[s.pending[0]]; r != nil && r.changes.Err == nil {
			s.files += r.examine()
			s.foundEdit = s.foundEdit || r.outdated
		}
	}
	return len(s.pending) == 0 && s.foundEdit
}

func (m *memory) paths() []string { return slices.Sorted(maps.Keys(m.known)) }

// examine sets outdated if git may now answer otherwise. It returns the number of files.
func (r *reading) examine() int {
	if r.files == nil {
		r.files = listFiles(r.worktree.Path, r.changes.Files)
	}
	// Some file systems round a time down to the second.
	since := r.at.Truncate(time.Second).Add(-granularity)
	tracked := r.files.tracked.Value()
	r.outdated = anyChangedSince(since, r.worktree.Path, r.files.others) ||
		anyChangedSince(since, r.worktree.Path, tracked)
	return strings.Count(tracked, "\x00")
}

// fileList holds paths that each end in a NUL. Tasks with the same tracked files share one copy of their names.
type fileList struct {
	tracked unique.Handle[string]
	// others are the uncommitted files and the untracked folders.
	others string
}

// listFiles leaves out what git fails to list. Edits there are noticed once the reading has grown old.
func listFiles(root string, uncommitted []git.Change) *fileList {
	checkout := git.Client{Dir: root}
	tracked, _ := checkout.Read("ls-files", "-z")
	// An empty folder is in no other list, yet its time alone will show its first file.
	untracked, _ := checkout.Read("ls-files", "-z", "--others", "--directory", "--exclude-standard")
	others := git.Paths(uncommitted)
	for entry := range strings.SplitSeq(untracked, "\x00") {
		if folder, isFolder := strings.CutSuffix(entry, "/"); isFolder {
			others = append(others, foldersFrom(root, folder)...)
		}
	}
	return &fileList{unique.Make(tracked), git.Terminated(others)}
}

// An untracked folder can hold a whole ignored install, so only this many of its entries are read.
const mostEntries = 1000

// foldersFrom lists top and the folders below it.
func foldersFrom(root, top string) (folders []string) {
	entries := 0
	_ = filepath.WalkDir(filepath.Join(root, top), func(found string, entry fs.DirEntry, err error) error {
		if entries++; entries > mostEntries {
			return fs.SkipAll
		}
		if err == nil && entry.IsDir() {
			folders = append(folders, strings.TrimPrefix(found, root+"/"))
		}
		return nil
	})
	return folders
}

// anyChangedSince also looks at the folders above each file, whose times show what was added or deleted there.
func anyChangedSince(since time.Time, root, files string) bool {
	dir, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return true
	}
	defer unix.Close(dir)
	changed := func(name string) bool {
		// Unlike the time of modification, this one cannot be set back, as `cp -p` and `tar` do.
		var status unix.Stat_t
		err := unix.Fstatat(dir, name, &status, unix.AT_SYMLINK_NOFOLLOW)
		return err == nil && time.Unix(status.Ctim.Unix()).After(since)
	}
	var previous string
	for file := range strings.SplitSeq(files, "\x00") {
		if changed(file) {
			return true
		}
		folder, _ := path.Split(file)
		for above := folder; !strings.HasPrefix(previous, above); above, _ = path.Split(above[:len(above)-1]) {
			if changed(above) {
				return true
			}
		}
		previous = folder
	}
	return false
}
