// Package hooks looks after the git hooks that all checkouts of a repository share.
//
// Hook managers such as lefthook and pre-commit write the path of the checkout in which they
// were installed into those hooks. Once that checkout is gone, nobody can commit.
package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

// kind is the form in which an entry is kept.
type kind string

const (
	script  kind = "script"
	symlink kind = "symlink"
	setting kind = "setting"
)

const hooksPathKey = "core.hookspath"

// A larger file is a compiled program, in which no path can be replaced.
const largestScript = 256 << 10

// entry is a file among the hooks, or a setting of the repository that leads git to one.
type entry struct {
	// Name is the file's path, or the setting's key.
	Name string `json:"name"`
	Kind kind   `json:"kind"`
	// Content is the script, the link's target or the setting's value. It need not be UTF-8.
	Content []byte      `json:"content"`
	Mode    fs.FileMode `json:"mode,omitempty"`
}

func (e entry) equal(other entry) bool {
	return e.Kind == other.Kind && e.Mode == other.Mode && slices.Equal(e.Content, other.Content)
}

// label is what a person calls the entry.
func (e entry) label() string {
	switch {
	case e.Name == hooksPathKey:
		return "the setting core.hooksPath"
	case e.Kind == setting:
		return "the setting " + e.Name
	}
	return "the hook " + e.Name
}

func find(entries []entry, name string) (entry, bool) {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.Name == name })
	if i < 0 {
		return entry{}, false
	}
	return entries[i], true
}

// readShared lists the settings, the repository's own hooks, and those in a core.hooksPath that
// is the same for all checkouts.
func readShared(p *project.Project) (entries []entry, _ error) {
	output, err := p.Repo().Read("config", "--local", "-z", "--get-regexp", `^(core\.hookspath|hook\..*\.command)$`)
	if err != nil && !git.AnsweredNo(err) {
		return nil, err
	}
	// Of two values for one key, git uses the last.
	for _, record := range slices.Backward(git.Records(output)) {
		key, value, _ := strings.Cut(record, "\n")
		if _, seen := find(entries, key); !seen {
			entries = append(entries, entry{Name: key, Kind: setting, Content: []byte(value)})
		}
	}
	folders := []string{filepath.Join(p.CommonDir, "hooks")}
	if path, ok := find(entries, hooksPathKey); ok && filepath.IsAbs(string(path.Content)) {
		folders = slices.Compact(append(folders, filepath.Clean(string(path.Content))))
	}
	for _, folder := range folders {
		files, err := readFolder(folder)
		if err != nil {
			return nil, err
		}
		entries = append(entries, files...)
	}
	return entries, nil
}

// readFolder gives only the link for a folder that is one: the files behind it are some checkout's own.
func readFolder(folder string) (entries []entry, _ error) {
	if target, err := os.Readlink(folder); err == nil {
		return []entry{{Name: folder, Kind: symlink, Content: []byte(target)}}, nil
	}
	// Git runs no hook from a folder that it cannot list, such as /dev/null.
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if target, err := os.Readlink(path); err == nil {
			entries = append(entries, entry{Name: path, Kind: symlink, Content: []byte(target)})
			continue
		}
		info, err := file.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > largestScript || strings.HasSuffix(path, ".sample") {
			continue
		}
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{Name: path, Kind: script, Content: content, Mode: info.Mode().Perm()})
	}
	return entries, nil
}

func (e entry) write(p *project.Project) error {
	if e.Kind == setting {
		_, err := p.Repo().Write("config", "--local", "--replace-all", "--", e.Name, string(e.Content))
		return err
	}
	folder := filepath.Dir(e.Name)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if e.Kind == symlink {
		return renameio.Symlink(string(e.Content), e.Name)
	}
	return renameio.WriteFile(e.Name, e.Content, e.Mode, renameio.WithTempDir(folder),
		renameio.WithStaticPermissions(e.Mode))
}

func (e entry) remove(p *project.Project) error {
	if e.Kind == setting {
		_, err := p.Repo().Write("config", "--local", "--unset-all", "--", e.Name)
		return err
	}
	return os.Remove(e.Name)
}
