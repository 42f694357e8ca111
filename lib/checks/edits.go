package checks

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
)

// Edit is what a change does to the lines of one file. A binary file has none.
type Edit struct {
	Added, Removed []string
	Binary         bool
}

// editsBetween compares two commits, by path. Only a file's content decides whether it is binary: otherwise
// the answer would depend on the .gitattributes of the checkout that asks. gitDir is any of the repository's.
func editsBetween(c git.Client, gitDir, from, to string) (map[string]Edit, error) {
	// Git looks for attributes in the working tree and then in the index, so it is given none of either.
	c.Dir, c.GitDir, c.WorkTree = gitDir, gitDir, gitDir
	c.Env = append(slices.Clone(c.Env), "GIT_INDEX_FILE="+filepath.Join(gitDir, "discern-no-index"))
	c.Settings = append(slices.Clone(c.Settings), "core.attributesFile="+os.DevNull)
	return readPatch(c, "diff-tree", "-r", from, to)
}

func readPatch(c git.Client, command string, args ...string) (map[string]Edit, error) {
	// With every unusual byte of a path escaped, Go can read git's quoting.
	c.Settings = append(slices.Clone(c.Settings), "core.quotePath=true")
	flags := []string{command, "--patch", "--unified=0", "--no-prefix", "--no-renames", "--ignore-submodules=none"}
	output, err := c.Read(slices.Concat(flags, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	return parsePatch(output), nil
}

func parsePatch(patch string) map[string]Edit {
	edits := map[string]Edit{}
	var path string
	inHunk := false
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		if bothSides, isHeader := strings.CutPrefix(line, "diff --git "); isHeader {
			// Without renames the two names are the same, which is the only way to split names with spaces.
			path, inHunk = bothSides[:len(bothSides)/2], false
			if strings.HasPrefix(path, `"`) {
				path, _ = strconv.Unquote(path)
			}
			continue
		}
		edit := edits[path]
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && strings.HasPrefix(line, "+"):
			edit.Added = append(edit.Added, line[1:])
		case inHunk && strings.HasPrefix(line, "-"):
			edit.Removed = append(edit.Removed, line[1:])
		case strings.HasPrefix(line, "Binary files "):
			edit.Binary = true
		}
		edits[path] = edit
	}
	return edits
}

// newFileEdit is the Edit that adding an untracked file would be.
func newFileEdit(path string) (Edit, error) {
	file, err := os.Open(path)
	if err != nil {
		return Edit{}, err
	}
	defer file.Close()
	// Git calls a file binary if there is a NUL among this many of its first bytes.
	const sniffed = 8000
	reader := bufio.NewReaderSize(file, sniffed)
	// A shorter file gives what it has, and a fault shows again in the read below.
	if start, _ := reader.Peek(sniffed); bytes.IndexByte(start, 0) >= 0 {
		return Edit{Binary: true}, nil
	}
	content, err := io.ReadAll(reader)
	return Edit{Added: slices.Collect(strings.Lines(string(content)))}, err
}
