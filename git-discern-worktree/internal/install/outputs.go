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
	"slices"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/identity"
)

// unshareable is the reason why outputs would not work in another checkout.
type unshareable string

func (u unshareable) Error() string { return string(u) }

// inspect measures the outputs. The error is an unshareable if they are tied to their checkout,
// as by its path or by one of its own values.
func inspect(ctx context.Context, root string, outputs []string, own []identity.Variable) (size int64, _ error) {
	own = append([]identity.Variable{{Name: "path", Value: root}}, own...)
	var values []string
	for _, variable := range own {
		values = append(values, variable.Value)
	}
	finder := newFinder(values, 256<<10)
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
		length, found, err := finder.search(path)
		if found >= 0 {
			return unshareable(name + " holds its checkout's " + own[found].Name)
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

// finder looks for texts in files of any size, through one buffer.
type finder struct {
	needles [][]byte
	// step is how far each read advances. The rest of the buffer is read twice, in case a text lies across two reads.
	step   int
	buffer []byte
}

func newFinder(texts []string, step int) finder {
	f, longest := finder{step: step}, 0
	for _, text := range texts {
		f.needles, longest = append(f.needles, []byte(text)), max(longest, len(text))
	}
	f.buffer = make([]byte, step+longest)
	return f
}

// search returns the index of a text that the file holds, or else -1 and the file's length.
func (f finder) search(path string) (length int64, found int, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, -1, err
	}
	defer file.Close()
	for at := int64(0); ; at += int64(f.step) {
		n, err := file.ReadAt(f.buffer, at)
		isHeld := func(needle []byte) bool { return bytes.Contains(f.buffer[:n], needle) }
		if found := slices.IndexFunc(f.needles, isHeld); found >= 0 {
			return 0, found, nil
		}
		if errors.Is(err, io.EOF) {
			return at + int64(n), -1, nil
		} else if err != nil {
			return 0, -1, err
		}
	}
}
