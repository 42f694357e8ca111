package envfile

import (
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
		if err != nil {
			return nil, err
		}
		for _, entry := range parse(content) {
			definitions[entry.Key] = Definition{entry.Entry, file}
		}
	}
	return definitions, nil
}

func load(root, file string) (string, error) {
	path := filepath.Join(root, file)
	info, err := os.Stat(path)
	// Secret managers mount env files as pipes, and opening one would block.
	if err != nil || !info.Mode().IsRegular() || !contained(root, path) {
		return "", nil
	}
	if info.Size() > maxFileSize {
		return "", result.Errorf(result.ReadFailed, "%s is over the limit of 1 MiB", path).
			Hint("Shorten it, or take it out of [worktree].env_files.", "")
	}
	bytes, _ := os.ReadFile(path)
	content := string(bytes)
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		return "", result.Errorf(result.ReadFailed, "%s is UTF-16, which dotenv loaders cannot read", path).Hint("Save it as UTF-8.", "")
	}
	return content, nil
}

func contained(root, path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && strings.HasPrefix(target, strings.TrimSuffix(root, "/")+"/")
}
