package install

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/scope"
)

// key names all that the outputs follow from. It is empty if no input exists, since
// nothing would then tell that the outputs are out of date.
func (j Job) key() (string, error) {
	files, err := j.inputFiles()
	if err != nil {
		return "", err
	}
	digest, found := sha256.New(), false
	fmt.Fprintf(digest, "%s/%s %q %q\n", runtime.GOOS, runtime.GOARCH, j.Command, j.Outputs)
	for _, file := range files {
		sum, err := hashFile(filepath.Join(j.Checkout.Path, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", err
		}
		found = true
		fmt.Fprintf(digest, "%q %x\n", file, sum)
	}
	if !found {
		return "", nil
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:16]), nil
}

// inputFiles takes a file that is named in full even if git ignores it, as it may .npmrc.
// Patterns and folders match only what git does not ignore, and so nothing inside the outputs.
func (j Job) inputFiles() (files []string, _ error) {
	var patterns []string
	for _, input := range j.Inputs {
		if isFile(filepath.Join(j.Checkout.Path, input)) {
			files = append(files, filepath.Clean(input))
		} else {
			patterns = append(patterns, input)
		}
	}
	if len(patterns) > 0 {
		sources, err := j.unignored()
		if err != nil {
			return nil, err
		}
		for _, file := range sources {
			if scope.MatchAny(patterns, file) && isFile(filepath.Join(j.Checkout.Path, file)) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// unignored lists the files that git tracks or would add, at or below the given paths, or with none anywhere.
func (j Job) unignored(paths ...string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	listed, err := git.Client{Dir: j.Checkout.Path}.Read(append(args, paths...)...)
	return git.Records(listed), err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return digest.Sum(nil), err
}
