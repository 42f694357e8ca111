package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"git-discern/git-discern-worktree/internal/fastcopy"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/record"
)

const (
	entryFormat = record.Format[entry](1)
	// partial ends the name of an entry's folder while that is being filled or deleted.
	partial   = ".partial"
	keyLength = 32
	// pause is the time between two tries for a lock.
	pause = 20 * time.Millisecond
)

// Store keeps the outputs of installs for all checkouts of a repository, in a folder per key.
type Store struct {
	project *project.Project
	dir     string
	// limit is in bytes.
	limit int64
}

// StoreOf makes nothing on disk.
func StoreOf(p *project.Project, c *config.Config) Store {
	megabytes := config.DefaultInstallStoreMB
	if c.Worktree.InstallStoreMB != nil {
		megabytes = *c.Worktree.InstallStoreMB
	}
	return Store{p, filepath.Join(p.StateDir(), "installs"), int64(min(megabytes, 1<<40)) << 20}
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

// find takes a damaged entry for a missing one, which the next install replaces. The error tells of the damage.
func (s Store) find(key string) (*entry, error) {
	found, err := entryFormat.Read(s.recordPath(key))
	if found == nil {
		return nil, err
	}
	info, err := os.Stat(s.recordPath(key))
	// Tools that free disk space delete every node_modules that they find.
	isLost := func(output string) bool {
		return !filepath.IsLocal(output) || !files.Exists(filepath.Join(s.dir, key, "files", output))
	}
	if err != nil || slices.ContainsFunc(found.Outputs, isLost) {
		return nil, err
	}
	found.key, found.usedAt = key, info.ModTime()
	return found, nil
}

// lockFor is shared by those who copy an entry, and exclusive for whoever fills or deletes it.
// Keys share 256 files, so that the files stay few and need never be deleted.
func (s Store) lockFor(key string) (*flock.Flock, error) {
	folder := filepath.Join(s.dir, "locks")
	return flock.New(filepath.Join(folder, key[:2]), flock.SetPermissions(0o666)), os.MkdirAll(folder, 0o777)
}

// claim returns a key's entry under its shared lock, or no entry under its exclusive lock.
// It calls waiting, once, if another run is filling the entry.
func (s Store) claim(ctx context.Context, key string, waiting func()) (*entry, *flock.Flock, error) {
	held, err := s.lockFor(key)
	if err != nil {
		return nil, nil, err
	}
	const patience = 25
	for tries := 1; ; tries++ {
		try := held.TryLock
		seen, _ := s.find(key)
		if seen != nil {
			try = held.TryRLock
		}
		taken, err := try()
		if err != nil {
			return nil, nil, err
		}
		if found, _ := s.find(key); taken && (seen != nil) == (found != nil) {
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
		if reflinked, err = fastcopy.Tree(ctx, filepath.Join(from, path), filepath.Join(to, path)); err != nil {
			return false, err
		}
	}
	return reflinked, nil
}

// put makes an entry of a checkout's outputs, in one rename. It takes the key's lock unless that is held.
func (s Store) put(ctx context.Context, e entry, root string, held *flock.Flock) error {
	// Whoever has the lock is copying the entry, or is about to make it.
	if taken, err := held.TryLock(); !taken && e.Unshareable != "" {
		return err
	}
	if _, err := held.TryLockContext(ctx, pause); err != nil {
		return err
	}
	if _, err := s.find(e.key); errors.Is(err, record.ErrNewer) {
		return err
	}
	if err := s.drop(e.key); err != nil {
		return err
	}
	folder := filepath.Join(s.dir, e.key)
	defer func() { _ = files.RemoveAll(folder + partial) }()
	if _, err := copyAll(ctx, root, filepath.Join(folder+partial, "files"), e.Outputs); err != nil {
		return err
	}
	if err := entryFormat.Write(s.recordPath(e.key+partial), e); err != nil {
		return err
	}
	return os.Rename(folder+partial, folder)
}

// drop needs the key's exclusive lock. The rename keeps a kill from leaving half an entry.
func (s Store) drop(key string) error {
	folder := filepath.Join(s.dir, key)
	if err := files.RemoveAll(folder + partial); err != nil {
		return err
	}
	if err := os.Rename(folder, folder+partial); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return files.RemoveAll(folder + partial)
}
