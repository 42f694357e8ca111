// Package fastcopy copies a tree as fast as the file system allows, into one that shares no edit with it.
package fastcopy

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Tree copies a file or folder to a path that does not exist, and keeps modes, times and links.
// It reports whether the copy shares its blocks with the original until either is written to.
func Tree(ctx context.Context, from, to string) (reflinked bool, _ error) {
	if cloneTree(from, to) == nil {
		return true, nil
	}
	c := new(copier)
	c.workers, c.ctx = errgroup.WithContext(ctx)
	c.workers.SetLimit(2 * runtime.NumCPU())
	c.workers.Go(func() error { return c.copy(from, to) })
	err := c.workers.Wait()
	return !c.cannotReflink.Load(), err
}

type copier struct {
	ctx           context.Context
	workers       *errgroup.Group
	cannotReflink atomic.Bool
}

func (c *copier) copy(from, to string) error {
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return c.copyFolder(from, to, info)
	case info.Mode().IsRegular():
		return c.copyFile(from, to, info)
	case info.Mode()&fs.ModeSymlink == 0:
		return fmt.Errorf("%s is no file, folder or link", from)
	}
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	return os.Symlink(target, to)
}

// copyFolder makes all entries of one folder itself, since the kernel lets only one thread
// at a time add to a folder. Idle workers fill the folders below.
func (c *copier) copyFolder(from, to string, info fs.FileInfo) error {
	if err := os.MkdirAll(to, info.Mode().Perm()|0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		from, to := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if entry.IsDir() {
			err = os.Mkdir(to, modeOf(entry)|0o700)
		} else {
			err = c.copy(from, to)
		}
		if err != nil {
			return err
		}
	}
	// npm trusts its record of node_modules only if no folder there is newer.
	if err := os.Chtimes(to, time.Time{}, info.ModTime()); err != nil {
		return err
	}
	for _, entry := range slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() }) {
		fill := func() error { return c.copy(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())) }
		if c.workers.TryGo(fill) {
			continue
		}
		if err := fill(); err != nil {
			return err
		}
	}
	return nil
}

func modeOf(entry fs.DirEntry) fs.FileMode {
	info, err := entry.Info()
	if err != nil {
		return 0
	}
	return info.Mode().Perm()
}

func (c *copier) copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	defer copied.Close()
	if c.cannotReflink.Load() || cloneFile(source, copied) != nil {
		c.cannotReflink.Store(true)
		if _, err := io.CopyN(copied, source, info.Size()); err != nil {
			return err
		}
	}
	if err := copied.Close(); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}
