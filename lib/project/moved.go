package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// LinkAdvice says what to do about a linked worktree that git has lost track of: one that is
// not Linked, or is Here and Prunable. The hint's ID tells which case it is:
//
//   - "worktree-moved": the folder was found at another path, and the command records that.
//   - "worktree-unlinked": the folder is in place, and the command mends its .git.
//   - "worktree-foreign": the path is now another repository's, and the command only looks.
//   - "worktree-missing": the folder was not found, and the command removes the task and loses no commit.
//
// Only a missing worktree may be removed. A removal would cut the others off from their index and HEAD.
func (p *Project) LinkAdvice(checkout Checkout) result.Hint {
	return p.linkAdvice(checkout, p.trunkContains)
}

// LandedLinkAdvice is LinkAdvice for a worktree whose commits are known to have landed, if only as copies.
func (p *Project) LandedLinkAdvice(checkout Checkout) result.Hint {
	return p.linkAdvice(checkout, func(string) bool { return true })
}

// trunkContains says no if it cannot tell.
func (p *Project) trunkContains(commit string) bool {
	trunk, err := p.Trunk()
	if err != nil || trunk == "" || commit == "" {
		return false
	}
	contained, _ := p.Repo().Contains(git.Heads+trunk, commit)
	return contained
}

// MissingAdvice is for a worktree whose folder is gone. A plain drop would refuse one that has not landed.
func MissingAdvice(checkout Checkout, landed bool) result.Hint {
	words, remedy := []string{"drop"}, "drop the task"
	switch {
	case landed:
	case checkout.Branch != "" && checkout.Head != "":
		words, remedy = []string{"park"}, "park the task, which keeps its commits"
	default:
		words, remedy = []string{"drop", "--force"}, "drop the task, with its commits saved for 30 days"
	}
	command := text.Command(slices.Concat([]string{"git", "discern", "worktree"}, words, []string{checkout.Path})...)
	if checkout.Locked {
		command = text.Command("git", "worktree", "unlock", checkout.Path) + " && " + command
	}
	return result.Hint{ID: "worktree-missing", Command: command,
		Text: "The folder of " + checkout.Name() + " is gone. If it was moved, run git worktree repair NEW-PATH " +
			"in the main checkout. Only if it was deleted, " + remedy + "."}
}

func (p *Project) linkAdvice(checkout Checkout, hasLanded func(commit string) bool) result.Hint {
	name, home := checkout.Name(), p.Home()
	moved := func(path string) result.Hint {
		return result.Hint{ID: "worktree-moved",
			Text:    name + " was moved to " + path + ", and git still has its old path.",
			Command: text.Command("git", "-C", home, "worktree", "repair", path)}
	}
	if checkout.Linked() {
		return moved(checkout.Path)
	}
	if path := p.findMoved(checkout); path != "" {
		return moved(path)
	}
	if !isFolder(checkout.Path) {
		return MissingAdvice(checkout, hasLanded(checkout.Head))
	}
	if dotGit := filepath.Join(checkout.Path, ".git"); isFolder(dotGit) || isFolder(gitDirOf(checkout.Path)) {
		return result.Hint{ID: "worktree-foreign", Command: checkout.GitCommand("worktree", "list"),
			Text: checkout.Path + " now belongs to another repository, as happens when one is copied. " +
				"Work on it from that one."}
	}
	return result.Hint{ID: "worktree-unlinked", Command: text.Command("git", "-C", home, "worktree", "repair"),
		Text: name + " has lost its link to this repository, as happens when the repository is moved."}
}

// findMoved looks for a worktree's folder in the places where a move usually leaves it.
func (p *Project) findMoved(checkout Checkout) string {
	home := p.Home()
	ownFolders := []string{home + ".worktrees", home}
	isIt := func(path string) bool {
		gitDir := gitDirOf(path)
		if gitDir == checkout.GitDir {
			return true
		}
		if path == checkout.Path || filepath.Base(gitDir) != checkout.Name() || isFolder(gitDir) {
			return false
		}
		// The link leads nowhere, so a repository has moved too. Another one may have a worktree of this name.
		oldCommonDir := filepath.Dir(filepath.Dir(gitDir))
		return defaultSlug(oldCommonDir) == defaultSlug(p.CommonDir) || Within(ownFolders[0],
			path) || Within(ownFolders[1], path)
	}
	for _, path := range movedPaths(checkout.Path, home) {
		if isIt(path) {
			return path
		}
	}
	for _, folder := range append(ownFolders, filepath.Dir(checkout.Path), filepath.Dir(home)) {
		for _, path := range p.worktreesIn(folder)[checkout.Name()] {
			if isIt(path) {
				return path
			}
		}
	}
	return ""
}

// worktreesIn lists the worktrees directly in a folder, by git's name for them. The
// answer is kept, so that many lost worktrees cost one pass over the folder.
func (p *Project) worktreesIn(folder string) map[string][]string {
	if known, ok := p.scanned.Load(folder); ok {
		return known.(map[string][]string)
	}
	byName := map[string][]string{}
	for _, path := range children(folder) {
		if gitDir := gitDirOf(path); gitDir != "" {
			byName[filepath.Base(gitDir)] = append(byName[filepath.Base(gitDir)], path)
		}
	}
	p.scanned.Store(folder, byName)
	return byName
}

// lostRepositoryAdvice is for a worktree whose .git names a git directory that is not there.
func lostRepositoryAdvice(worktree, gitDir string) (advice, command string) {
	oldCommonDir := filepath.Dir(filepath.Dir(gitDir))
	if isFolder(oldCommonDir) {
		return "The repository no longer lists this worktree. Its files are as they were; " +
				"copy what you need into one that it lists.",
			text.Command("git", "-C", oldCommonDir, "worktree", "list")
	}
	// Next to the usual root of worktrees stands the main checkout of the same name.
	candidates := append(movedPaths(oldCommonDir, worktree),
		strings.TrimSuffix(filepath.Dir(worktree), ".worktrees")+"/.git")
	oldHome := strings.TrimSuffix(oldCommonDir, "/.git")
	for _, folder := range children(filepath.Dir(oldHome)) {
		candidates = append(candidates, folder+strings.TrimPrefix(oldCommonDir, oldHome))
	}
	for _, commonDir := range candidates {
		backLink := followLink(filepath.Join(commonDir, "worktrees", filepath.Base(gitDir), "gitdir"), "")
		if listed := filepath.Dir(backLink); backLink != "" && (listed == worktree || !isFolder(listed)) {
			home := strings.TrimSuffix(commonDir, "/.git")
			return "The repository was moved to " + home + ". Link the two again.",
				text.Command("git", "-C", home, "worktree", "repair", worktree)
		}
	}
	return "If the repository was moved, go to its new place and run this there.", text.Command("git", "worktree",
		"repair", worktree)
}

// movedPaths lists where an old path would be now, had it moved along with a folder at or
// above near. The candidates that keep more of the old path come first.
func movedPaths(old, near string) (paths []string) {
	for _, tail, ok := strings.Cut(old, "/"); ok; _, tail, ok = strings.Cut(tail, "/") {
		for folder := near; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			paths = append(paths, filepath.Join(folder, tail))
		}
	}
	return paths
}

// gitDirOf is the path in a folder's .git file, or empty if it has no such file.
func gitDirOf(folder string) string { return followLink(filepath.Join(folder, ".git"), "gitdir: ") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func children(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
