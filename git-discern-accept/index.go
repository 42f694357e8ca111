package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

// lockMark tells our index.lock from git's, so that only ours is cleared after a kill.
const lockMark = "git discern accept is landing here. If it was killed, run it again.\n"

// lockedIndex is a checkout's index, locked as git locks it. Git works on a copy meanwhile.
type lockedIndex struct {
	root, path string
	git        git.Client
}

func (i lockedIndex) scratch() string { return i.path + ".landing" }

func lockIndex(ctx context.Context, checkout project.Checkout) (lockedIndex, error) {
	i := lockedIndex{root: checkout.Path, path: filepath.Join(checkout.GitDir, "index")}
	i.git = git.Client{Dir: checkout.Path, Env: []string{"GIT_INDEX_FILE=" + i.scratch()}}
	// An editor's git status holds the lock for a moment now and then.
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		file, err := os.OpenFile(i.path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		switch {
		case err == nil:
			_, err = file.WriteString(lockMark)
			if err = cmp.Or(err, file.Close(), i.copy()); err != nil {
				i.unlock()
			}
			return i, err
		case !errors.Is(err, fs.ErrExist):
			return i, err
		case pause > time.Second || ctx.Err() != nil:
			return i, result.Errorf(result.PreconditionFailed, "another git is at work in %s, so nothing landed", checkout.Path).
				Hint("Try again when it has ended. If none is running, delete "+i.path+".lock.", "")
		}
		time.Sleep(pause)
	}
}

// copy keeps the index's time, by which git judges which files to read again.
func (i lockedIndex) copy() error {
	_ = os.Remove(i.scratch() + ".lock")
	content, readErr := os.ReadFile(i.path)
	info, statErr := os.Stat(i.path)
	if err := cmp.Or(readErr, statErr); err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(i.scratch(), content, info.Mode()), os.Chtimes(i.scratch(), time.Time{}, info.ModTime()))
}

func (i lockedIndex) unlock() {
	_ = os.Remove(i.scratch())
	_ = os.Remove(i.path + ".lock")
}

func releaseStaleIndexLock(gitDir string) {
	i := lockedIndex{path: filepath.Join(gitDir, "index")}
	if content, _ := os.ReadFile(i.path + ".lock"); gitDir != "" && string(content) == lockMark {
		i.unlock()
	}
}

// rehearse lets git refuse, for reasons of its own, before any file is touched.
func (i lockedIndex) rehearse(from, to string) error {
	// Without this, a file that was only touched counts as edited.
	if _, err := i.git.Write("update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return err
	}
	if _, err := i.git.Write("read-tree", "--dry-run", "-m", "-u", "--no-recurse-submodules", from, to); err != nil {
		return result.Errorf(result.DirtyWorktree, "nothing landed, since git cannot update %s: %v", i.root, err)
	}
	return nil
}

// checkOut changes the files that differ between two commits, and keeps every other edit.
func (i lockedIndex) checkOut(from, to string) error {
	if _, err := i.git.Write("read-tree", "-m", "-u", "--no-recurse-submodules", from, to); err != nil {
		return err
	}
	if err := os.Rename(i.scratch(), i.path); err != nil {
		return err
	}
	return i.copy()
}
