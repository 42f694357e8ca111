// Package files moves and deletes files so that neither a kill nor a second file system loses any.
package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Exists follows no link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder is false for a link to one.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// ReadIfThere takes a missing file for an empty one.
func ReadIfThere(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// RemoveAll also gets through read-only folders, such as Go's module cache leaves.
func RemoveAll(path string) error {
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

// RemoveIfUnchanged deletes a file only if nothing has written to it or replaced it since it was seen.
func RemoveIfUnchanged(path string, seen fs.FileInfo) (removed bool) {
	now, err := os.Lstat(path)
	if err != nil || seen == nil || !os.SameFile(seen, now) {
		return false
	}
	if now.Size() != seen.Size() || now.Mode() != seen.Mode() || !now.ModTime().Equal(seen.ModTime()) {
		return false
	}
	return os.Remove(path) == nil
}

// Copy keeps modes, times and links, of a file or a whole folder.
func Copy(from, to string) error {
	if output, err := exec.Command("cp", "-pPR", "--", from, to).CombinedOutput(); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}

// Size adds up the regular files below a folder.
func Size(folder string) (bytes int64) {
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

// Set holds paths that are relative to one folder.
type Set map[string]bool

// SetOf makes a set.
func SetOf(paths []string) Set {
	set := make(Set, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// Covers reports whether path, or a folder above it, is in the set.
func (s Set) Covers(path string) bool {
	for ; path != "." && path != "/"; path = filepath.Dir(path) {
		if s[path] {
			return true
		}
	}
	return false
}

// AddFoldersOf adds every folder above path.
func (s Set) AddFoldersOf(path string) {
	for folder := filepath.Dir(path); !s[folder]; folder = filepath.Dir(folder) {
		s[folder] = true
	}
}
