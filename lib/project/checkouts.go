package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const stateFolder = "discern"

// Checkout is the main checkout or a linked worktree.
type Checkout struct {
	git.Worktree
	// GitDir is the checkout's own git directory. Its name outlasts a move.
	GitDir string
	Main   bool
}

// Name is git's name for a linked worktree.
func (c Checkout) Name() string { return filepath.Base(c.GitDir) }

// StateDir holds the records that go when the checkout goes.
func (c Checkout) StateDir() string { return filepath.Join(c.GitDir, stateFolder) }

// GitCommand is a git command for the checkout, to paste anywhere.
func (c Checkout) GitCommand(words ...string) string {
	return text.Command(append([]string{"git", "-C", c.Path}, words...)...)
}

// Linked reports whether the checkout's folder is there, with a .git that leads
// to the checkout's own git directory.
func (c Checkout) Linked() bool {
	if c.Path == "" {
		return false
	}
	dotGit := filepath.Join(c.Path, ".git")
	return Resolve(dotGit) == c.GitDir || followLink(dotGit, "gitdir: ") == c.GitDir
}

// followLink resolves the path in one of git's link files, which may be relative to that file.
func followLink(file, prefix string) string {
	content, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	if err != nil || !ok || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Dir(file) + "/" + path
	}
	return Resolve(path)
}

// Main returns the main checkout, or nil if there is none or it cannot be found.
func (p *Project) Main() (*Checkout, error) { return p.mainCheckout() }

func (p *Project) findMain() (*Checkout, error) {
	checkouts := []Checkout{p.Here}
	if !p.Here.Main {
		var err error
		if checkouts, err = p.Checkouts(); err != nil {
			return nil, err
		}
	}
	if len(checkouts) == 0 || !checkouts[0].Main || checkouts[0].Path == "" {
		return nil, nil
	}
	return &checkouts[0], nil
}

// Checkouts lists the main checkout, if there is one, and then the others. The
// main checkout's Path is empty when git has no record of where it is.
func (p *Project) Checkouts() ([]Checkout, error) {
	worktrees, err := p.worktrees()
	if err != nil {
		return nil, err
	}
	gitDirs := p.gitDirsByPath()
	var checkouts []Checkout
	for _, worktree := range worktrees[1:] {
		worktree.Path = Resolve(worktree.Path)
		// An entry without a match was removed between the two looks.
		if matches := gitDirs[worktree.Path]; len(matches) > 0 {
			checkouts = append(checkouts, Checkout{Worktree: worktree, GitDir: matches[0]})
			gitDirs[worktree.Path] = matches[1:]
		}
	}
	// Git does not notice a worktree that was moved by hand, but from inside it we do.
	if i := slices.IndexFunc(checkouts,
		func(c Checkout) bool { return c.GitDir == p.Here.GitDir }); i >= 0 && p.Here.Path != "" {
		checkouts[i].Path = p.Here.Path
	}
	if first := worktrees[0]; !first.Bare {
		first.Path = p.mainPath(first.Path, checkouts)
		return slices.Insert(checkouts, 0, Checkout{Worktree: first, GitDir: p.CommonDir, Main: true}), nil
	}
	trunk, err := p.Trunk()
	if i := slices.IndexFunc(checkouts, func(c Checkout) bool { return trunk != "" && c.Holds(trunk) }); i >= 0 {
		main := checkouts[i]
		main.Main = true
		checkouts = slices.Insert(slices.Delete(checkouts, i, i+1), 0, main)
	}
	return checkouts, err
}

// worktrees retries for a moment: git fails while another process is halfway
// through writing an entry, and other tools take no lock for that.
func (p *Project) worktrees() (worktrees []git.Worktree, err error) {
	for pause := 10 * time.Millisecond; pause < time.Second; pause *= 2 {
		if worktrees, err = p.Git.Worktrees(); err == nil {
			return worktrees, nil
		}
		time.Sleep(pause)
	}
	failure := result.Errorf(result.ReadFailed, "cannot list the worktrees: %v", err)
	for _, gitDir := range p.LinkedGitDirs() {
		link := filepath.Join(gitDir, "commondir")
		if info, err := os.Stat(link); err == nil && info.Size() == 0 {
			advice := "Git's entry for " + filepath.Base(gitDir) + " is half written. " +
				"If no other git is at work, complete it."
			return nil, failure.Hint(advice, "echo ../.. >"+text.Quote(link))
		}
	}
	return nil, failure.Hint("See what git says.", "git worktree list")
}

// LinkedGitDirs lists the git directories of the linked worktrees, without asking git.
func (p *Project) LinkedGitDirs() (gitDirs []string) {
	folder := filepath.Join(p.CommonDir, "worktrees")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		gitDirs = append(gitDirs, filepath.Join(folder, entry.Name()))
	}
	return gitDirs
}

// gitDirsByPath reads the links of gitrepository-layout(5), since no git command
// lists worktrees by name.
func (p *Project) gitDirsByPath() map[string][]string {
	byPath := map[string][]string{}
	for _, gitDir := range p.LinkedGitDirs() {
		path := strings.TrimSuffix(followLink(filepath.Join(gitDir, "gitdir"), ""), "/.git")
		byPath[path] = append(byPath[path], gitDir)
	}
	return byPath
}
