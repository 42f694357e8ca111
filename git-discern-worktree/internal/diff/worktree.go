package diff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
)

// compareFiles compares with the worktree's files. Git shows only those that the index lists,
// so it is given a copy of the index that lists the untracked ones too.
func (d *Result) compareFiles(c comparison, r Request) error {
	checkout := r.Subject.Checkout
	folder, err := os.MkdirTemp("", "git-discern-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	index := filepath.Join(folder, "index")
	if err := copyIndex(filepath.Join(checkout.GitDir, "index"), index); err != nil {
		return err
	}
	c.client.Env = append(slices.Clone(c.client.Env), "GIT_INDEX_FILE="+index)
	// A split index would get a new shared part in the git directory.
	c.client.Settings = []string{"core.splitIndex=false", "core.ignoreStat=false"}
	c.client = c.client.WithoutHooks()
	atRoot := c.client
	atRoot.Dir = checkout.Path
	changes, err := atRoot.Changes()
	if err != nil {
		return err
	}
	uncommitted := map[string]git.Change{}
	var untracked []string
	for _, change := range changes {
		uncommitted[change.Path] = change
		switch {
		case !change.Untracked:
		case strings.HasSuffix(change.Path, "/"):
			d.Nested = append(d.Nested, change.Path)
		default:
			untracked = append(untracked, change.Path)
		}
	}
	if err := listInIndex(atRoot, untracked); err != nil {
		return err
	}
	if err := d.compare(c, r); err != nil {
		return err
	}
	for i := range d.Files {
		file := &d.Files[i]
		change, found := uncommitted[file.Path]
		file.Uncommitted, file.Untracked = found, change.Untracked
	}
	return nil
}

// copyIndex keeps the index's time, by which git judges which files to read again.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// listInIndex enters each file as empty and with no time, so that git reads its content and mode from the disk.
// Unlike `git add`, this stores no object and runs no filter.
func listInIndex(client git.Client, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	empty, err := git.Line(client.Read("hash-object", "--stdin"))
	if err != nil {
		return err
	}
	var entries []string
	for _, path := range paths {
		entries = append(entries, "100644 "+empty+"\t"+path)
	}
	_, err = client.ReadFrom(git.Terminated(entries), "update-index", "-z", "--index-info")
	return err
}
