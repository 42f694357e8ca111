package checkout

import (
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Index is what git tracks.
type Index struct {
	// Manifest is git's listing of every entry, and Entries their number.
	Manifest   string
	Entries    int
	Submodules []string
	// HiddenEdits are edited files that git status does not report, because they are
	// marked assume-unchanged or skip-worktree.
	HiddenEdits []string
	// Partial is true if skip-worktree files are absent, as in a sparse checkout.
	Partial bool
}

// Tracks reports whether the path has an entry.
func (i Index) Tracks(path string) bool { return strings.Contains(i.Manifest, "\t"+path+"\x00") }

// ReadIndex lists the index, and looks at each file that git status would not look at.
func (s *State) ReadIndex() (Index, error) {
	manifest, err := s.Git.Index()
	if err != nil {
		return Index{}, err
	}
	index := Index{Manifest: string(manifest)}
	var marked, markedIDs []string
	for entry := range manifest.Entries() {
		index.Entries++
		if entry.Mode == git.Gitlink {
			index.Submodules = append(index.Submodules, entry.Path)
			continue
		}
		if isMarked := entry.SkipsWorktree() || entry.AssumedUnchanged() && entry.Stage == "0"; !isMarked {
			continue
		}
		switch info, err := os.Lstat(filepath.Join(s.Here.Path, entry.Path)); {
		case err != nil && entry.SkipsWorktree():
			index.Partial = true
		case err != nil:
			index.HiddenEdits = append(index.HiddenEdits, entry.Path)
		case info.Mode().IsRegular() && entry.Mode != git.Symlink:
			marked = append(marked, entry.Path)
			markedIDs = append(markedIDs, entry.ID)
		}
	}
	ids, err := s.hashFiles(marked)
	for i, id := range ids {
		if id != markedIDs[i] {
			index.HiddenEdits = append(index.HiddenEdits, marked[i])
		}
	}
	return index, err
}

func (s *State) hashFiles(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// hash-object has no -z, but it understands a quoted path.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var input strings.Builder
	for _, path := range paths {
		input.WriteString(`"` + escape.Replace(path) + "\"\n")
	}
	output, err := s.Git.ReadFrom(input.String(), "hash-object", "--stdin-paths")
	return strings.Fields(output), err
}

func (s *State) hiddenEditsRefusal(paths []string) error {
	// update-index takes only one of the two flags at a time.
	unmark := func(flag string) string {
		return s.Here.GitCommand(append([]string{"update-index", flag, "--"}, paths[:min(len(paths), 50)]...)...)
	}
	return result.Errorf(result.DirtyWorktree,
		"git status hides the edits of %s, marked assume-unchanged or skip-worktree", text.List(paths, 5)).
		Hint("First let git see them; then commit or undo them.",
			unmark("--no-assume-unchanged")+" && "+unmark("--no-skip-worktree"))
}
