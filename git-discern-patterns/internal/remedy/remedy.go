// Package remedy finds the command that mends a file or folder of the logbook that cannot be used.
package remedy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Add puts a command that mends the cause before a failure's other hints, if the cause is a file or
// folder under stateDir of the wrong kind or mode. It returns any other error, and nil, as it is.
func Add(err error, stateDir string) error {
	sentence, command := find(err, stateDir)
	if command == "" {
		return err
	}
	failure, ok := errors.AsType[*result.Error](err)
	if !ok {
		// Explain chooses the slug, and adds a general hint that ours replaces.
		failure = verb.Explain(err)
		failure.Hints = nil
	}
	hint := result.Hint{ID: string(failure.Slug), Text: sentence, Command: command}
	failure.Hints = slices.Insert(failure.Hints, 0, hint)
	return failure
}

func find(err error, stateDir string) (sentence, command string) {
	for _, path := range suspects(err, stateDir) {
		info, statErr := os.Stat(path)
		switch {
		case statErr != nil:
		case errors.Is(err, syscall.ENOTDIR) && !info.IsDir():
			return NotAFolder(path)
		case errors.Is(err, fs.ErrPermission) && locksOutOwner(info):
			return "Give yourself access to it, then try again.", text.Command("chmod", "u+rwX", path)
		}
	}
	return "", ""
}

// suspects lists the paths that an error names, each followed by the folders above it as far as stateDir.
func suspects(err error, stateDir string) (paths []string) {
	var named []string
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		named = []string{pathErr.Path}
	} else if renameErr, ok := errors.AsType[*os.LinkError](err); ok {
		named = []string{renameErr.Old, renameErr.New}
	}
	for _, path := range named {
		for ; path == stateDir || strings.HasPrefix(path, stateDir+"/"); path = filepath.Dir(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// locksOutOwner reports a file or folder of our own whose mode denies us something. Only an owner may run chmod.
func locksOutOwner(info fs.FileInfo) bool {
	needed := fs.FileMode(0o600)
	if info.IsDir() {
		needed = 0o700
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode()&needed != needed
}

// NotAFolder advises on a file or link that stands where a folder must be. Its command deletes nothing.
func NotAFolder(path string) (sentence, command string) {
	aside := path + ".old"
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s.old-%d", path, n)
	}
	move := text.Command("mv", path, aside)
	if target, err := os.Stat(path); err == nil && target.IsDir() {
		copyBack := text.Command("cp", "-R", aside+"/.", path)
		return "It is a link. Put a copy of the folder in its place, then try again.", move + " && " + copyBack
	}
	return "Move it out of the way, then try again.", move
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
