package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
)

func (r *run) write(path, content string) error {
	if err := renameio.WriteFile(filepath.Join(r.project.Here.Path, path), []byte(content), 0o666); err != nil {
		return result.Errorf(result.WriteDenied, "cannot write %s: %v", path, err).Hint("Make its folder writable.", "")
	}
	return nil
}

func (r *run) isIgnored(path string) bool {
	ignored, _ := r.project.Git.Ignores(path)
	return ignored
}

func pathspec(path string) string { return ":(literal)" + path }

// commit makes the edits and commits them, and nothing else. If git refuses, they are undone.
func (r *run) commit(subject string, edits ...adoption.Edit) error {
	client := r.project.Git
	before, err := r.project.Git.Head()
	paths := []string{"--"}
	for _, edit := range edits {
		if err == nil {
			err = r.write(edit.Path, edit.New)
		}
		if r.isIgnored(edit.Path) {
			r.Warn("git ignores " + edit.Path + ", so it is not committed, and no worktree will have it")
		} else {
			paths = append(paths, pathspec(edit.Path))
		}
	}
	if err == nil && len(paths) > 1 {
		args := []string{"commit", "--quiet", "--message", subject}
		if r.noVerify {
			args = append(args, "--no-verify")
		}
		if _, err = client.Write(append([]string{"add"}, paths...)...); err == nil {
			_, err = client.Write(append(args, paths...)...)
		}
	}
	if len(paths) > 1 {
		// This unstages a refused edit, and stages what a hook rewrote, which git does only for the commit.
		// If the index is locked, nothing got into it either.
		_, _ = client.Write(append([]string{"reset", "--quiet"}, paths...)...)
	}
	// A signal can end git after its work is done.
	if now, _ := r.project.Git.Head(); err == nil || now != before {
		return nil
	}
	for _, edit := range edits {
		if edit.Creates {
			_ = os.Remove(filepath.Join(r.project.Here.Path, edit.Path))
		} else {
			_ = r.write(edit.Path, edit.Old)
		}
	}
	if refusal, ok := errors.AsType[*git.Error](err); ok {
		return result.Errorf(result.ApplyFailed, "git did not make the commit %q\n%v", subject, refusal).
			Hint("Mend what git says, and run the command again. With --no-verify, it skips the commit hooks.", "")
	}
	return err
}

// halfDone lists the uncommitted files that hold no change but ours, as a kill before a commit leaves them.
func (r *run) halfDone() (changes []git.Change) {
	root := r.project.Here.Path
	for name, overwrite := range map[string]func(string) (string, error){adoption.AgentsFile: adoption.WithBlock, config.FileName: withAllMeta} {
		file, err := adoption.Open(root, name)
		i := slices.IndexFunc(r.changes, func(change git.Change) bool { return change.Path == file.Path })
		if err != nil || i < 0 || file.Creates {
			continue
		}
		committed, _, headErr := r.project.Git.File("HEAD", file.Path)
		staged, _, indexErr := r.project.Git.File("", file.Path)
		outcomes := map[string]bool{}
		for _, content := range []string{committed, staged, file.Old} {
			outcome, failure := overwrite(strings.ReplaceAll(content, "\r\n", "\n"))
			outcomes[outcome], err = true, errors.Join(err, failure)
		}
		if errors.Join(err, headErr, indexErr) == nil && len(outcomes) == 1 && file.Old != committed {
			changes = append(changes, r.changes[i])
		}
	}
	return changes
}

// withAllMeta sets every key that we write, in the order that we write them.
func withAllMeta(content string) (string, error) {
	content, err := adoption.WithVersion(content)
	if err != nil {
		return "", err
	}
	return withMarker(content, true)
}

func (r *run) putBack(changes []git.Change) error {
	for _, change := range changes {
		var err error
		if change.Untracked {
			err = os.Remove(filepath.Join(r.project.Here.Path, change.Path))
		} else {
			_, err = r.project.Git.Write("restore", "--source=HEAD", "--staged", "--worktree", "--", pathspec(change.Path))
		}
		if err != nil {
			return err
		}
	}
	return r.reread()
}
