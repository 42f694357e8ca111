package watch

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unique"

	"golang.org/x/sys/unix"

	"git-discern/lib/git"
)

// A sweep reads the times of the files that git knows, which costs a third of a `git status`. Pausing
// this long for each of them keeps it near 2% of a core, however large the fleet is.
const (
	pausePerFile = 80 * time.Microsecond
	leastPause   = 1250 * time.Millisecond
)

// sweep goes over some checkouts again and again, to find those in which something was edited.
type sweep struct {
	// pending are the paths that are left of this round.
	pending []string
	begun   time.Time
	files   int
	touched bool
}

// advance works for one tick at most. It reports the end of a round that has marked a reading as touched.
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
			s.touched = s.touched || r.touched
		}
	}
	return len(s.pending) == 0 && s.touched
}

func (m *memory) paths() []string { return slices.Sorted(maps.Keys(m.known)) }

// examine sets touched if git may now answer otherwise. It returns the number of files.
func (r *reading) examine() int {
	if r.files == nil {
		// If this fails, no edit is noticed until the reading has grown old.
		tracked, _ := git.Client{Dir: r.worktree.Path}.Read("ls-files", "-z")
		r.files = &fileList{unique.Make(tracked), git.Terminated(git.Paths(r.changes.Files))}
	}
	// Some file systems round a time down to the second.
	since := r.at.Truncate(time.Second).Add(-granularity)
	tracked := r.files.tracked.Value()
	r.touched = anyChangedSince(since, r.worktree.Path, r.files.uncommitted) ||
		anyChangedSince(since, r.worktree.Path, tracked)
	return strings.Count(tracked, "\x00")
}

// fileList holds paths that each end in a NUL. Tasks with the same files share one copy of their names.
type fileList struct {
	tracked     unique.Handle[string]
	uncommitted string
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
