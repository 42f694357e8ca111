package reuse

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/git"
)

// file is a tracked path with git's id for its content.
type file struct {
	path string
	git.Entry
}

// uncommitted stands for the mode and the content of a file that differs from the commit. No pass has it.
var uncommitted = git.Entry{Mode: "uncommitted"}

// Tree is the files that inputs are matched against.
type Tree struct {
	// files are sorted by path, and the other fields refer to them by position.
	files []file
	// indirect are the symbolic links and the submodules, behind which lie files that git does not list.
	indirect []int
	// targets has the text of each symbolic link.
	targets map[int]string
	// matches holds the answers of match.
	matches map[string][]int
}

func readTree(s *checkout.State, known *checkout.Index) (*Tree, error) {
	switch {
	case !s.HasFiles():
		return treeOfCommit(s.Git, s.Here.Head)
	case known != nil:
		return treeOfCheckout(s, *known)
	}
	index, err := s.ReadIndex()
	if err != nil {
		return nil, err
	}
	return treeOfCheckout(s, index)
}

// treeOfCheckout has the files of the index, and marks those that have uncommitted changes.
func treeOfCheckout(s *checkout.State, index checkout.Index) (*Tree, error) {
	changed := map[string]bool{}
	for _, path := range slices.Concat(git.Paths(s.Uncommitted), index.HiddenEdits) {
		changed[strings.TrimSuffix(path, "/")] = true
	}
	files := make([]file, 0, index.Entries+len(changed))
	for entry := range git.Index(index.Manifest).Entries() {
		if !changed[entry.Path] {
			files = append(files, file{entry.Path, entry.Entry})
		}
	}
	for path := range changed {
		files = append(files, file{path, uncommitted})
	}
	return newTree(s.Git, files)
}

func treeOfCommit(repo git.Client, commit string) (*Tree, error) {
	output, err := repo.Read("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, record := range git.Records(output) {
		var f file
		f.Mode, record, _ = strings.Cut(record, " ")
		_, record, _ = strings.Cut(record, " ")
		f.ID, f.path, _ = strings.Cut(record, "\t")
		files = append(files, f)
	}
	return newTree(repo, files)
}

func newTree(repo git.Client, files []file) (*Tree, error) {
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	t := &Tree{files: files, targets: map[int]string{}, matches: map[string][]int{}}
	var links []int
	for i, f := range files {
		if f.Mode == git.Symlink {
			links = append(links, i)
		}
		if f.Mode == git.Symlink || f.Mode == git.Gitlink {
			t.indirect = append(t.indirect, i)
		}
	}
	return t, t.readTargets(repo, links)
}

// readTargets leaves out a link whose blob a partial clone lacks.
func (t *Tree) readTargets(repo git.Client, links []int) error {
	if len(links) == 0 {
		return nil
	}
	var ids strings.Builder
	for _, i := range links {
		ids.WriteString(t.files[i].ID + "\n")
	}
	output, err := repo.ReadFrom(ids.String(), "cat-file", "--batch=%(objectsize)")
	for _, i := range links {
		var header string
		header, output, _ = strings.Cut(output, "\n")
		if size, notSize := strconv.Atoi(header); notSize == nil && size < len(output) {
			t.targets[i], output = output[:size], output[size+1:]
		}
	}
	return err
}

// find is the position of a path, or of the first one after it.
func (t *Tree) find(path string) (position int, found bool) {
	byPath := func(f file, path string) int { return strings.Compare(f.path, path) }
	return slices.BinarySearchFunc(t.files, path, byPath)
}

// withPrefix lists the files whose paths begin with a text.
func (t *Tree) withPrefix(prefix string) (positions []int) {
	for i, _ := t.find(prefix); i < len(t.files) && strings.HasPrefix(t.files[i].path, prefix); i++ {
		positions = append(positions, i)
	}
	return positions
}

// mostLinks is how many links in a row the kernel follows.
const mostLinks = 40

// destination is where a path leads, once its links are followed.
type destination struct {
	// links are those on the way.
	links []int
	// files are the file that it ends at, the files of the folder, or the submodule that it enters.
	// There are none if it ends at something that git does not track.
	files []int
	// hasFiles is true for a folder and a submodule.
	hasFiles bool
}

// follow resolves a path as the kernel would in a checkout.
func (t *Tree) follow(path string) (d destination) {
	var folder []string
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		switch {
		case name == "" || name == ".":
			continue
		case name == ".." && len(folder) == 0:
			return d
		case name == "..":
			folder = folder[:len(folder)-1]
			continue
		}
		here := strings.Join(append(slices.Clip(folder), name), "/")
		i, found := t.find(here)
		switch {
		case !found && !t.isFolder(here):
			return d
		case !found:
			folder = append(folder, name)
		case t.files[i].Mode != git.Symlink:
			d.files, d.hasFiles = []int{i}, t.files[i].Mode == git.Gitlink
			return d
		default:
			d.links = append(d.links, i)
			target := t.targets[i]
			if target == "" || target[0] == '/' || len(d.links) > mostLinks {
				return d
			}
			rest = append(strings.Split(target, "/"), rest...)
		}
	}
	d.files, d.hasFiles = t.withPrefix(strings.Join(append(folder, ""), "/")), true
	return d
}

func (t *Tree) isFolder(path string) bool {
	i, _ := t.find(path + "/")
	return i < len(t.files) && strings.HasPrefix(t.files[i].path, path+"/")
}
