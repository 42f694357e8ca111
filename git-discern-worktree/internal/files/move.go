package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The endings of a copy that is not whole yet, and of an original whose copy is.
const (
	partial = ".discern-partial"
	spent   = ".discern-spent"
)

// needsCopy reports a rename that failed between two file systems, or for a folder that may not be written to.
func needsCopy(err error) bool {
	return errors.Is(err, syscall.EXDEV) || errors.Is(err, syscall.EACCES)
}

// Move takes a file or folder that nothing is writing to, if there is one, to a path that is free.
// After a kill, one of the two places has all of it.
func Move(from, to string) error {
	if !Exists(from) {
		return RemoveAll(from + spent)
	}
	if err := makeFolderLike(filepath.Dir(from), filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); !needsCopy(err) {
		return err
	}
	if err := RemoveAll(to + partial); err != nil {
		return err
	}
	if err := Copy(from, to+partial); err != nil {
		return errors.Join(err, RemoveAll(to+partial))
	}
	if err := os.Rename(to+partial, to); err != nil {
		return err
	}
	if err := os.Rename(from, from+spent); err != nil {
		return err
	}
	return RemoveAll(from + spent)
}

// makeFolderLike makes a folder, and those above it, no more open than their models.
func makeFolderLike(model, folder string) error {
	if Exists(folder) {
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

// mostPasses is how often Gather goes through a folder that keeps filling.
const mostPasses = 100

// Gather moves everything at from to the same place under to, even while a program writes at from.
// What it would replace there goes into a new folder under displaced. After a kill, call it again.
//
// Where it can, it moves a folder in one rename, and a program that stands in that folder then
// writes at the new place. Between file systems it deletes a file only if the copy is still true.
func Gather(from, to, displaced string) error {
	for range mostPasses {
		if !Exists(from) {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := gather(from, to, filepath.Join(NewFolderIn(displaced), "files")); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s cannot be emptied: a program keeps writing there, or a file may not be deleted", from)
}

// NewFolderIn names a folder that no earlier attempt has used.
func NewFolderIn(parent string) string {
	return filepath.Join(parent, strconv.FormatInt(time.Now().UnixNano(), 10))
}

func gather(from, to, displaced string) error {
	info, err := os.Lstat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.IsDir() && IsFolder(to) {
		return gatherEntries(from, to, displaced, info)
	}
	if err := Move(to, displaced); err != nil {
		return err
	}
	err = os.Rename(from, to)
	switch {
	case !needsCopy(err):
	case info.IsDir():
		return copyFolder(from, to, displaced, info)
	default:
		if err = copyFile(from, to, info); err == nil {
			RemoveIfUnchanged(from, info)
		}
	}
	if err != nil && !Exists(from) {
		// Its writer has deleted it.
		return nil
	}
	return err
}

func copyFolder(from, to, displaced string, info fs.FileInfo) error {
	if err := os.Mkdir(to, info.Mode().Perm()|0o700); err != nil {
		return err
	}
	if err := gatherEntries(from, to, displaced, info); err != nil {
		return err
	}
	return os.Chmod(to, info.Mode())
}

func gatherEntries(from, to, displaced string, info fs.FileInfo) error {
	MakeWritable(from, info)
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	// Otherwise every pass would copy the same files.
	if err := unix.Access(from, unix.W_OK); err != nil && len(entries) > 0 {
		return &fs.PathError{Op: "empty", Path: from, Err: err}
	}
	for _, entry := range entries {
		name := entry.Name()
		if err := gather(filepath.Join(from, name), filepath.Join(to, name),
			filepath.Join(displaced, name)); err != nil {
			return err
		}
	}
	// This fails if something new has come, which the next pass takes.
	_ = syscall.Rmdir(from)
	return nil
}

// MakeWritable lets the owner of a read-only folder empty it.
func MakeWritable(folder string, info fs.FileInfo) {
	if info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(folder, info.Mode()|0o700)
	}
}

// copyFile starts no process, since it must outrun a program that is still making files.
func copyFile(from, to string, info fs.FileInfo) error {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if !info.Mode().IsRegular() {
		// A socket or a pipe has no content.
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	// A copy that a kill cuts short is displaced by the next one, since the original is still there.
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	if err := os.Chmod(to, info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}
