package verb

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Explain gives any error a slug and a hint.
func Explain(err error) *result.Error {
	failure, ok := errors.AsType[*result.Error](err)
	if !ok {
		failure = result.Errorf(slugOf(err), "%w", err)
	}
	if hint, locked := lockAdvice(failure); locked && !slices.Contains(failure.Hints, hint) {
		failure.Hints = slices.Insert(failure.Hints, 0, hint)
	}
	if len(failure.Hints) == 0 {
		failure.Hint(adviceOn(failure))
	}
	return failure
}

// lockAdvice is for a lock of git's that we cannot prove to be our own dead child's.
func lockAdvice(err error) (hint result.Hint, locked bool) {
	fault, ok := errors.AsType[*git.Error](err)
	if !ok || len(fault.Locks) == 0 {
		return hint, false
	}
	return result.Hint{
		ID: "git-lock",
		Text: "Git's lock is taken. If no other git is running in this repository, " +
			"remove it, and run the command again.",
		Command: text.Command(append([]string{"rm"}, fault.Locks...)...),
	}, true
}

func slugOf(err error) result.Slug {
	switch {
	case errors.Is(err, syscall.EROFS), isWrite(err) && errors.Is(err, fs.ErrPermission):
		return result.WriteDenied
	case isWrite(err):
		return result.ApplyFailed
	}
	return result.ReadFailed
}

func isWrite(err error) bool {
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return failed.Write
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		reads := []string{"open", "read", "readdirent", "readlink", "stat", "lstat"}
		return isDiskFull(err) || !slices.Contains(reads, failed.Op)
	}
	_, isRename := errors.AsType[*os.LinkError](err)
	return isRename
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// adviceOn is for a failure that brought no advice of its own.
func adviceOn(failure *result.Error) (sentence, command string) {
	if fault, ok := errors.AsType[*git.Error](failure); ok {
		return "See what git says.", fault.Command()
	}
	switch path := nearestExisting(failure); {
	case failure.Slug == result.Interrupted:
		return "Run the same command again to go on.", ""
	case path != "" && isDiskFull(failure):
		return "Free some space on that disk, and run the command again.", text.Command("df", "-h", path)
	case errors.Is(failure, syscall.EROFS):
		return "If a coding agent's sandbox makes that read-only, use the command's MCP tool, " +
			"or have it approved to run outside the sandbox.", ""
	case path != "":
		return "See what is at that path, and who may use it.", text.Command("ls", "-ld", path)
	case Installed("setup"):
		return "Have the repository and its settings checked.", "git discern doctor"
	}
	return "See what git makes of this checkout.", "git status"
}

// nearestExisting is the path that a file system's error names, or the closest folder above it that exists.
func nearestExisting(err error) (path string) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		path = failed.Path
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		path = failed.New
	}
	for filepath.IsAbs(path) {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		path = filepath.Dir(path)
	}
	return ""
}
