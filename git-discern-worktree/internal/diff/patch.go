package diff

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
)

// Display is where a person reads the patch.
type Display struct {
	// Terminal is true if it goes to one, be it through a pager. The user's settings then decide on colour.
	Terminal, NoColor bool
	// Width is in columns, or 0 if it is unknown.
	Width int
}

// File is one that the task changes.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Status  string `json:"status"`
	// Added and Deleted count lines, and so are 0 for a binary file.
	Added       int  `json:"added"`
	Deleted     int  `json:"deleted"`
	Binary      bool `json:"binary,omitempty"`
	Uncommitted bool `json:"uncommitted,omitempty"`
	Untracked   bool `json:"untracked,omitempty"`
}

// comparison is of a commit with another, or with the worktree's files if to is empty.
type comparison struct {
	client   git.Client
	from, to string
	paths    []string
}

func (d *Result) compare(c comparison, r Request) error {
	listing, err := c.plumbing("-z", "--raw", "--numstat")
	if err != nil {
		return err
	}
	d.Files = parseFiles(listing)
	switch {
	case r.Display != nil:
		d.Patch, err = c.display(*r.Display, r.Stat)
	case !r.Stat:
		d.Patch, err = c.plumbing("--patch")
	}
	return err
}

func (c comparison) run(command ...string) (string, error) {
	// No setting may hide a part of the change.
	args := slices.Concat(command, []string{"--ignore-submodules=none", "--no-relative", c.from})
	if c.to != "" {
		args = append(args, c.to)
	}
	return c.client.Read(slices.Concat(args, []string{"--"}, c.paths)...)
}

func (c comparison) plumbing(options ...string) (string, error) {
	command := []string{"diff-index", "--find-renames"}
	if c.to != "" {
		command = []string{"diff-tree", "-r", "--find-renames"}
	}
	c.client.Settings = append(slices.Clone(c.client.Settings), "core.quotePath=true", "diff.suppressBlankEmpty=false")
	return c.run(append(command, options...)...)
}

func (c comparison) display(display Display, stat bool) (string, error) {
	command := []string{"diff"}
	if stat {
		command = append(command, "--stat")
	}
	if display.NoColor {
		command = append(command, "--no-color")
	}
	c.client.Env = slices.Clone(c.client.Env)
	if display.Terminal {
		// This is how git, and a diff.external program, know that their pipe ends on a terminal.
		c.client.Env = append(c.client.Env, "GIT_PAGER_IN_USE=true")
	}
	if display.Width > 0 {
		c.client.Env = append(c.client.Env, "COLUMNS="+strconv.Itoa(display.Width))
	}
	return c.run(command...)
}

var statusByLetter = map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed", 'T': "type-changed"}

// parseFiles reads -z --raw --numstat. The raw records come first and give the status.
// Only the counts tell which files differ, since a file whose time alone changed has a raw record too.
func parseFiles(output string) []File {
	files, statusByPath := []File{}, map[string]string{}
	for records := git.Records(output); len(records) > 0; {
		record := records[0]
		records = records[1:]
		if strings.HasPrefix(record, ":") {
			letter := record[strings.LastIndexByte(record, ' ')+1]
			if letter == 'R' {
				records = records[1:]
			}
			statusByPath[records[0]], records = statusByLetter[letter], records[1:]
			continue
		}
		fields := strings.SplitN(record, "\t", 3)
		file := File{Path: fields[2], Status: "modified", Binary: fields[0] == "-"}
		if file.Path == "" {
			file.OldPath, file.Path, records = records[0], records[1], records[2:]
		}
		if status := statusByPath[file.Path]; status != "" {
			file.Status = status
		}
		// A binary file's counts are dashes, which leave the zeros.
		file.Added, _ = strconv.Atoi(fields[0])
		file.Deleted, _ = strconv.Atoi(fields[1])
		files = append(files, file)
	}
	return files
}
