// Package installed tells whether a checkout has the outputs that an install's inputs call for.
// Setup skips an install by this rule, and the gate gives Proof only where it holds.
package installed

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
)

// State is how one install stands in one checkout.
type State struct {
	// Key is a digest of the command, the inputs' content, the outputs' names and the platform.
	Key string
	// Inputs and Outputs are those that exist, relative to the checkout.
	Inputs, Outputs []string
	// Stamped is true if setup has ever begun this install here.
	Stamped bool
	// Current is true if setup finished it with this key, and its outputs are still there.
	Current bool
}

const stampFormat record.Format[stamp] = 1

// stamp says which outputs a checkout has from setup. Its key is empty while they are incomplete.
type stamp struct {
	Version int      `json:"version"`
	Key     string   `json:"key"`
	Outputs []string `json:"outputs,omitempty"`
}

func stampPath(checkout project.Checkout, install config.Install) string {
	return filepath.Join(checkout.StateDir(), "installed", install.Name+".json")
}

// Stamp records that the checkout has the outputs of a key. An empty key says that they are about to change.
func Stamp(checkout project.Checkout, install config.Install, key string) error {
	now := stamp{stampFormat.Version(), key, findOutputs(checkout.Path, install)}
	return stampFormat.Write(stampPath(checkout, install), now)
}

// Inspect changes nothing.
func Inspect(checkout project.Checkout, install config.Install) (s State, err error) {
	if s.Inputs, err = findInputs(checkout.Path, install); err != nil {
		return s, err
	}
	if s.Key, err = keyOf(checkout.Path, install, s.Inputs); err != nil {
		return s, err
	}
	s.Outputs = findOutputs(checkout.Path, install)
	// A stamp that cannot be read vouches for nothing.
	last, _ := stampFormat.Read(stampPath(checkout, install))
	if s.Stamped = last != nil; !s.Stamped {
		return s, nil
	}
	s.Current = last.Key == s.Key && len(git.Shared(last.Outputs, s.Outputs)) == len(last.Outputs) &&
		!s.wasRedoneByHand(checkout.Path, modified(stampPath(checkout, install)))
	return s, nil
}

// wasRedoneByHand notices `npm install foo` even after the lockfile has been put back. Neither sign is enough
// alone: a rebase writes inputs too, and a setup step may add to the outputs on purpose.
func (s State) wasRedoneByHand(root string, stamped time.Time) bool {
	isNewer := func(path string) bool { return modified(filepath.Join(root, path)).After(stamped) }
	if !slices.ContainsFunc(s.Inputs, isNewer) {
		return false
	}
	for _, output := range s.Outputs {
		// These are where npm, pnpm, Yarn, Python's installers and Composer note what they have installed.
		for _, pattern := range []string{
			".package-lock.json", ".modules.yaml", ".yarn-*", "lib/*/site-packages/*.dist-info",
			"composer/installed.json",
		} {
			notes, _ := fs.Glob(os.DirFS(filepath.Join(root, output)), pattern)
			if slices.ContainsFunc(notes, func(note string) bool { return isNewer(filepath.Join(output, note)) }) {
				return true
			}
		}
	}
	return false
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// findOutputs lists the outputs that exist. None lies in another, or behind a link, which could leave the checkout.
func findOutputs(root string, install config.Install) (paths []string) {
	for _, pattern := range install.Outputs {
		// The config has refused a malformed pattern.
		matches, _ := fs.Glob(os.DirFS(root), pattern)
		paths = append(paths, matches...)
	}
	slices.Sort(paths)
	all := slices.Compact(paths)
	return slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		folder := filepath.Dir(filepath.Join(root, path))
		isAbove := func(other string) bool { return other != path && project.Within(other, path) }
		isGits := slices.Contains(strings.Split(path, "/"), ".git")
		return isGits || project.Resolve(folder) != folder || slices.ContainsFunc(all, isAbove)
	})
}
