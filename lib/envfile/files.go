package envfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/result"
)

const maxFileSize = 1 << 20

// Definition is the entry that counts for a key, and the listed file it is in.
type Definition struct {
	Entry
	File string
}

// Read merges the listed files of the checkout at root, a path without symbolic
// links. The last definition of a key wins. A file that is missing, unreadable
// or a link out of the checkout defines nothing.
func Read(root string, files []string) (map[string]Definition, error) {
	definitions := map[string]Definition{}
	for _, file := range files {
		content, err := load(root, file)
		if _, absent := errors.AsType[*skipped](err); err != nil && !absent {
			return nil, err
		}
		for _, entry := range parse(content) {
			definitions[entry.Key] = Definition{entry.Entry, file}
		}
	}
	return definitions, nil
}

// skipped says why a listed file defines nothing.
type skipped struct {
	reason              string
	missing, unreadable bool
}

func (s *skipped) Error() string { return s.reason }

// Skipped says, for each listed file that is there and defines nothing, why not.
func Skipped(root string, files []string) (reasons []string) {
	for _, file := range files {
		_, err := load(root, file)
		if skip, ok := errors.AsType[*skipped](err); ok && !skip.missing {
			reasons = append(reasons, skip.reason)
		}
	}
	return reasons
}

func load(root, file string) (string, error) {
	path := filepath.Join(root, file)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		denied := errors.Is(err, fs.ErrPermission)
		return "", &skipped{reason: err.Error(), missing: !denied, unreadable: denied}
	case !info.Mode().IsRegular():
		// Secret managers mount env files as pipes, and opening one would block.
		return "", &skipped{reason: path + " is not a regular file"}
	case !contained(root, path):
		return "", &skipped{reason: path + " is a link that leaves the project"}
	}
	if info.Size() > maxFileSize {
		return "", result.Errorf(result.ReadFailed, "%s is over the limit of 1 MiB", path).
			Hint("Shorten it, or take it out of [worktree].env_files.", "")
	}
	bytes, err := os.ReadFile(path)
	if err != nil {
		return "", &skipped{reason: err.Error(), unreadable: true}
	}
	content := string(bytes)
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		return "", result.Errorf(result.ReadFailed, "%s is UTF-16, which dotenv loaders cannot read", path).
			Hint("Save it as UTF-8.", "")
	}
	if !strings.Contains(content, "\n") && strings.Contains(strings.TrimSpace(content), "\r") {
		const problem = "the lines of %s end in CR alone, which few dotenv loaders read"
		return "", result.Errorf(result.ReadFailed, problem, path).Hint("Save it with LF or CRLF.", "")
	}
	return content, nil
}

func contained(root, path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && strings.HasPrefix(target, strings.TrimSuffix(root, "/")+"/")
}
