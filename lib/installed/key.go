package installed

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
)

// keyOf digests all that the outputs follow from.
func keyOf(root string, install config.Install, inputs []string) (string, error) {
	digest := sha256.New()
	outputs := slices.Sorted(slices.Values(install.Outputs))
	fmt.Fprintf(digest, "%s/%s %q %q\n", runtime.GOOS, runtime.GOARCH, install.Run, outputs)
	for _, input := range inputs {
		sum, err := hashFile(filepath.Join(root, input))
		if err != nil {
			return "", err
		}
		fmt.Fprintf(digest, "%q %x\n", input, sum)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:16]), nil
}

// findInputs takes a file that is named in full even if git ignores it, as it may .npmrc.
// Patterns and folders match only what git does not ignore, and so nothing inside the outputs.
func findInputs(root string, install config.Install) (files []string, _ error) {
	var patterns []string
	for _, input := range install.Inputs {
		if isFile(filepath.Join(root, input)) {
			files = append(files, input)
		} else {
			patterns = append(patterns, input)
		}
	}
	if len(patterns) > 0 {
		sources, err := git.Client{Dir: root}.Unignored()
		if err != nil {
			return nil, err
		}
		for _, file := range sources {
			if scope.MatchAny(patterns, file) && isFile(filepath.Join(root, file)) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// IdleInputs lists the inputs that match no file. With a misspelt lockfile, every task would get a stale install.
func IdleInputs(root string, install config.Install) (idle []string, _ error) {
	files, err := findInputs(root, install)
	if err != nil {
		return nil, err
	}
	for _, input := range install.Inputs {
		if !slices.ContainsFunc(files, func(file string) bool { return file == input || scope.Match(input, file) }) {
			idle = append(idle, input)
		}
	}
	return idle, nil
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
