package populate

import (
	"bytes"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// completeCheckout finishes a checkout that a kill cut short. It deletes nothing: a file that git
// left half written is moved aside, and one that somebody has written since stays as it is.
func completeCheckout(client git.Client, checkout project.Checkout, warn func(string)) error {
	// With no index there, and the worktree's lock in our hands, these are the killed checkout's.
	index := filepath.Join(checkout.GitDir, "index.new")
	_ = os.Remove(filepath.Join(checkout.GitDir, "index.lock"))
	_ = os.Remove(index + ".lock")
	// The index appears last, since it is the sign that the checkout is complete.
	client.Env = append(client.Env, "GIT_INDEX_FILE="+index)
	if _, err := client.Write("read-tree", "HEAD"); err != nil {
		return err
	}
	cut, edited, err := findCutShort(client, checkout)
	if err != nil {
		return err
	}
	if len(cut) > 0 {
		// A person who had deleted a file's last lines would have left the same.
		aside, err := moveCutShortAside(checkout, cut)
		if err != nil {
			return err
		}
		warn("checking out again what was half written: " + text.List(cut, 6) + "; what was there is in " + aside)
	}
	if len(edited) > 0 {
		warn("these were edited after the kill, and stay as they are, whole or not: " + text.List(edited, 6))
	}
	if err := checkOutMissing(client); err != nil {
		return err
	}
	return os.Rename(index, filepath.Join(checkout.GitDir, "index"))
}

// findCutShort divides the files that differ from the index into those that are the
// beginning of what a checkout writes, after its filters, and the others.
func findCutShort(client git.Client, checkout project.Checkout) (cut, edited []string, _ error) {
	if _, err := client.Write("update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return nil, nil, err
	}
	listed, err := client.Read("diff-files", "-z", "--name-only", "--diff-filter=M", "--ignore-submodules")
	if err != nil || listed == "" {
		return nil, nil, err
	}
	whole := filepath.Join(checkout.StateDir(), "whole-files")
	defer os.RemoveAll(whole)
	err = checkOutPaths(client, git.Records(listed), "--force", "--prefix="+whole+"/")
	if err != nil {
		return nil, nil, err
	}
	for _, path := range git.Records(listed) {
		if isBeginningOf(filepath.Join(checkout.Path, path), filepath.Join(whole, path)) {
			cut = append(cut, path)
		} else {
			edited = append(edited, path)
		}
	}
	return cut, edited, nil
}

// isBeginningOf reports two regular files, of which whole begins with all of part and goes on.
func isBeginningOf(part, whole string) bool {
	partInfo, partErr := os.Lstat(part)
	wholeInfo, wholeErr := os.Lstat(whole)
	if partErr != nil || wholeErr != nil || !partInfo.Mode().IsRegular() || !wholeInfo.Mode().IsRegular() {
		return false
	}
	if partInfo.Size() >= wholeInfo.Size() {
		return false
	}
	partSum, partErr := sumOfFirst(part, partInfo.Size())
	wholeSum, wholeErr := sumOfFirst(whole, partInfo.Size())
	return partErr == nil && wholeErr == nil && bytes.Equal(partSum, wholeSum)
}

func sumOfFirst(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.CopyN(hash, file, size)
	return hash.Sum(nil), err
}

func moveCutShortAside(checkout project.Checkout, paths []string) (folder string, _ error) {
	folder = filepath.Join(checkout.StateDir(), "half-written", strconv.FormatInt(time.Now().UnixNano(), 10))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	for _, path := range paths {
		if err := files.Move(filepath.Join(checkout.Path, path), filepath.Join(folder, path)); err != nil {
			return "", err
		}
	}
	return folder, nil
}
