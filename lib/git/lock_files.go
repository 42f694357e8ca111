package git

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lockSet is the kinds of lock file that a git command may take.
type lockSet struct {
	Index  bool `json:"index,omitempty"`
	Config bool `json:"config,omitempty"`
	// Head is HEAD, the branch that it is on, and what a merge or a commit keeps beside it.
	Head bool `json:"head,omitempty"`
	// Refs are full names. One that ends in a slash stands for all below it.
	Refs []string `json:"refs,omitempty"`
}

var besideHead = []string{
	"AUTO_MERGE", "CHERRY_PICK_HEAD", "MERGE_AUTOSTASH", "MERGE_MSG", "MERGE_RR", "ORIG_HEAD", "REVERT_HEAD",
}

// locksOf knows the commands that verbs write with. It returns nil for any other.
func locksOf(args []string, input string) *lockSet {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-c" || args[0] == "-C" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	switch args[0] {
	case "add", "checkout-index", "read-tree", "restore", "rm", "update-index", "write-tree":
		return &lockSet{Index: true}
	case "config":
		return &lockSet{Config: true}
	case "sparse-checkout":
		return &lockSet{Index: true, Config: true}
	case "commit", "merge", "reset":
		return &lockSet{Index: true, Head: true}
	case "switch":
		return &lockSet{Index: true, Head: true, Config: true, Refs: branchesAmong(args[1:])}
	case "branch":
		return &lockSet{Config: true, Refs: branchesAmong(args[1:])}
	case "fetch":
		return &lockSet{Refs: []string{Remotes, "refs/tags/", "refs/discern/remotes/"}}
	case "notes":
		return &lockSet{Refs: []string{"refs/notes/"}}
	case "update-ref", "symbolic-ref":
		// No ref's name holds a space.
		words := slices.Concat(args, strings.Fields(strings.ReplaceAll(input, "\x00", " ")))
		head := slices.Contains(words, "HEAD")
		return &lockSet{Head: head, Refs: slices.DeleteFunc(words, func(word string) bool {
			return !strings.HasPrefix(word, "refs/")
		})}
	}
	return nil
}

func branchesAmong(args []string) (refs []string) {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			refs = append(refs, Heads+arg)
		}
	}
	return refs
}

// gitDirs is where a client's git keeps its files.
type gitDirs struct {
	Own    string `json:"git_dir"`
	Common string `json:"common_dir"`
	Index  string `json:"index"`
}

// dirs follows the links that git would, since to ask git would add a process to every write.
func (c Client) dirs() (dirs gitDirs, found bool) {
	start, err := filepath.Abs(c.Dir)
	if err != nil {
		return dirs, false
	}
	own := resolveFrom(start, cmp.Or(c.GitDir, ".git"))
	for folder := start; c.GitDir == "" && !exists(own); own = filepath.Join(folder, ".git") {
		if folder == filepath.Dir(folder) {
			return dirs, false
		}
		folder = filepath.Dir(folder)
	}
	if link, isLink := strings.CutPrefix(firstLine(own), "gitdir: "); isLink {
		own = resolveFrom(filepath.Dir(own), link)
	}
	if own, err = filepath.EvalSymlinks(own); err != nil {
		return dirs, false
	}
	dirs = gitDirs{own, resolveFrom(own, firstLine(filepath.Join(own, "commondir"))), filepath.Join(own, "index")}
	for _, entry := range c.Env {
		if index, set := strings.CutPrefix(entry, "GIT_INDEX_FILE="); set {
			dirs.Index = resolveFrom(start, index)
		}
	}
	return dirs, exists(filepath.Join(dirs.Common, "objects"))
}

// present lists those of the lock files that exist now, whoever holds them.
func (s lockSet) present(dirs gitDirs) (paths []string) {
	refs := s.Refs
	if s.Index {
		paths = append(paths, dirs.Index+".lock")
	}
	if s.Config {
		paths = append(paths, filepath.Join(dirs.Common, "config.lock"))
		paths = append(paths, filepath.Join(dirs.Own, "config.worktree.lock"))
	}
	if s.Head || len(refs) > 0 {
		branch, _ := Line(Client{Dir: dirs.Own, GitDir: dirs.Own}.Read("symbolic-ref", "--quiet", "HEAD"))
		if s.Head && branch != "" {
			refs = append(slices.Clone(refs), branch)
		}
		// To move the branch that is checked out writes HEAD's reflog too.
		if s.Head || slices.Contains(refs, branch) {
			paths = append(paths, filepath.Join(dirs.Own, "HEAD.lock"))
		}
		// Any deletion locks packed-refs, and then creates packed-refs.new, which must not exist either.
		paths = append(paths, filepath.Join(dirs.Common, "packed-refs.new"))
		paths = append(paths, filepath.Join(dirs.Common, "packed-refs.lock"))
		paths = append(paths, locksBelow(filepath.Join(dirs.Common, "reftable"))...)
		paths = append(paths, locksBelow(filepath.Join(dirs.Own, "reftable"))...)
	}
	if s.Head {
		// A commit of some paths builds a second index.
		second, _ := fs.Glob(os.DirFS(dirs.Own), "next-index-*.lock")
		for _, name := range second {
			paths = append(paths, filepath.Join(dirs.Own, name))
		}
		for _, name := range besideHead {
			paths = append(paths, filepath.Join(dirs.Own, name+".lock"))
		}
	}
	for _, ref := range refs {
		if strings.HasSuffix(ref, "/") {
			paths = append(paths, locksBelow(filepath.Join(dirs.Common, ref))...)
		} else {
			paths = append(paths, filepath.Join(dirs.Common, ref+".lock"))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !exists(path) })
}

func locksBelow(folder string) (paths []string) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func resolveFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func firstLine(path string) string {
	content, _ := os.ReadFile(path)
	return strings.TrimRight(string(content), "\r\n")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
