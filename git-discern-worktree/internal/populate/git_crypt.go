package populate

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

const (
	// cryptFolder holds git-crypt's keys. It looks for them in each worktree's own git directory,
	// while the filter that needs them is configured for the whole repository.
	cryptFolder = "git-crypt"
	cryptHeader = "\x00GITCRYPT\x00"
)

// missingCryptKeys is the folder of keys that a worktree needs and lacks, or "" if there is none.
func missingCryptKeys(p *project.Project, checkout project.Checkout) string {
	hasKeys := func(gitDir string) bool {
		keys, _ := os.ReadDir(filepath.Join(gitDir, cryptFolder, "keys"))
		return len(keys) > 0
	}
	if hasKeys(checkout.GitDir) {
		return ""
	}
	// In a bare layout, the checkout that was unlocked is itself a linked worktree.
	for _, gitDir := range append([]string{p.CommonDir}, p.LinkedGitDirs()...) {
		if folder := filepath.Join(gitDir, cryptFolder); files.IsFolder(folder) && hasKeys(gitDir) {
			return folder
		}
	}
	return ""
}

// LinkCryptKeys gives a worktree the repository's keys, if it has any. With a link there is
// no copy that a removal could save, or that would outlast `git-crypt lock`.
func LinkCryptKeys(p *project.Project, checkout project.Checkout) error {
	keys := missingCryptKeys(p, checkout)
	if keys == "" {
		return nil
	}
	// A relative link survives a move of the repository.
	target, err := filepath.Rel(checkout.GitDir, keys)
	if err != nil {
		return err
	}
	// These take away only a link that leads nowhere, or the empty folders that a lock leaves.
	link := filepath.Join(checkout.GitDir, cryptFolder)
	if files.IsFolder(link) {
		_ = os.Remove(filepath.Join(link, "keys"))
	}
	_ = os.Remove(link)
	return os.Symlink(target, link)
}

// unlockWorktree is for a worktree that was checked out before the repository was unlocked.
func unlockWorktree(p *project.Project, client git.Client, checkout project.Checkout) error {
	if err := LinkCryptKeys(p, checkout); err != nil {
		return err
	}
	encrypted, err := stillEncrypted(client, checkout)
	if err != nil {
		return err
	}
	for _, path := range encrypted {
		// Git would not write a file that it takes to be up to date.
		if err := os.Remove(filepath.Join(checkout.Path, path)); err != nil {
			return err
		}
	}
	return checkOutPaths(client, encrypted, "--index")
}

// stillEncrypted lists the files that are, byte for byte, the encrypted blobs of the index.
func stillEncrypted(client git.Client, checkout project.Checkout) (paths []string, _ error) {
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
