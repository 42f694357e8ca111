package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"git-discern/git-discern-worktree/internal/clone"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/text"
)

const (
	entryFormat    = record.Format[entry](1)
	defaultLimitMB = 10 << 10
	// partial ends the name of an entry's folder while that is being filled or deleted.
	partial = ".partial"
	// keptUnused bounds the entries that hold no files, which the size limit never reaches.
	keptUnused = 90 * 24 * time.Hour
)

// Store keeps the outputs of installs for all checkouts of a repository, in a folder per key.
type Store struct {
	dir string
	// Limit is in bytes.
	Limit int64
}

// StoreOf makes nothing on disk.
func StoreOf(p *project.Project, c *config.Config) Store {
	megabytes := defaultLimitMB
	if c.Worktree.InstallStoreMB != nil {
		megabytes = *c.Worktree.InstallStoreMB
	}
	return Store{filepath.Join(p.StateDir(), "installs"), int64(min(megabytes, 1<<40)) << 20}
}

type entry struct {
	Version int      `json:"version"`
	Name    string   `json:"name"`
	Outputs []string `json:"outputs,omitempty"`
	Bytes   int64    `json:"bytes"`
	// Unshareable says why the entry holds no files. It spares others the wait for outputs that will not come.
	Unshareable string `json:"unshareable,omitempty"`

	key    string
	usedAt time.Time
}

func (s Store) recordPath(key string) string { return filepath.Join(s.dir, key, "entry.json") }

// find takes a damaged entry for a missing one, which the next install replaces.
func (s Store) find(key string) *entry {
	found, _ := entryFormat.Read(s.recordPath(key))
	info, err := os.Stat(s.recordPath(key))
	if found == nil || err != nil || slices.ContainsFunc(found.Outputs, func(path string) bool { return !filepath.IsLocal(path) }) {
		return nil
	}
	found.key, found.usedAt = key, info.ModTime()
	return found
}

// lockFor is shared by those who copy an entry, and exclusive for whoever fills or deletes it.
// Keys share 256 files, so that the files stay few and need never be deleted.
func (s Store) lockFor(key string) *flock.Flock {
	return flock.New(filepath.Join(s.dir, "locks", key[:min(2, len(key))]), flock.SetPermissions(0o666))
}

// claim returns a key's entry under its shared lock, or no entry under its exclusive lock.
// It calls waiting, once, if another run is filling the entry.
func (s Store) claim(ctx context.Context, key string, waiting func()) (*entry, *flock.Flock, error) {
	held := s.lockFor(key)
	if err := os.MkdirAll(filepath.Dir(held.Path()), 0o777); err != nil {
		return nil, nil, err
	}
	const pause, patience = 20 * time.Millisecond, 25
	for tries := 1; ; tries++ {
		try := held.TryLock
		wasThere := s.find(key) != nil
		if wasThere {
			try = held.TryRLock
		}
		taken, err := try()
		if err != nil {
			return nil, nil, err
		}
		if found := s.find(key); taken && wasThere == (found != nil) {
			return found, held, nil
		}
		held.Close()
		if tries == patience {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// copyOut needs the key's lock.
func (s Store) copyOut(ctx context.Context, e *entry, root string) (reflinked bool, _ error) {
	for _, output := range e.Outputs {
		if !isReachable(root, output) {
			return false, fmt.Errorf("a link leads to the folder of %s", output)
		}
	}
	return copyAll(ctx, filepath.Join(s.dir, e.key, "files"), root, e.Outputs)
}

// touch marks an entry as used. Failing that, it is only dropped sooner.
func (s Store) touch(key string) { _ = os.Chtimes(s.recordPath(key), time.Time{}, time.Now()) }

func copyAll(ctx context.Context, from, to string, paths []string) (reflinked bool, err error) {
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(to, path)), 0o777); err != nil {
			return false, err
		}
		if reflinked, err = clone.Tree(ctx, filepath.Join(from, path), filepath.Join(to, path)); err != nil {
			return false, err
		}
	}
	return reflinked, nil
}

// put makes an entry of a checkout's outputs, in one rename. It needs the key's exclusive lock.
// If they cannot be shared, the entry says only that, and so does the error.
func (s Store) put(ctx context.Context, key, name, root string, outputs []string) error {
	size, err := inspect(ctx, root, outputs)
	reason, isTied := errors.AsType[unshareable](err)
	if err != nil && !isTied {
		return err
	}
	if size > s.Limit {
		return unshareable(fmt.Sprintf("its %s are more than the store's limit of %s", text.Size(size), text.Size(s.Limit)))
	}
	e := entry{Version: entryFormat.Version(), Name: name, Bytes: size, Unshareable: string(reason)}
	if !isTied {
		e.Outputs = outputs
	}
	if err := s.drop(key); err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Join(s.dir, key+partial))
	if _, err := copyAll(ctx, root, filepath.Join(s.dir, key+partial, "files"), e.Outputs); err != nil {
		return err
	}
	if err := entryFormat.Write(s.recordPath(key+partial), e); err != nil {
		return err
	}
	return errors.Join(os.Rename(filepath.Join(s.dir, key+partial), filepath.Join(s.dir, key)), err)
}

// drop needs the key's exclusive lock. The rename keeps a kill from leaving half an entry.
func (s Store) drop(key string) error {
	folder := filepath.Join(s.dir, key)
	if err := os.RemoveAll(folder + partial); err != nil {
		return err
	}
	if err := os.Rename(folder, folder+partial); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.RemoveAll(folder + partial)
}

// list returns the entries, the latest used first, and the keys of folders that are no entry.
func (s Store) list() (entries []*entry, broken []string) {
	folders, _ := os.ReadDir(s.dir)
	for _, folder := range folders {
		key, isPartial := strings.CutSuffix(folder.Name(), partial)
		if found := s.find(key); found != nil && !isPartial {
			entries = append(entries, found)
		} else if key != "locks" {
			broken = append(broken, key)
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int { return b.usedAt.Compare(a.usedAt) })
	return entries, broken
}

// Usage counts the entries that hold files, and their size.
func (s Store) Usage() (count int, bytes int64) {
	entries, _ := s.list()
	for _, e := range entries {
		if e.Unshareable == "" {
			count, bytes = count+1, bytes+e.Bytes
		}
	}
	return count, bytes
}

// Surplus lists the keys that Trim would drop: what a kill left, and what was used longest ago and is over the limit.
func (s Store) Surplus() []string {
	entries, keys := s.list()
	var total int64
	for _, e := range entries {
		total += e.Bytes
		if total > s.Limit || time.Since(e.usedAt) > keptUnused {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// Trim drops the surplus, except for what another run is using.
func (s Store) Trim() error {
	var errs []error
	for _, key := range s.Surplus() {
		held := s.lockFor(key)
		// What seemed a kill's leftover may have been an entry in the making, and be whole by now.
		if taken, _ := held.TryLock(); taken && slices.Contains(s.Surplus(), key) {
			errs = append(errs, s.drop(key))
		}
		held.Close()
	}
	return errors.Join(errs...)
}
