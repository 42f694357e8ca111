// Package ignore tells where in a checkout a secret can be written without git ever adding it.
package ignore

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-discern/lib/git"
)

// State is how git treats a path, whether or not a file is there yet.
type State int

// Only an Ignored path is safe.
const (
	// Unignored is a path that no rule matches.
	Unignored State = iota
	Ignored
	Tracked
	// Excepted is a path that a rule with "!" takes back.
	Excepted
	// Blocked is a path below a link, a file, or a submodule that is not checked out.
	Blocked
)

// Check finds the state of paths relative to root. One in a nested repository is judged by that repository.
func Check(root string, paths []string) (map[string]State, error) {
	states := map[string]State{}
	folders := folders{root: root, known: map[string]place{".": {}}}
	byRepository := map[string][]string{}
	for _, file := range paths {
		if place := folders.place(path.Dir(file)); place.blocked {
			states[file] = Blocked
		} else {
			byRepository[place.repository] = append(byRepository[place.repository], file[len(place.repository):])
		}
	}
	for prefix, files := range byRepository {
		found, err := ask(git.Client{Dir: filepath.Join(root, prefix)}, files)
		if err != nil {
			return nil, err
		}
		for file, state := range found {
			states[prefix+file] = state
		}
	}
	return states, nil
}

func ask(client git.Client, files []string) (map[string]State, error) {
	listed, err := client.Read("ls-files", "-z")
	if err != nil {
		return nil, err
	}
	tracked := map[string]bool{}
	for _, file := range git.Records(listed) {
		tracked[file] = true
	}
	// The prefix keeps a name such as ":a" from being read as pathspec magic. With
	// the index, git would search all of it for each path, and fail at a submodule.
	input := "./" + strings.Join(files, "\x00./") + "\x00"
	output, err := client.ReadFrom(input, "check-ignore", "-z", "--stdin", "--no-index", "--verbose")
	if err != nil && !git.AnsweredNo(err) {
		return nil, err
	}
	states := map[string]State{}
	// Each match is a source, a line number, a pattern and a path.
	for fields := git.Records(output); len(fields) >= 4; fields = fields[4:] {
		file := strings.TrimPrefix(fields[3], "./")
		states[file] = Ignored
		if strings.HasPrefix(fields[2], "!") {
			states[file] = Excepted
		}
	}
	for _, file := range files {
		if tracked[file] {
			states[file] = Tracked
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if tracked[folder] {
				states[file] = Blocked
			}
		}
	}
	return states, nil
}

// place says what lies above a file.
type place struct {
	// repository is the innermost nested one, with a slash at its end, or "".
	repository string
	blocked    bool
}

// folders looks at each folder once.
type folders struct {
	root  string
	known map[string]place
}

func (f folders) place(folder string) place {
	if found, ok := f.known[folder]; ok {
		return found
	}
	found := f.place(path.Dir(folder))
	if info, err := os.Lstat(filepath.Join(f.root, folder)); err == nil && !info.IsDir() {
		found.blocked = true
	} else if _, err := os.Lstat(filepath.Join(f.root, folder, ".git")); err == nil {
		found.repository = folder + "/"
	}
	f.known[folder] = found
	return found
}
