package git

import (
	"strings"
)

// Ignored lists the ignored paths of a checkout. A folder that is ignored whole
// is one path, without a slash at its end.
func (c Client) Ignored() (paths []string, _ error) {
	output, err := c.Read("status", "--porcelain=v2", "-z",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--no-renames")
	for _, record := range Records(output) {
		if name, ok := strings.CutPrefix(record, "! "); ok {
			paths = append(paths, strings.TrimSuffix(name, "/"))
		}
	}
	return paths, err
}

// Ignores reports whether a path is untracked and matches an ignore rule.
func (c Client) Ignores(path string) (bool, error) {
	// The prefix keeps a name such as ":a" from being read as pathspec magic.
	return c.ask("check-ignore", "--quiet", "./"+path)
}
