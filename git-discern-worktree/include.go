package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/verb"
)

const includeFile = ".worktreeinclude"

// includeAction copies the ignored files of the main checkout that .worktreeinclude names.
func (s *setup) includeAction() ([]verb.Action, error) {
	main, err := s.project.Main()
	if main == nil {
		return nil, err
	}
	var patterns string
	if s.includes != nil {
		patterns, err = s.includes()
	} else {
		patterns, err = readIfThere(filepath.Join(main.Path, includeFile))
	}
	if err != nil || patterns == "" {
		return nil, err
	}
	return []verb.Action{{Kind: "env", Label: "include", Note: "the ignored files that " + includeFile + " names", Do: func() error {
		paths, err := included(clientOf(*main), patterns)
		if err != nil {
			return err
		}
		// Within a root, no link that the branch brings can lead a copy out of the worktree.
		root, err := os.OpenRoot(s.checkout.Path)
		if err != nil {
			return err
		}
		defer root.Close()
		for _, path := range paths {
			if err := cmp.Or(context.Cause(s.ctx), s.copyIn(root, main.Path, path)); err != nil {
				return err
			}
		}
		return nil
	}}}, nil
}

// included leaves the matching to git, whose syntax the patterns have.
func included(main git.Client, patterns string) ([]string, error) {
	file, err := os.CreateTemp("", "git-discern-include-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	if _, err := file.WriteString(patterns); cmp.Or(err, file.Close()) != nil {
		return nil, fmt.Errorf("cannot write %s", file.Name())
	}
	matching, err := main.Read("ls-files", "-z", "--others", "--ignored", "--exclude-from="+file.Name())
	if err != nil || matching == "" {
		return nil, err
	}
	// The prefix keeps a name such as ":a" from being read as pathspec magic.
	ignored, err := main.ReadFrom("./"+strings.Join(git.Records(matching), "\x00./")+"\x00", "check-ignore", "-z", "--stdin")
	if git.AnsweredNo(err) {
		return nil, nil
	}
	return git.Records(ignored), err
}

// copyIn never replaces a file, and leaves out nested repositories, sockets and the like.
func (s *setup) copyIn(root *os.Root, from, path string) error {
	path = filepath.Clean(path)
	source := filepath.Join(from, path)
	info, err := os.Lstat(source)
	if _, absent := root.Lstat(path); absent == nil || err != nil {
		return err
	}
	isEnv := slices.Contains(s.config.Worktree.EnvFiles, path) || strings.HasPrefix(filepath.Base(path), ".env") || filepath.Ext(path) == ".env"
	isLink := info.Mode()&fs.ModeSymlink != 0
	if !isLink && !info.Mode().IsRegular() {
		return nil
	}
	if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if isLink {
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return root.Symlink(target, path)
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	content, mode := io.Reader(file), info.Mode().Perm()
	if isEnv {
		whole, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		// With them, the copy would take on the port and the database of its source.
		content, mode = strings.NewReader(envfile.Without(string(whole), identity.IsVariable)), mode&0o700
	}
	// A half-written copy must not pass for a whole one when setup is run again.
	partial := path + ".discern-partial"
	copied, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, content)
	if err = cmp.Or(err, copied.Close()); err != nil {
		return errors.Join(err, root.Remove(partial))
	}
	return root.Rename(partial, path)
}
