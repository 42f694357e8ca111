// Package gitcrypt shares git-crypt's keys among worktrees. Git-crypt looks for them in each worktree's
// own git directory, while the filter that needs them is configured for the whole repository.
package gitcrypt

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

const (
	// keyFolder is what git-crypt makes in a git directory.
	keyFolder   = "git-crypt"
	cryptHeader = "\x00GITCRYPT\x00"
)

// IsFilter reports the name of git-crypt's filter, for its default key or a named one.
func IsFilter(name string) bool { return name == "git-crypt" || strings.HasPrefix(name, "git-crypt-") }

// readKeys returns the content of each key that git-crypt would find in a git directory.
func readKeys(gitDir string) map[string]string {
	folder := filepath.Join(gitDir, keyFolder, "keys")
	entries, _ := os.ReadDir(folder)
	keys := map[string]string{}
	for _, entry := range entries {
		keys[entry.Name()], _ = files.ReadIfThere(filepath.Join(folder, entry.Name()))
	}
	return keys
}

// ownsKeys is false for a git directory that only has a link to keys.
func ownsKeys(gitDir string) bool {
	return files.IsFolder(filepath.Join(gitDir, keyFolder)) && len(readKeys(gitDir)) > 0
}

// keptDir has a folder for each removed worktree that owned keys.
func keptDir(p *project.Project) string { return filepath.Join(p.StateDir(), "git-crypt-keys") }

// findOwner is the folder whose keys a worktree needs and lacks, or "" if there is none.
func findOwner(p *project.Project, checkout project.Checkout) string {
	if len(readKeys(checkout.GitDir)) > 0 {
		return ""
	}
	// The checkout that was unlocked may be a linked worktree, as it is in a bare layout, and may have gone since.
	candidates := append([]string{p.CommonDir}, p.LinkedGitDirs()...)
	kept, _ := os.ReadDir(keptDir(p))
	for _, entry := range slices.Backward(kept) {
		candidates = append(candidates, filepath.Join(keptDir(p), entry.Name()))
	}
	if i := slices.IndexFunc(candidates, ownsKeys); i >= 0 {
		return candidates[i]
	}
	return ""
}

// LacksKeys reports a worktree that has none of the keys which the repository has.
func LacksKeys(p *project.Project, checkout project.Checkout) bool {
	return findOwner(p, checkout) != ""
}

// LinkKeys gives a worktree the repository's keys, if it has any. With a link there is
// no copy that a removal could save, or that would outlast `git-crypt lock`.
func LinkKeys(p *project.Project, checkout project.Checkout) error {
	owner := findOwner(p, checkout)
	if owner == "" {
		return nil
	}
	// These fail unless they meet the empty folders that a lock leaves.
	if own := filepath.Join(checkout.GitDir, keyFolder); files.IsFolder(own) {
		_ = os.Remove(filepath.Join(own, "keys"))
		_ = os.Remove(own)
	}
	return link(checkout.GitDir, owner)
}

// link replaces any earlier link. It is relative, and so survives a move of the repository.
func link(gitDir, owner string) error {
	target, err := filepath.Rel(gitDir, filepath.Join(owner, keyFolder))
	if err != nil {
		return err
	}
	path := filepath.Join(gitDir, keyFolder)
	if !files.IsFolder(path) {
		_ = os.Remove(path)
	}
	return os.Symlink(target, path)
}

// KeepKeys is for a worktree that is being removed, under the name of that removal. If git-crypt was unlocked or
// set up there, the keys may be the only ones, so they stay with the repository, and the links of other worktrees
// follow them. It may be run again after a kill.
func KeepKeys(p *project.Project, gitDir, removal string) error {
	heir := filepath.Join(keptDir(p), removal)
	switch {
	case !ownsKeys(gitDir):
	case maps.Equal(readKeys(gitDir), readKeys(p.CommonDir)):
		// A second copy would outlast `git-crypt lock`.
		heir = p.CommonDir
	default:
		if err := os.MkdirAll(heir, 0o700); err != nil {
			return err
		}
		if err := files.Move(filepath.Join(gitDir, keyFolder), filepath.Join(heir, keyFolder)); err != nil {
			return err
		}
	}
	if !ownsKeys(heir) {
		return nil
	}
	for _, other := range p.LinkedGitDirs() {
		target, _ := os.Readlink(filepath.Join(other, keyFolder))
		if filepath.Join(other, target) != filepath.Join(gitDir, keyFolder) {
			continue
		}
		if err := link(other, heir); err != nil {
			return err
		}
	}
	return nil
}

// StillEncrypted lists the files that are, byte for byte, the encrypted blobs of the index.
func StillEncrypted(client git.Client, checkout project.Checkout) (paths []string, _ error) {
	index, err := client.Index()
	if err != nil {
		return nil, err
	}
	for entry := range index.Entries() {
		if !strings.HasPrefix(entry.Mode, "100") || !hasCryptHeader(filepath.Join(checkout.Path, entry.Path)) {
			continue
		}
		id, err := git.Line(client.Read("hash-object", "--no-filters", "--", entry.Path))
		if err != nil {
			return nil, err
		}
		if id == entry.ID {
			paths = append(paths, entry.Path)
		}
	}
	return paths, nil
}

func hasCryptHeader(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, len(cryptHeader))
	_, err = io.ReadFull(file, header)
	return err == nil && string(header) == cryptHeader
}
