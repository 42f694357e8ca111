package git

import (
	"slices"
	"strings"
)

// CachedChanges is Changes for a verb that only looks. It lets git's untracked cache, where an index has one,
// spare the reading of folders, and still lists each file in a new folder.
//
// Like `git status`, it can then miss a file that was made in the second in which git last read its folder.
// So nothing may be removed or proven on its word.
func (c Client) CachedChanges() ([]Change, error) {
	// A cache serves only the mode that filled it, and this is the mode of a plain `git status`.
	output, err := c.status("--untracked-files=normal")
	if err != nil {
		return nil, err
	}
	changes, err := parseChanges(output)
	if err != nil {
		return nil, err
	}
	folders := unlistedFolders(output)
	if len(folders) == 0 {
		return changes, nil
	}
	inside, err := c.changesIn(folders)
	if err != nil {
		return nil, err
	}
	return withUntracked(changes, inside), nil
}

// unlistedFolders may hold untracked files that the normal mode does not list. It gives a new folder as one
// entry, and gives none for a folder that stands where the index has a file.
func unlistedFolders(output string) (folders []string) {
	for _, record := range Records(output) {
		kind, rest, _ := strings.Cut(record, " ")
		isNewFolder := kind == "?" && strings.HasSuffix(rest, "/")
		// The two letters are the states in the index and on disk.
		isDeleted := kind == "1" && rest[1] == 'D'
		if isNewFolder || isDeleted || kind == "u" {
			path := strings.SplitN(rest, " ", fieldsBeforePath[kind])[fieldsBeforePath[kind]-1]
			folders = append(folders, strings.TrimSuffix(path, "/")+"/")
		}
	}
	return folders
}

// mostPathspecs is about where it gets cheaper to read every folder, since git tries each pathspec on each path.
const mostPathspecs = 100

// changesIn covers at least the given folders.
func (c Client) changesIn(folders []string) ([]Change, error) {
	if len(folders) > mostPathspecs {
		return c.Changes()
	}
	args := []string{"--untracked-files=all", "--"}
	for _, folder := range folders {
		args = append(args, ":(top,literal)"+folder)
	}
	// A hook may have inherited these, and they would change what a pathspec means.
	c.Env = append(slices.Clone(c.Env), "GIT_LITERAL_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
	output, err := c.withoutUntrackedCache().status(args...)
	if err != nil {
		return nil, err
	}
	return parseChanges(output)
}

// withUntracked puts the untracked files of inside in the place of whole folders, in git's order.
func withUntracked(changes, inside []Change) (all []Change) {
	var untracked []string
	for _, change := range changes {
		if !change.Untracked {
			all = append(all, change)
		} else if !strings.HasSuffix(change.Path, "/") {
			untracked = append(untracked, change.Path)
		}
	}
	for _, change := range inside {
		if change.Untracked {
			untracked = append(untracked, change.Path)
		}
	}
	slices.Sort(untracked)
	for _, path := range slices.Compact(untracked) {
		all = append(all, Change{Path: path, Untracked: true, New: true})
	}
	return all
}
