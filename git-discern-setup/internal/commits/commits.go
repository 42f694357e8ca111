// Package commits writes and commits setup's own edits in a checkout, and takes them back.
// It leaves alone whatever else the user has changed or staged there.
package commits

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"git-discern/lib/adoption"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Writer works in one checkout.
type Writer struct {
	Root string
	Git  git.Client
	// NoVerify has git skip the commit hooks.
	NoVerify bool
	Warn     func(string)
}

// Write replaces a file whole. A kill leaves the old one or the new one, and no other file that git would add.
func Write(root, path, content string) error {
	scratch, removeScratch, err := envfile.Scratch(root)
	if removeScratch != nil {
		defer removeScratch()
	}
	if err == nil {
		inScratch := renameio.WithTempDir(filepath.Join(root, scratch))
		err = renameio.WriteFile(filepath.Join(root, path), []byte(content), 0o666, inScratch)
	}
	if err != nil {
		return result.Errorf(result.WriteDenied, "cannot write %s: %w", path, err).
			Hint("Make its folder writable. See whose it is.", text.Command("ls", "-ld", root))
	}
	return nil
}

func pathspec(path string) string { return ":(literal)" + path }

// Commit makes the edits and commits them. If git refuses, they are undone.
func (w Writer) Commit(subject string, edits ...adoption.Edit) error {
	before, err := w.Git.Head()
	if err != nil {
		return err
	}
	err = w.writeAndCommit(subject, edits)
	if err == nil {
		return nil
	}
	// A signal can end git after it has made the commit.
	if now, _ := w.Git.Head(); now != before {
		return nil
	}
	for _, edit := range edits {
		if edit.Creates {
			_ = os.Remove(filepath.Join(w.Root, edit.Path))
		} else {
			_ = Write(w.Root, edit.Path, edit.Old)
		}
	}
	if refusal, ok := errors.AsType[*git.Error](err); ok {
		return result.Errorf(result.ApplyFailed, "git did not make the commit %q\n%w", subject, refusal).
			Hint("Mend what git says, and run the command again. With --no-verify, it skips the commit hooks.", "")
	}
	return err
}

func (w Writer) writeAndCommit(subject string, edits []adoption.Edit) error {
	var paths []string
	for _, edit := range edits {
		if err := Write(w.Root, edit.Path, edit.New); err != nil {
			return err
		}
		if ignored, _ := w.Git.Ignores(edit.Path); ignored {
			w.Warn("git ignores " + edit.Path + ", so it is not committed, and no worktree will have it")
		} else {
			paths = append(paths, pathspec(edit.Path))
		}
	}
	if len(paths) == 0 {
		return nil
	}
	onPaths := func(args ...string) error {
		_, err := w.Git.Write(slices.Concat(args, []string{"--"}, paths)...)
		return err
	}
	// The reset unstages a refused edit. After a commit it stages what a hook rewrote, which git
	// does only for the commit. If it fails because the index is locked, nothing got into that either.
	defer func() { _ = onPaths("reset", "--quiet") }()
	if err := onPaths("add"); err != nil {
		return err
	}
	if w.NoVerify {
		return onPaths("commit", "--quiet", "--message", subject, "--no-verify")
	}
	return onPaths("commit", "--quiet", "--message", subject)
}

// Discard gives the changed files the content that they have in HEAD, or removes them if they are new.
func (w Writer) Discard(changes []git.Change) error {
	for _, change := range changes {
		var err error
		if change.Untracked {
			err = os.Remove(filepath.Join(w.Root, change.Path))
		} else {
			_, err = w.Git.Write("restore", "--source=HEAD", "--staged", "--worktree", "--", pathspec(change.Path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
