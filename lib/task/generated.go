package task

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
)

const (
	// A new folder with more files than this is recorded whole. A smaller one may yet get the user's own files.
	fewFiles = 20
	// mostGenerated keeps the record small.
	mostGenerated = 1000
)

// generated is the record of what setup's commands left for git to commit.
type generated struct {
	Version int `json:"version"`
	// Untracked has files, links and whole folders.
	Untracked []string `json:"untracked"`
	// Edited has the digest that each tracked file was left with.
	Edited map[string]string `json:"edited"`
	// Before is what was uncommitted when commands began. It is kept only while they run.
	Before []string `json:"before,omitzero"`
}

const generatedFormat record.Format[generated] = 1

func generatedPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "setup-generated.json")
}

// readGenerated takes a damaged record for an empty one, since only advice rests on it.
func readGenerated(checkout project.Checkout) generated {
	stored, _ := generatedFormat.Read(generatedPath(checkout))
	if stored == nil {
		return generated{Version: generatedFormat.Version()}
	}
	return *stored
}

// WatchSetup is called before setup's commands run in a checkout. The function that it
// returns is called after them. That records what they left uncommitted, and lists it.
func WatchSetup(checkout project.Checkout) (finish func() ([]git.Change, error), _ error) {
	client := git.Client{Dir: checkout.Path}
	changes, err := client.Changes()
	if err != nil {
		return nil, err
	}
	stored := readGenerated(checkout)
	earlier := stored.among(checkout, changes)
	before := append([]string{}, git.Paths(without(changes, earlier))...)
	if !checkout.Main && !IsReady(checkout) && len(before) <= mostGenerated {
		// A first setup that was killed goes on from where it began. Later, work may have been done since the kill.
		if stored.Before != nil {
			before = stored.Before
		}
		stored.Before = before
		if err := generatedFormat.Write(generatedPath(checkout), stored); err != nil {
			return nil, err
		}
	}
	return func() ([]git.Change, error) {
		made, err := recordGenerated(checkout, before)
		return without(made, earlier), err
	}, nil
}

func recordGenerated(checkout project.Checkout, before []string) (made []git.Change, _ error) {
	client := git.Client{Dir: checkout.Path}
	changes, err := client.Changes()
	if err != nil {
		return nil, err
	}
	isOld := setOf(before)
	now := generated{Version: generatedFormat.Version(), Edited: map[string]string{}}
	for _, change := range changes {
		switch {
		case isOld[change.Path]:
			continue
		case change.Untracked:
			now.Untracked = append(now.Untracked, change.Path)
		case change.New || isFolder(filepath.Join(checkout.Path, change.Path)):
			// What a command staged is meant to be committed, and a submodule has no digest to watch.
			continue
		case len(now.Edited) < mostGenerated:
			now.Edited[change.Path] = digest(filepath.Join(checkout.Path, change.Path))
		}
		made = append(made, change)
	}
	if len(made) == 0 {
		return nil, generatedFormat.Remove(generatedPath(checkout))
	}
	if len(now.Untracked) > fewFiles {
		folders, err := client.Read("ls-files", "-z", "--others", "--exclude-standard", "--directory")
		if err != nil {
			return nil, err
		}
		now.Untracked = collapse(now.Untracked, git.Records(folders), before)
	}
	now.Untracked = now.Untracked[:min(len(now.Untracked), mostGenerated)]
	return made, generatedFormat.Write(generatedPath(checkout), now)
}

// collapse puts a folder in place of its files, if it has many and none that was there before.
func collapse(files, untrackedFolders, before []string) []string {
	folders := setOf(untrackedFolders)
	for _, file := range before {
		delete(folders, entryFor(folders, file))
	}
	groups := map[string][]string{}
	for _, file := range files {
		folder := entryFor(folders, file)
		groups[folder] = append(groups[folder], file)
	}
	var paths []string
	for _, folder := range slices.Sorted(maps.Keys(groups)) {
		if folder != "" && len(groups[folder]) > fewFiles {
			paths = append(paths, folder)
		} else {
			paths = append(paths, groups[folder]...)
		}
	}
	return paths
}

// entryFor finds a file in a set, or else a folder above it, which there ends in a slash.
func entryFor(set map[string]bool, file string) string {
	if set[file] {
		return file
	}
	for folder := path.Dir(strings.TrimSuffix(file, "/")); folder != "."; folder = path.Dir(folder) {
		if set[folder+"/"] {
			return folder + "/"
		}
	}
	return ""
}

// Generated picks the changes that setup's commands made, and that are still setup's: a new file until
// someone adds it, and a tracked one until someone edits it. It starts no git.
func Generated(checkout project.Checkout, changes []git.Change) []git.Change {
	if len(changes) == 0 {
		return nil
	}
	stored := readGenerated(checkout)
	return stored.among(checkout, changes)
}

func (g generated) among(checkout project.Checkout, changes []git.Change) (found []git.Change) {
	untracked := setOf(g.Untracked)
	for _, change := range changes {
		sum, edited := g.Edited[change.Path]
		if change.Untracked && entryFor(untracked, change.Path) != "" ||
			!change.Untracked && edited && sum == digest(filepath.Join(checkout.Path, change.Path)) {
			found = append(found, change)
		}
	}
	return found
}

// digest stands for what is at a path. It is empty if nothing is.
func digest(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return ""
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(file)
		return info.Mode().Type().String() + target
	}
	content, err := os.Open(file)
	if err != nil {
		return "unreadable"
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func isFolder(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.IsDir()
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func without(changes, unwanted []git.Change) []git.Change {
	isUnwanted := setOf(git.Paths(unwanted))
	return slices.DeleteFunc(slices.Clone(changes), func(change git.Change) bool { return isUnwanted[change.Path] })
}
