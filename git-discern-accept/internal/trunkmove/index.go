package trunkmove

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
	"git-discern/lib/text"
)

// lockMark tells our index.lock from git's, so that only ours is cleared after a kill.
const lockMark = "git discern accept is landing here. If it was killed, run it again.\n"

// lockedIndex is a checkout's index, locked as git locks it. Git works on a copy meanwhile.
type lockedIndex struct {
	project    *project.Project
	root, path string
	git        git.Client
}

func (i lockedIndex) scratch() string { return i.path + ".landing" }

func lockIndex(ctx context.Context, p *project.Project, checkout project.Checkout) (lockedIndex, error) {
	i := lockedIndex{project: p, root: checkout.Path, path: filepath.Join(checkout.GitDir, "index")}
	i.git = git.Client{Dir: checkout.Path, Env: []string{"GIT_INDEX_FILE=" + i.scratch()}}
	i.clearKilled()
	// An editor's git status holds the lock for a moment now and then.
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		err := i.createLock()
		if err == nil {
			if err = i.copy(); err != nil {
				i.unlock()
			}
			return i, err
		}
		if !errors.Is(err, fs.ErrExist) {
			return i, err
		}
		if pause > time.Second || ctx.Err() != nil {
			const advice = "Try again when it has ended. If none is running, remove its lock first."
			return i, result.Errorf(result.PreconditionFailed, "another git is at work in %s", checkout.Path).
				Hint(advice, text.Command("rm", i.path+".lock"))
		}
		time.Sleep(pause)
	}
}

// createLock links the lock into place, so that no kill can leave it without its mark.
func (i lockedIndex) createLock() error {
	marked := i.scratch() + ".mark"
	// One that a kill left may still be a second name of the lock.
	_ = os.Remove(marked)
	if err := os.WriteFile(marked, []byte(lockMark), 0o666); err != nil {
		return err
	}
	defer os.Remove(marked)
	err := os.Link(marked, i.path+".lock")
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no hard links.
	file, err := os.OpenFile(i.path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(lockMark)
	if err = errors.Join(err, file.Close()); err != nil {
		i.unlock()
	}
	return err
}

// copy keeps the index's time, by which git judges which files to read again.
func (i lockedIndex) copy() error {
	_ = os.Remove(i.scratch() + ".lock")
	content, readErr := os.ReadFile(i.path)
	info, statErr := os.Stat(i.path)
	if err := cmp.Or(readErr, statErr); err != nil {
		return err
	}
	if err := os.WriteFile(i.scratch(), content, info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(i.scratch(), time.Time{}, info.ModTime())
}

func (i lockedIndex) unlock() {
	_ = os.Remove(i.scratch())
	_ = os.Remove(i.path + ".lock")
}

// clearKilled removes a lock with our mark. The caller holds the landing lock, so whoever made that one is dead.
func (i lockedIndex) clearKilled() {
	if content, _ := os.ReadFile(i.path + ".lock"); string(content) == lockMark {
		i.unlock()
	}
}

// dryRun lets git refuse, for reasons of its own, before any file is touched.
func (i lockedIndex) dryRun(from, to string) error {
	// Without this, a file that was only touched counts as edited.
	if _, err := i.git.Write("update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return err
	}
	if _, err := i.git.Write("read-tree", "--dry-run", "-m", "-u", "--no-recurse-submodules", from, to); err != nil {
		return result.Errorf(result.DirtyWorktree, "git cannot update %s: %w", i.root, err).
			Hint("Put away what git names. The task stays queued.", text.Command("git", "-C", i.root, "status"))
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
