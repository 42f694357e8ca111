package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func readIfThere(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// removeAll also gets through read-only folders, such as Go's module cache leaves.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// transfer puts what is at from at to, unless that has been done. Between two
// disks it copies, and leaves the original for whoever clears its folder.
func transfer(from, to string) error {
	if !exists(from) || exists(to) {
		return nil
	}
	if err := makeFolderLike(filepath.Dir(from), filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	partial := to + ".discern-partial"
	if err := cmp.Or(removeAll(partial), copyTree(from, partial)); err != nil {
		return errors.Join(err, removeAll(partial))
	}
	return os.Rename(partial, to)
}

// relocate is transfer that leaves nothing behind.
func relocate(from, to string) error {
	if err := transfer(from, to); err != nil {
		return err
	}
	return removeAll(from)
}

// makeFolderLike makes a folder, and those above it, no more open than their models.
func makeFolderLike(model, folder string) error {
	if exists(folder) {
		return nil
	}
	info, err := os.Stat(model)
	if err != nil {
		return err
	}
	if err := makeFolderLike(filepath.Dir(model), filepath.Dir(folder)); err != nil {
		return err
	}
	return os.Mkdir(folder, info.Mode().Perm()|0o700)
}

// copyTree keeps modes, times and links.
func copyTree(from, to string) error {
	if output, err := exec.Command("cp", "-pPR", "--", from, to).CombinedOutput(); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}

func sizeOf(folder string) (bytes int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
