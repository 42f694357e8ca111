package git

import (
	"fmt"
	"slices"
	"strings"
)

// Change is one uncommitted path, relative to the checkout's root.
type Change struct {
	Path      string
	Untracked bool
	// New is true if HEAD has no such file.
	New        bool
	Conflicted bool
}

// Changes lists what is staged, edited or untracked. It reads every folder, so a verb may act on its answer.
func (c Client) Changes() ([]Change, error) {
	output, err := c.withoutUntrackedCache().status("--untracked-files=all")
	if err != nil {
		return nil, err
	}
	return parseChanges(output)
}

// withoutUntrackedCache holds for submodules too.
func (c Client) withoutUntrackedCache() Client {
	c.Settings = append(slices.Clone(c.Settings), "core.untrackedCache=false")
	return c
}

// status overrules every setting that could hide work, and rename detection, which reads blobs.
func (c Client) status(args ...string) (string, error) {
	// Only settings reach the git that looks into a submodule.
	c.Settings = append(slices.Clone(c.Settings), "status.showUntrackedFiles=normal", "diff.ignoreSubmodules=none")
	flags := []string{"status", "--porcelain=v2", "-z", "--ignore-submodules=none", "--no-renames"}
	return c.Read(append(flags, args...)...)
}

var fieldsBeforePath = map[string]int{"1": 8, "u": 10, "?": 1}

func parseChanges(output string) (changes []Change, _ error) {
	tracked := map[string]bool{}
	for _, record := range Records(output) {
		kind, _, _ := strings.Cut(record, " ")
		if kind == "#" {
			continue
		}
		before, known := fieldsBeforePath[kind]
		fields := strings.SplitN(record, " ", before+1)
		if !known || len(fields) <= before {
			return nil, fmt.Errorf("git status printed an unknown record: %q", record)
		}
		path := fields[before]
		isNew := kind == "?" || kind == "1" && strings.Contains(fields[1], "A")
		// After `git rm --cached`, git lists one file as both deleted and untracked.
		if !tracked[path] {
			changes = append(changes, Change{Path: path, Untracked: kind == "?", New: isNew, Conflicted: kind == "u"})
		}
		if kind != "?" {
			tracked[path] = true
		}
	}
	return changes, nil
}

// Paths lists the paths of changes.
func Paths(changes []Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}
