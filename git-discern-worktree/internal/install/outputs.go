package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/files"
)

// unshareable is the reason why outputs would not work in another checkout.
type unshareable string

func (u unshareable) Error() string { return string(u) }

// inspect measures the outputs. The error is an unshareable if they are tied to their checkout.
func inspect(ctx context.Context, root string, outputs []string) (size int64, _ error) {
	buffer := make([]byte, 256<<10)
	visit := func(path string, entry fs.DirEntry, err error) error {
		name := path[len(root)+1:]
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, context.Cause(ctx))
		case entry.IsDir() && files.Exists(filepath.Join(path, "pyvenv.cfg")):
			return unshareable(name + " is a virtualenv, which holds its checkout's path")
		case entry.IsDir():
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			return inspectLink(root, name)
		case !entry.Type().IsRegular():
			return unshareable(name + " is no file, folder or link")
		}
		length, found, err := search(path, []byte(root), buffer)
		if found {
			return unshareable(name + " holds its checkout's path")
		}
		size += length
		return err
	}
	for _, output := range outputs {
		if err := filepath.WalkDir(filepath.Join(root, output), visit); err != nil {
			return 0, err
		}
	}
	return size, nil
}

// inspectLink lets through only a relative link within the checkout, as npm makes for a workspace.
func inspectLink(root, name string) error {
	target, err := os.Readlink(filepath.Join(root, name))
	if err == nil && (filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target))) {
		return unshareable(fmt.Sprintf("%s is a link to %s", name, target))
	}
	return err
}

// search looks for needle in a file of any size, through a buffer that is longer than needle.
func search(path string, needle, buffer []byte) (length int64, found bool, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, false, err
	}
	defer file.Close()
	// Each read overlaps the last, in case the needle lies across the two.
	for at := int64(0); ; at += int64(len(buffer) - len(needle)) {
		n, err := file.ReadAt(buffer, at)
		if bytes.Contains(buffer[:n], needle) {
			return 0, true, nil
		}
		if errors.Is(err, io.EOF) {
			return at + int64(n), false, nil
		} else if err != nil {
			return 0, false, err
		}
	}
}
